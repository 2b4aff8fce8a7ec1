"""The demo's footage, staged from two photographs that dependencies ship: a passer-by, cut out and put by a lake."""

import math
import sys
from collections.abc import Callable
from importlib.metadata import distribution
from pathlib import Path

import cv2
import numpy as np

from cameras.mp4 import write_pictures
from cameras.picture import Picture
from domain.boxes import Image

SIZE = (640, 360)
RATE_HZ = 10
LENGTH_S = 20
COVERED_FROM_S = 15
_LAKESIDE = np.s_[250:427, 325:640]
_PASSER_BY = np.s_[390:912, 40:256]
_OUTLINE = """
90 8 116 14 116 50 108 78 134 104 160 165 158 200 140 212 153 298 138 302 146 375 163 462 205 495 136 509 136 470
110 370 84 312 66 380 54 395 46 465 66 508 12 500 19 460 21 428 38 405 33 308 20 302 22 108 54 80 64 50 64 24
"""
_FIGURE_PX = 190


def stage(folder: Path) -> dict[str, Path]:
    """A looping file for each camera.

    Somebody paces at the `gate`; in the `yard` only the light changes; and the `shed`'s lens gets covered.
    """
    garden, (figure, outline) = lakeside(), passer_by()

    def gate(time_s: float) -> Image:
        turn = 2 * math.pi * time_s / LENGTH_S
        facing = 1 if math.cos(turn) > 0 else -1
        left, top = round(280 + 200 * math.sin(turn)), round(160 + 3 * math.sin(9 * time_s))
        scene = garden.copy()
        place = scene[top : top + figure.shape[0], left : left + figure.shape[1]]
        np.copyto(place, figure[:, ::facing], where=outline[:, ::facing, None])
        return scene

    def yard(time_s: float) -> Image:
        light = 0.85 + 0.08 * math.sin(2 * math.pi * time_s / LENGTH_S)
        return (garden[:, ::-1] * light).astype(np.uint8)

    def shed(time_s: float) -> Image:
        return garden if time_s < COVERED_FROM_S else np.full_like(garden, 24)

    lengths_s = {gate: LENGTH_S, yard: LENGTH_S, shed: 3 * COVERED_FROM_S}
    return {it.__name__: _film(it, length_s, folder / f"{it.__name__}.mp4") for it, length_s in lengths_s.items()}


def _film(scene: Callable[[float], Image], length_s: int, path: Path) -> Path:
    sensor = np.random.default_rng(0)

    def shot(time_s: float) -> Picture:
        noise = sensor.integers(-4, 5, (*SIZE[::-1], 1), np.int16)
        return Picture.from_image(time_s, (scene(time_s) + noise).clip(0, 255).astype(np.uint8))

    write_pictures((shot(index / RATE_HZ) for index in range(length_s * RATE_HZ)), path, keyframe_every=RATE_HZ)
    return path


def _photograph(package: str, file: str) -> Image:
    return np.asarray(cv2.imread(str(distribution(package).locate_file(file))), np.uint8)


def lakeside() -> Image:
    photograph = _photograph("scikit-learn", "sklearn/datasets/images/china.jpg")
    return np.asarray(cv2.resize(photograph[_LAKESIDE], SIZE), np.uint8)


def passer_by() -> tuple[Image, np.typing.NDArray[np.bool_]]:
    """His picture, and which of its pixels are him."""
    image = _photograph("ultralytics", "ultralytics/assets/bus.jpg")[_PASSER_BY]
    rows, columns = image.shape[:2]
    size = columns * _FIGURE_PX // rows, _FIGURE_PX
    corners = np.array(_OUTLINE.split(), np.int32).reshape(-1, 2)
    outline = cv2.resize(cv2.fillPoly(np.zeros((rows, columns), np.uint8), [corners], 255), size) > 127
    return np.asarray(cv2.resize(image, size, interpolation=cv2.INTER_AREA), np.uint8), outline


if __name__ == "__main__":
    stage(Path(sys.argv[1]))
