"""Finds the clock that a camera burns into its picture, which would otherwise be change that never ends."""

from collections.abc import Iterator

import cv2
import numpy as np

from domain.boxes import Box, Image

BAND = 0.14
"""Cameras write within this share of the top or the bottom."""
MAX_HEIGHT = 0.08
STROKE_LEVELS = (15, 40, 90)
"""Faint text stands out at the first, and text on a busy scene only at the last."""
MIN_STROKES = 9
MIN_HALVED_PX = 320


def find_overlays(grey: Image) -> tuple[Box, ...]:
    """Level lines of many thin strokes near the top or bottom edge, with few strokes above and below them."""
    lines = _thin_text(grey)
    if grey.shape[1] < MIN_HALVED_PX:
        return lines
    # The strokes of large or soft text are thin at half the size.
    thick = _thin_text(cv2.resize(grey, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA).astype(np.uint8))
    return (*lines, *(it for it in thick if all(it.shared_area(line) < it.area / 2 for line in lines)))


def _thin_text(grey: Image) -> tuple[Box, ...]:
    across = np.ones((1, 5), np.uint8)
    strength = np.maximum(
        cv2.morphologyEx(grey, cv2.MORPH_TOPHAT, across), cv2.morphologyEx(grey, cv2.MORPH_BLACKHAT, across)
    )
    return tuple(line for level in STROKE_LEVELS for line in _lines((strength > level).view(np.uint8), grey))


def _lines(ink: Image, grey: Image) -> Iterator[Box]:
    rows, columns = ink.shape
    words = cv2.morphologyEx(ink, cv2.MORPH_CLOSE, np.ones((1, columns // 30 | 1), np.uint8))
    lines = cv2.morphologyEx(words, cv2.MORPH_OPEN, np.ones((2, columns // 8 | 1), np.uint8))
    for left, top, width, height, area in cv2.connectedComponentsWithStats(lines)[2][1:].tolist():
        bottom, right = top + height, left + width
        if BAND * rows < bottom and top < (1 - BAND) * rows:
            continue
        if height > MAX_HEIGHT * rows or width < 6 * height or area < 0.65 * width * height:
            continue
        inked = ink[top:bottom, left:right].mean()
        beside = (ink[max(top - 1 - height, 0) : max(top - 1, 0), left:right], ink[bottom + 1 :][:height, left:right])
        profile = grey[top:bottom, left:right].mean(axis=0)
        strokes = np.count_nonzero((profile[1:-1] > profile[:-2] + 1) & (profile[1:-1] > profile[2:] + 1))
        if inked >= 0.3 and strokes >= MIN_STROKES and all(part.mean() < 0.3 * inked for part in beside if part.size):
            # The margin at the ends takes in last digits that are too faint against the scene to be found.
            dx, dy = 2 * height + 2, 0.2 * height + 2
            yield Box(
                max(left - dx, 0) / columns,
                max(top - dy, 0) / rows,
                min(right + dx, columns) / columns,
                min(bottom + dy, rows) / rows,
            )
