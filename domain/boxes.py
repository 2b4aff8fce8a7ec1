"""Places in a picture, as fractions of its width and height, so that they hold at any resolution."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from domain.value import Value

Image = NDArray[np.uint8]
"""Rows, columns and, for colour, BGR."""


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def area(self) -> float:
        return self.width * self.height

    @property
    def centre(self) -> tuple[float, float]:
        return (self.left + self.right) / 2, (self.top + self.bottom) / 2

    def shared_area(self, other: Box) -> float:
        width = min(self.right, other.right) - max(self.left, other.left)
        height = min(self.bottom, other.bottom) - max(self.top, other.top)
        return max(width, 0) * max(height, 0)

    def iou(self, other: Box) -> float:
        shared = self.shared_area(other)
        return shared / (self.area + other.area - shared) if shared else 0.0

    def grown(self, share: float) -> Box:
        """With a margin of `share` of its own size on each side, as far as the picture reaches."""
        dx, dy = self.width * share, self.height * share
        return Box(max(self.left - dx, 0), max(self.top - dy, 0), min(self.right + dx, 1), min(self.bottom + dy, 1))

    def within(self, crop: Box) -> Box:
        """A box that was measured in `crop`, in fractions of the picture that the crop was cut from."""
        return Box(
            crop.left + self.left * crop.width,
            crop.top + self.top * crop.height,
            crop.left + self.right * crop.width,
            crop.top + self.bottom * crop.height,
        )

    def slices(self, shape: tuple[int, ...]) -> tuple[slice, slice]:
        """The rows and columns that it covers in an array of this shape: at least one of each."""
        rows, columns = shape[:2]
        top, left = min(int(self.top * rows), rows - 1), min(int(self.left * columns), columns - 1)
        return (
            slice(top, max(round(self.bottom * rows), top + 1)),
            slice(left, max(round(self.right * columns), left + 1)),
        )


WHOLE = Box(0, 0, 1, 1)


def enclosing(boxes: Iterable[Box]) -> Box:
    lefts, tops, rights, bottoms = zip(*boxes, strict=True)
    return Box(min(lefts), min(tops), max(rights), max(bottoms))


class Detection(Value):
    name: str
    """The detector's own class name, such as `person` or `truck`."""
    confidence: float
    box: Box
