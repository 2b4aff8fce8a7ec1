"""Where one grey picture differs from another, once the lighting is allowed for."""

from dataclasses import dataclass
from typing import Any, cast

import cv2
import numpy as np
from numpy.typing import NDArray

from cameras.picture import shrunk
from domain.boxes import Box, Image

FLOOR_LEVELS = 7.0
"""The least difference that counts, in the dark. Sensor noise and compression stay below it."""
BRIGHTNESS_SHARE = 0.05
NOISE_FACTOR = 7.0
MAX_NOISE_LEVELS = 18.0
"""A grainy picture is allowed this many times its median difference, but no more than a dim figure shows."""
EDGE_SHARE = 0.2
"""An edge may be off by this share of its height: keyframes sharpen edges, and poles sway."""
MIN_PIXELS = 12
MAX_LOCAL_GAIN = 0.3
"""How far, in log units, one part's lighting may differ from the whole picture's without counting as change."""
LIGHT_MIN_SHARE = 0.01
"""Only a patch this large can be told to be light rather than a thing."""
MAX_BLOBS = 40

_DARK_OFFSET = 16.0
_SQUARE = np.ones((3, 3), np.uint8)
_JOIN = np.ones((7, 7), np.uint8)

Levels = NDArray[np.floating[Any]]


@dataclass(frozen=True)
class Blob:
    box: Box
    pixels: int
    brighter: float
    """The share of it that is brighter than before."""

    @property
    def glints(self) -> bool:
        return self.brighter > 0.9


@dataclass(frozen=True)
class Change:
    blobs: tuple[Blob, ...]
    """Largest first. Patches of light and burnt-in text are left out."""
    mask: NDArray[np.bool_]
    """The blobs' pixels, with a margin."""
    relit: float
    """The share of the picture that is much brighter or darker, for whatever reason."""

    @property
    def share(self) -> float:
        return sum(blob.pixels for blob in self.blobs) / self.mask.size


def compare(grey: Image, reference: Image, ignored: NDArray[np.bool_] | None = None) -> Change:
    blurred, blurred_before = (cv2.GaussianBlur(it, (3, 3), 0) for it in (grey, reference))
    if _is_plainly_the_same(blurred, blurred_before, ignored):
        return Change((), np.zeros(grey.shape, bool), 0.0)
    now, before = (it.astype(np.float32) + _DARK_OFFSET for it in (blurred, blurred_before))
    log_ratio = np.log(_coarse(now) / _coarse(before))
    gain = _spread(np.exp(_lighting(log_ratio)), grey)
    expected = before * gain
    difference = now - expected
    noise = min(NOISE_FACTOR * float(np.median(np.abs(difference[::7, ::7]))), MAX_NOISE_LEVELS)
    tolerance = np.maximum(FLOOR_LEVELS + BRIGHTNESS_SHARE * (expected - _DARK_OFFSET), noise)
    tolerance += EDGE_SHARE * cv2.morphologyEx(expected, cv2.MORPH_GRADIENT, _SQUARE)
    changed = np.abs(difference) > tolerance
    if ignored is not None:
        changed &= ~ignored
    relit = float(np.mean(np.abs(log_ratio) > 0.15))
    if np.count_nonzero(changed) < MIN_PIXELS:
        return Change((), np.zeros_like(changed), relit)

    joined = cv2.dilate(changed.view(np.uint8), _JOIN)
    blobs, mask = [], np.zeros_like(changed)
    # Following outlines costs a tenth of labelling every pixel.
    outlines, links = cv2.findContours(joined, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE)
    for outline, link in zip(outlines, links[0], strict=True):
        if link[3] >= 0:
            continue  # the rim of a hole
        left, top, width, height = cv2.boundingRect(outline)
        part = np.s_[top : top + height, left : left + width]
        patch = joined[part].copy()
        cv2.floodFill(patch, None, (outline[0, 0] - (left, top)).tolist(), [2], flags=8)
        own = changed[part] & (patch == 2)
        size = int(np.count_nonzero(own))
        is_large = size > LIGHT_MIN_SHARE * grey.size
        if size < MIN_PIXELS or (is_large and _is_light(now[part], expected[part], tolerance[part])):
            continue
        mask[part] |= patch == 2
        x, y, w, h = cv2.boundingRect(own.view(np.uint8))
        rows, columns = grey.shape
        box = Box((left + x) / columns, (top + y) / rows, (left + x + w) / columns, (top + y + h) / rows)
        blobs.append(Blob(box, size, float(np.mean(difference[part][own] > 0))))
    blobs.sort(key=lambda blob: -blob.pixels)
    return Change(tuple(blobs[:MAX_BLOBS]), mask, relit)


def relit_like(reference: Image, grey: Image) -> Image:
    """The reference under the other picture's light: a straight-line fit of one to the other, around each pixel."""
    before, now = reference.astype(np.float32), grey.astype(np.float32)
    mean_before, mean_now, product, square = (
        cv2.blur(levels, (41, 41)) for levels in (before, now, before * now, before * before)
    )
    slope = (product - mean_before * mean_now) / (square - mean_before**2 + 4)
    return cast(Image, (mean_now + slope * (before - mean_before)).clip(0, 255).astype(np.uint8))


def _is_light(now: Levels, expected: Levels, tolerance: Levels) -> bool:
    """Light changes smoothly and leaves the texture where it was. A thing brings edges and hides others."""
    relit = expected * (cv2.blur(now, (13, 13)) / cv2.blur(expected, (13, 13)))
    return bool(np.count_nonzero(np.abs(now - relit) > 0.5 * tolerance) < MIN_PIXELS)


def _lighting(log_ratio: Levels) -> Levels:
    """The slow part of the ratio between two pictures. A median, so that a person leaves no mark on it."""
    overall = float(np.median(log_ratio))
    local = np.clip((log_ratio - overall) / MAX_LOCAL_GAIN, -1, 1) * 127 + 127.5
    smooth = cv2.medianBlur(local.astype(np.uint8), 13).astype(np.float32)
    return cast(Levels, (smooth - 127) / 127 * MAX_LOCAL_GAIN + overall)


def _is_plainly_the_same(now: NDArray[Any], before: NDArray[Any], ignored: NDArray[np.bool_] | None) -> bool:
    """A stricter test, in bytes and with no allowance for light, which spares most looks nine tenths of their cost."""
    edges = cv2.morphologyEx(before, cv2.MORPH_GRADIENT, _SQUARE)
    differs = cv2.absdiff(now, before) > cv2.addWeighted(before, BRIGHTNESS_SHARE, edges, EDGE_SHARE, FLOOR_LEVELS - 1)
    return bool(np.count_nonzero(differs if ignored is None else differs & ~ignored) < MIN_PIXELS)


def _coarse(levels: Levels) -> Levels:
    rows, columns = levels.shape
    return cast(Levels, shrunk(cast(Image, levels), 48, max(1, 48 * rows // columns)))


def _spread(coarse: Levels, like: Image) -> Levels:
    return cast(Levels, cv2.resize(coarse, like.shape[::-1], interpolation=cv2.INTER_LINEAR))
