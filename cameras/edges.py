"""A picture's edges: what stays the same when the light changes, and goes when the view does."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from cameras.picture import shrunk
from domain.boxes import Image

SIZE = (160, 96)
TILE_PX = 16
EDGE_LEVELS = 3.0
"""The slope, in grey levels a pixel, from which there is an edge."""
FAINT_LEVELS = 0.4
"""An edge is still there while this much of it is left."""
MIN_EDGE_PIXELS = 12


@dataclass(frozen=True)
class Edges:
    slope: NDArray[np.complex64]

    @classmethod
    def of(cls, grey: Image, gain: float = 1.0) -> Edges:
        small = shrunk(grey, *SIZE).astype(np.float32) * gain
        # Less its own blur, so that a smooth sweep of light or glare has no edges.
        fine = small - cv2.GaussianBlur(small, (0, 0), 2.5)
        across, down = (cv2.Sobel(fine, cv2.CV_32F, dx, 1 - dx, scale=1 / 8) for dx in (1, 0))
        return cls((across + 1j * down).astype(np.complex64))

    @property
    def detail(self) -> float:
        """The share of the picture's tiles that show something."""
        return float(np.mean(_per_tile(np.abs(self.slope) > EDGE_LEVELS) >= MIN_EDGE_PIXELS))

    def kept_in(self, other: Edges) -> float:
        """The share of this picture's tiles with detail whose edges run the same way in the other picture."""
        is_edge = np.abs(self.slope) > EDGE_LEVELS
        # Either polarity: infrared turns dark leaves white.
        turn = self.slope * np.conj(other.slope)
        is_kept = is_edge & (np.abs(other.slope) > FAINT_LEVELS) & (np.abs(turn.imag) < 0.4 * np.abs(turn.real))
        edges = _per_tile(is_edge)
        counted = edges >= MIN_EDGE_PIXELS
        return float(np.mean(_per_tile(is_kept)[counted] > 0.5 * edges[counted])) if counted.any() else 0.0


def _per_tile(mask: NDArray[np.bool_]) -> NDArray[np.int64]:
    rows, columns = mask.shape
    return mask.reshape(rows // TILE_PX, TILE_PX, columns // TILE_PX, TILE_PX).sum(axis=(1, 3))
