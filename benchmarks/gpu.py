"""Whether CUDA gives the CPU's verdicts, and how many cameras a card can serve: python benchmarks/gpu.py WEIGHTS VIDEO…

Each video gets an alarm every four seconds. The CPU's side runs the same network in float32.
"""

import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import torch

from cascade.detection import DetectionStage
from cascade.stages import DefaultFast, Stages
from configs.settings import Settings
from domain.alarm import Alarm
from domain.boxes import Detection, Image
from domain.rules import Rules
from models.detector import Detector, NetworkDetector
from models.torch_network import TorchNetwork
from nightporter.staging import lakeside
from scanning.playback import Playback
from scanning.replay import Replay

SETTINGS = Settings()
ALARM_EVERY_S = 4


class Counted(NetworkDetector):
    calls = 0

    def detect(self, image: Image, side: int = 320) -> list[Detection]:
        self.calls += 1
        return super().detect(image, side)


def replay(detector: Detector, video: Path, alarms: list[Alarm]) -> tuple[list[tuple[str, str]], float]:
    stages, playback = Stages(DefaultFast(DetectionStage(detector, SETTINGS.detection, {})), None), Playback(video)
    seen = Replay(stages, SETTINGS.alarms, "", Rules()).play(playback.pictures(), alarms)
    return [(it.assessment.outcome.value, it.assessment.label) for it, _ in seen if it.alarm], playback.read_s


def pictures_hz(detector: Detector, threads: int, count: int) -> float:
    with ThreadPoolExecutor(threads) as pool:
        for _ in range(2):  # the first round meets each size of batch
            started_s = time.perf_counter()
            list(pool.map(detector.detect, [lakeside()] * count))
    return count / (time.perf_counter() - started_s)


def main(weights: Path, *videos: Path) -> None:
    cpu, cuda = (Counted(device, TorchNetwork(weights, device)) for device in ("cpu", "cuda"))
    pairs, most_hz = Counter(), 0.0
    for video in videos:
        cuda.calls = 0
        length_s = replay(cuda, video, [])[1]
        most_hz = max(most_hz, cuda.calls / length_s)
        times_s = range(ALARM_EVERY_S, int(length_s) - 3, ALARM_EVERY_S)
        alarms = [Alarm(id=str(at_s), camera="", time_s=at_s, arrived_s=at_s) for at_s in times_s]
        pairs.update(zip(*(replay(it, video, alarms)[0] for it in (cpu, cuda)), strict=True))
    print(torch.cuda.get_device_name(), f"{sum(n for (a, b), n in pairs.items() if a == b)} of {pairs.total()} agree")
    print(
        *(f"{count} × {on_cpu} on the CPU, {on_cuda} on CUDA" for (on_cpu, on_cuda), count in pairs.items()), sep="\n"
    )
    print(f"The busiest video is watched with {most_hz:.2f} pictures a second.")
    for threads in (1, 8, 32):
        rate_hz = pictures_hz(cuda, threads, 1000)
        print(f"{threads} at once: {rate_hz:.0f} pictures a second, or {rate_hz / most_hz:.0f} such cameras")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
