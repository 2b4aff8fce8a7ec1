"""Footage made in memory, and played to the cascade on a fast clock."""

from types import SimpleNamespace

import cv2
import numpy as np

from cameras.picture import Picture
from cascade.detection import DetectionStage
from cascade.stages import DefaultFast, Stages
from configs.settings import AlarmSettings, DetectionSettings
from domain.alarm import Alarm
from domain.rules import Rules
from nightporter.staging import lakeside, passer_by
from scanning.replay import Replay

LAKESIDE = lakeside()
_FIGURE, _OUTLINE = passer_by()
_NOISE = np.random.default_rng(0).normal(0, 2, (400, 700, 3)).round().astype(np.int16)


def with_figure(image, across, height_px=190, shade=None):
    """A man stands at this share of the width. With `shade` he is a bare silhouette."""
    size = _FIGURE.shape[1] * height_px // _FIGURE.shape[0], height_px
    figure, outline = cv2.resize(_FIGURE, size), cv2.resize(_OUTLINE.view(np.uint8), size).view(bool)
    left, top = round(across * (image.shape[1] - size[0])), (image.shape[0] - height_px) // 2
    scene = image.copy()
    np.copyto(
        scene[top : top + size[1], left : left + size[0]],
        figure if shade is None else np.uint8(shade),
        where=outline[..., None],
    )
    return scene


def stub(detect=lambda image: [], semantic=None):
    detector = SimpleNamespace(slow=False, detect=lambda image, side: detect(image))
    return Stages(DefaultFast(DetectionStage(detector, DetectionSettings(), {})), semantic)


def with_rain(image, time_s, drops=6):
    """Streaks in the camera's own light, each in one picture only."""
    chance, streaks = np.random.default_rng(round(time_s * 1000)), np.zeros_like(image)
    rows, columns = image.shape[:2]
    for x, y, length, light in chance.uniform((0, 0, 0.02, 30), (columns, rows, 0.08, 140), (drops, 4)).tolist():
        ends = (round(x), round(y)), (round(x + length * rows / 5), round(y + length * rows))
        cv2.line(streaks, *ends, (light,) * 3, max(1, rows // 300), cv2.LINE_AA)
    return cv2.add(image, streaks)


def film(scene, length_s, rate_hz=5):
    """`scene` gives the image for each moment."""
    sensor = np.random.default_rng(1)
    for index in range(round(length_s * rate_hz)):
        image, (top, left) = scene(index / rate_hz), sensor.integers(0, 40, 2)
        noise = _NOISE[top : top + image.shape[0], left : left + image.shape[1]]
        yield Picture.from_image(index / rate_hz, cv2.add(image.astype(np.int16), noise, dtype=cv2.CV_8U))


class Played:
    def __init__(self, stages, pictures, alarms_at_s=(), **rules):
        self.replay = Replay(stages, AlarmSettings(), "gate", Rules(**rules))
        alarms = [Alarm(id=str(at_s), camera="gate", time_s=at_s, arrived_s=at_s) for at_s in alarms_at_s]
        findings = [seen.finding for seen in self.replay.play(pictures, alarms)]
        self.outcomes = [finding.assessment.outcome for finding in findings if finding.alarm]
        self.faults = [it for it in findings if not it.alarm and it.assessment.category == "fault"]
        self.watched = [it for it in findings if not it.alarm and it not in self.faults]
        self.labels = {finding.assessment.label for finding in self.watched}
