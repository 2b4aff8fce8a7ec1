"""Footage made in memory, and played to the cascade on a fast clock."""

import cv2
import numpy as np

from cameras.picture import Picture
from configs.settings import AlarmSettings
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
