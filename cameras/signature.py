"""A picture reduced to what tells one view from another, whatever the light."""

from dataclasses import dataclass
from typing import cast

import cv2
import numpy as np
from numpy.typing import NDArray

from cameras.edges import Edges
from cameras.overlays import BAND
from cameras.picture import shrunk
from domain.boxes import Image

SIZE = (320, 144)
FULL_CONTRAST = 150
MAX_GAIN = 8


@dataclass(frozen=True)
class Signature:
    brightness: float
    contrast: float
    edges: Edges
    layout: NDArray[np.float32]
    """Its large patches of light and dark, with mean 0 and length 1."""
    sharpness: float
    """How much steeper its main edges are than a blur of them. Near 0 when it is out of focus."""
    evenness: float
    """How alike its parts are. A cloth is the same all over, and a place is not."""

    @classmethod
    def of(cls, grey: Image) -> Signature:
        # Burnt-in text stays sharp and in place whatever happens to the lens, so its bands are left out.
        margin = round(0.7 * BAND * grey.shape[0])
        small = shrunk(grey[margin : grey.shape[0] - margin], *SIZE)
        darkest, brightest = np.quantile(small[::2, ::2], (0.01, 0.995)).tolist()
        gain = float(np.clip(FULL_CONTRAST / max(brightest - darkest, 1), 1, MAX_GAIN))
        fine, coarse = _slope(small, 0.7), _slope(small, 3)
        main = coarse >= np.quantile(coarse[::2, ::2], 0.85)
        patches = cv2.resize(small.astype(np.float32), (20, 9), interpolation=cv2.INTER_AREA)
        layout = patches - cv2.GaussianBlur(patches, (0, 0), 3)
        layout -= layout.mean()
        texture = np.quantile(cv2.resize(fine, (8, 4), interpolation=cv2.INTER_AREA), (0.15, 0.85))
        return cls(
            brightness=float(small.mean()),
            contrast=float(brightest - darkest),
            edges=Edges.of(small, gain),
            layout=layout / max(float(np.linalg.norm(layout)), 1e-6),
            sharpness=float(np.sqrt(np.mean(fine[main] ** 2) / (np.mean(coarse[main] ** 2) + 1e-6)) - 1),
            evenness=float(texture[0]) / (float(texture[1]) + 1e-6),
        )

    @property
    def is_even(self) -> bool:
        return self.evenness > 0.82

    @property
    def is_a_place(self) -> bool:
        """Real views measure 0.8 to 1.8 in sharpness. A hand or a lid is less, and a weave or bare noise is more."""
        return 0.65 <= self.sharpness <= 2.4 and self.edges.detail >= 0.35 and self.contrast >= 20 and not self.is_even

    def likeness(self, other: Signature) -> float:
        """Of the two layouts, from -1 to 1."""
        return float(np.sum(self.layout * other.layout))


def _slope(image: Image, blur_px: float) -> NDArray[np.float32]:
    smooth = cv2.GaussianBlur(image.astype(np.float32), (0, 0), blur_px)
    return cast(NDArray[np.float32], cv2.magnitude(*(cv2.Sobel(smooth, cv2.CV_32F, dx, 1 - dx) for dx in (1, 0))))
