"""MemoVAD's cost a clip, and its VLM calls when a busy clip plays again with an anomaly spliced in.

    python -m benchmarks.memovad_live [BUSY_VIDEO ANOMALY_VIDEO]

The second part runs the live system's steps on a fast clock, with the real VLM and no trained head.
"""

import itertools
import sys
import time
from collections import Counter
from pathlib import Path

import cv2
import numpy as np
import torch

from cameras.decoding import sampled
from cascade.gating import Gate
from cascade.memovad import memories_in, similarity_of
from cascade.stages import Stages
from configs.loading import load_settings
from configs.memovad import MemoVadSettings
from configs.sites import rules_of
from domain.boxes import Image
from domain.scene import Opinion
from models.student import Design, Reader, Student
from prototypes.memory import Entry, SemanticMemory
from scanning.playback import Playback
from scanning.replay import Replay
from tests.rigs.film import film

SIZE = 768
RATE_HZ, PASS_S, ANOMALY_S = 5, 40, 8


def clip_ms() -> float:
    settings, keys = MemoVadSettings(), np.random.default_rng(0).normal(size=(2500, SIZE)).astype(np.float32)
    design = Design(backbone="any", input_size=SIZE, sentence_encoder="any", semantic_size=SIZE)
    student, memory, gate = Reader(Student(design)), SemanticMemory(settings.memory), Gate(settings)
    said = {"camera": "gate", "is_anomalous": False, "opinion": Opinion(caption="", named=None), "made_s": 0}
    for key in keys[: settings.memory.size]:
        memory.add(Entry(key=key, value=key, **said))
    started_s, ends = time.perf_counter(), range(2000, 2500)
    for end in ends:
        reading = student.read(keys[end - design.window : end])[-1]
        matches = memory.recall(reading.key, "gate", 0)
        gate.triggers(reading.uncertainty, reading.belief, similarity_of(matches))
        student.log_odds(reading, memories_in(matches))
    return 1000 * (time.perf_counter() - started_s) / len(ends)


def images_of(video: Path, length_s: int) -> list[Image]:
    pictures = itertools.islice(sampled(Playback(video).pictures(), 0.9 * RATE_HZ + 0.1), length_s * RATE_HZ)
    return [cv2.resize(picture.image, (640, 360), interpolation=cv2.INTER_AREA) for picture in pictures]


def second_pass(busy: Path, anomaly: Path) -> None:
    usual, odd = images_of(busy, PASS_S), images_of(anomaly, ANOMALY_S)
    images, settings = [*usual, *usual, *usual[: len(usual) // 4], *odd], load_settings(None, {"profile": "memovad"})
    calls, labels = Counter(), Counter()
    replay = Replay(Stages.load(settings), settings.alarms, "gate", rules_of(settings, ""))
    for finding, _ in replay.play(film(lambda at_s: images[round(at_s * RATE_HZ)], len(images) / RATE_HZ, RATE_HZ)):
        turn = int(finding.span.end_s * RATE_HZ // len(usual)) + 1
        calls[turn] += any(step.stage == "vlm" for step in finding.assessment.trace)
        labels[turn, finding.assessment.label] += 1
    print(f"VLM calls by pass: {dict(calls)}. The third has the anomaly. Findings: {dict(labels)}")


if __name__ == "__main__":
    torch.set_num_threads(1)
    print(f"The student, the gate and a full memory: {clip_ms():.2f} ms a clip", flush=True)
    if sys.argv[1:]:
        second_pass(*map(Path, sys.argv[1:3]))
