"""Zones, masks and burnt-in text, as pixels."""

from functools import lru_cache

import cv2
import numpy as np
from numpy.typing import NDArray

from domain.boxes import Box
from domain.rules import Area

MIN_SHARE = 0.25
_BOX_SHAPE = (270, 480)


@lru_cache(maxsize=512)
def ignored_in(shape: tuple[int, ...], area: Area, overlays: tuple[Box, ...] = ()) -> NDArray[np.bool_]:
    ignored = np.full(shape, bool(area.zones), np.uint8)
    for polygons, value in ((area.zones, 0), (area.masks + area.motion_masks, 1)):
        for polygon in polygons:
            cv2.fillPoly(ignored, [np.round(np.array(polygon) * shape[::-1]).astype(np.int32)], value)
    for overlay in overlays:
        ignored[overlay.slices(shape)] = 1
    return ignored.view(bool)


def counts_in(area: Area, box: Box) -> bool:
    """Whether a thing stands in the area, or has a good part of itself there."""
    inside = ~ignored_in(_BOX_SHAPE, area.but(motion_masks=()))[box.slices(_BOX_SHAPE)]
    return bool(inside[-1, inside.shape[1] // 2] or inside.mean() >= MIN_SHARE)
