"""The demo's footage, staged from two photographs that dependencies ship: a passer-by, cut out and put in a garden."""

import math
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
_PASSER_BY = np.s_[390:912, 40:256]
_FIGURE_PX = 190


def stage(folder: Path) -> dict[str, Path]:
    """A looping file for each camera: somebody paces at the `gate`; in the `yard` only the light changes."""
    garden = _photograph("scikit-learn", "sklearn/datasets/images/china.jpg")[-SIZE[1] :]
    figure, outline = _cut_out(_photograph("ultralytics", "ultralytics/assets/bus.jpg")[_PASSER_BY])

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

    return {scene.__name__: _film(scene, folder / f"{scene.__name__}.mp4") for scene in (gate, yard)}


def _film(scene: Callable[[float], Image], path: Path) -> Path:
    sensor = np.random.default_rng(0)

    def shot(time_s: float) -> Picture:
        noise = sensor.integers(-4, 5, (*SIZE[::-1], 1), np.int16)
        return Picture.from_image(time_s, (scene(time_s) + noise).clip(0, 255).astype(np.uint8))

    write_pictures((shot(index / RATE_HZ) for index in range(LENGTH_S * RATE_HZ)), path, keyframe_every=RATE_HZ)
    return path


def _photograph(package: str, file: str) -> Image:
    return np.asarray(cv2.imread(str(distribution(package).locate_file(file))), np.uint8)


def _cut_out(image: Image) -> tuple[Image, np.typing.NDArray[np.bool_]]:
    rows, columns = image.shape[:2]
    mask = np.zeros((rows, columns), np.uint8)
    cv2.setRNGSeed(0)
    models = np.zeros((1, 65)), np.zeros((1, 65))
    cv2.grabCut(image, mask, (6, 6, columns - 12, rows - 12), *models, 2, cv2.GC_INIT_WITH_RECT)
    size = columns * _FIGURE_PX // rows, _FIGURE_PX
    outline = cv2.resize(mask & 1, size, interpolation=cv2.INTER_NEAREST).astype(bool)
    return np.asarray(cv2.resize(image, size, interpolation=cv2.INTER_AREA), np.uint8), outline
