"""Whether a picture is good enough to show a person."""

import cv2
import numpy as np

from cameras.edges import Edges
from domain.boxes import Image

MIN_ENTROPY_NATS = 2.3
"""The paper's τ_H."""
MIN_EXPOSED_SHARE = 0.5
MIN_CONTRAST_LEVELS = 30
MIN_DETAIL = 0.25
_BLACK, _WHITE = 14, 246


def entropy(grey: Image) -> float:
    """Shannon entropy of the grey levels, in nats over 256 bins (§4.1)."""
    shares = _histogram(grey)
    return float(-np.sum(shares * np.log(shares, where=shares > 0, out=np.zeros_like(shares))))


def flaw(grey: Image, zones: Image | None = None) -> str | None:
    """What keeps this picture from showing a person, as words that follow "The picture is", or None.

    `zones` are the pixels that matter, if not all do.
    """
    below = np.cumsum(_histogram(grey))
    for shares in [below] if zones is None or not zones.size else [below, np.cumsum(_histogram(zones))]:
        too_dark, too_bright = shares[_BLACK], 1 - shares[_WHITE]
        if 1 - too_dark - too_bright < MIN_EXPOSED_SHARE:
            return "too dark" if too_dark > too_bright else "washed out"
    if entropy(grey) < MIN_ENTROPY_NATS:
        return "blank"
    darkest, middle, brightest = np.searchsorted(below, (0.02, 0.5, 0.98))
    # The brighter the picture, the larger the differences that the gate lets pass.
    if brightest - darkest < MIN_CONTRAST_LEVELS + 0.25 * middle:
        return "too flat"
    return "blurred or covered" if Edges.of(grey).detail < MIN_DETAIL else None


def _histogram(grey: Image) -> np.typing.NDArray[np.float64]:
    return np.asarray(cv2.calcHist([grey], [0], None, [256], [0, 256]), np.float64).ravel() / grey.size
