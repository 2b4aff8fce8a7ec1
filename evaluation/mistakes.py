"""A wrong answer, with the picture that explains it."""

from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from cameras.picture import Picture
from domain.boxes import Detection
from incidents.evidence import as_jpeg
from scanning.playback import Playback

Jpeg = Callable[[], bytes | None]


class Mistake(NamedTuple):
    harm: float
    title: str
    remark: str
    jpeg: Jpeg


def picture_of(picture: Picture | None, detections: Sequence[Detection]) -> Jpeg:
    jpeg = as_jpeg(picture.image, detections) if picture else None
    return lambda: jpeg


def picture_in(path: Path, at_s: float) -> Jpeg:
    """It is decoded only if it is among those that are shown."""
    return cache(lambda: picture_of(next((it for it in Playback(path).pictures() if it.time_s >= at_s), None), ())())
