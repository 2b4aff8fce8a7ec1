"""A model of Frigate, not Frigate, from its documented design: python -m benchmarks.frigate_style CAMERAS VIDEO

ffmpeg decodes every frame and hands over five a second. Motion is found on a grey picture 100 pixels high. The detector
runs on 320-pixel crops around motion, and looks at a still object again every 50 frames. It prints the time and
the camera of each person that it sees.
"""

import subprocess
import sys
import threading
import time
from pathlib import Path

import cv2
import numpy as np

from cameras.source import open_source
from configs.loading import load_settings
from models.detector import Detector, load_detector

RATE_HZ = 5
MOTION_ROWS, THRESHOLD, CONTOUR_AREA, FRAME_ALPHA = 100, 30, 10, 0.01
REGION_PX, RECHECK_EVERY = 320, 50
MAX_DETECT_ROWS = 720
"""Its docs advise against a larger detect stream."""

Rect = tuple[int, int, int, int]


def regions(boxes: list[Rect], width: int, height: int) -> list[Rect]:
    """Squares, each of which takes in all the boxes that fit."""
    squares: list[Rect] = []
    for x, y, w, h in sorted(boxes, key=lambda box: -box[2] * box[3]):
        if not any(a <= x + w / 2 <= a + side and b <= y + h / 2 <= b + side for a, b, side, _ in squares):
            side = min(max(int(1.35 * max(w, h)), REGION_PX), height)
            left, top = np.clip((x + (w - side) // 2, y + (h - side) // 2), 0, (width - side, height - side))
            squares.append((left, top, side, side))
    return squares


def watch(camera: int, video: Path, detector: Detector) -> None:
    with open_source(video) as source:
        height = min(source.format.height, MAX_DETECT_ROWS)
        width = source.format.width * height // source.format.height
    options = f"-vf fps={RATE_HZ},scale={width}:{height} -sws_flags fast_bilinear -f rawvideo -pix_fmt yuv420p -"
    command = [*"ffmpeg -nostdin -v error -threads 2 -re -stream_loop -1 -i".split(), video, *options.split()]  # noqa: SIM905
    frames, average, objects, scale = (
        subprocess.Popen(command, stdout=subprocess.PIPE).stdout,
        None,
        [],
        height / MOTION_ROWS,
    )
    for number, data in enumerate(iter(lambda: frames.read(width * height * 3 // 2), b"")):
        frame = np.frombuffer(data, np.uint8).reshape(-1, width)
        small = cv2.blur(
            cv2.resize(frame[:height], (round(width / scale), MOTION_ROWS), interpolation=cv2.INTER_NEAREST), (3, 3)
        )
        average = small.astype(np.float32) if average is None else average
        moved = cv2.dilate((cv2.absdiff(small, cv2.convertScaleAbs(average)) > THRESHOLD).view(np.uint8), None)
        contours = cv2.findContours(moved, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]
        boxes = [
            tuple(round(it * scale) for it in cv2.boundingRect(each))
            for each in contours
            if cv2.contourArea(each) > CONTOUR_AREA
        ]
        cv2.accumulateWeighted(small, average, FRAME_ALPHA)
        if boxes := boxes + objects * (number % RECHECK_EVERY == 0):
            image, objects = cv2.cvtColor(frame, cv2.COLOR_YUV2BGR_I420), []
            for x, y, side, _ in regions(boxes, width, height):
                found = detector.detect(image[y : y + side, x : x + side], REGION_PX)
                objects += [
                    (x, y, side // 2, side // 2) for it in found if it.name == "person" and it.confidence >= 0.5
                ][:1]
            if objects:
                print(f"{time.time()} {camera}", flush=True)


if __name__ == "__main__":
    shared = load_detector(load_settings().models)
    for index in range(int(sys.argv[1])):
        threading.Thread(target=watch, args=[index, Path(sys.argv[2]), shared]).start()
