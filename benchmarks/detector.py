"""Our detector beside stock ultralytics, on one thread each: python benchmarks/detector.py WEIGHTS.pt VIDEO"""

import argparse
import statistics
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import cv2
import numpy as np
import torch

from domain.boxes import Box, Detection, Image
from models.detector import NetworkDetector
from models.openvino_network import OpenVinoNetwork
from models.torch_network import import_ultralytics

SURE = 0.5
SAME_IOU = 0.5

Detect = Callable[[Image], list[Detection]]


def spread_frames(video: Path, count: int) -> list[Image]:
    capture = cv2.VideoCapture(str(video))
    frames = []
    for index in np.linspace(0, capture.get(cv2.CAP_PROP_FRAME_COUNT), count, endpoint=False):
        capture.set(cv2.CAP_PROP_POS_FRAMES, int(index))
        read, frame = capture.read()
        if read:
            frames.append(np.asarray(frame, np.uint8))
    return frames


def stock(weights: Path) -> Detect:
    model = import_ultralytics().YOLO(weights)

    def detect(frame: Image) -> list[Detection]:
        boxes = model.predict(frame, device="cpu", verbose=False)[0].boxes
        return [
            Detection(name=model.names[int(index)], confidence=confidence, box=Box(*box))
            for index, confidence, box in zip(boxes.cls, boxes.conf.tolist(), boxes.xyxyn.tolist(), strict=True)
        ]

    return detect


def people(detections: list[Detection], at_least: float = 0) -> list[Detection]:
    return [each for each in detections if each.name == "person" and each.confidence >= at_least]


def agreement(wanted: list[list[Detection]], found: list[list[Detection]], at_least: float) -> str:
    """How many of the wanted people were found too, and the largest fall in confidence among those."""
    falls = []
    for in_wanted, in_found in zip(wanted, found, strict=True):
        for person in people(in_wanted, at_least):
            same = [other.confidence for other in people(in_found) if other.box.iou(person.box) >= SAME_IOU]
            falls.append(person.confidence - max(same) if same else None)
    matched = [fall for fall in falls if fall is not None]
    return f"{len(matched)}/{len(falls)} (confidence at most {max(matched, default=0):.3f} lower)"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("weights", type=Path)
    parser.add_argument("video", type=Path)
    parser.add_argument("--frames", type=int, default=60)
    arguments = parser.parse_args()
    frames = spread_frames(arguments.video, arguments.frames)
    if not frames:
        parser.error(f"{arguments.video} has no readable frames")

    runs = {"stock": stock(arguments.weights)}
    for precision in (None, "f32"):
        detector = NetworkDetector("ours", OpenVinoNetwork(arguments.weights, precision))
        runs |= {f"{precision or 'default'} {side}": partial(detector.detect, side=side) for side in (320, 640)}
    for detect in runs.values():
        detect(frames[0])
    torch.set_num_threads(1)  # after the first prediction, which sets a count of its own
    cv2.setNumThreads(1)

    found: dict[str, list[list[Detection]]] = {name: [] for name in runs}
    times_ms: dict[str, list[float]] = {name: [] for name in runs}
    for frame in frames:  # taking turns, so that a busy moment costs every run alike
        for name, detect in runs.items():
            started = time.perf_counter()
            found[name].append(detect(frame))
            times_ms[name].append((time.perf_counter() - started) * 1000)

    print(f"{len(frames)} frames of {arguments.video.name}; median ms; stock's people at {SURE} or more, found")
    for name in runs:
        ms = statistics.median(times_ms[name])
        ratio = ms / statistics.median(times_ms["stock"])
        print(f"{name:12} {ms:6.1f} ms  {ratio:4.2f} of stock  {agreement(found['stock'], found[name], SURE)}")
    for side in (320, 640):
        kept = agreement(found[f"f32 {side}"], found[f"default {side}"], 0)
        print(f"f32's people at {side}, the faintest too, found at the default precision: {kept}")


if __name__ == "__main__":
    main()
