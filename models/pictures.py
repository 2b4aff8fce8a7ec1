"""Pictures in the forms that the models take."""

import cv2
import numpy as np
import PIL.Image

from domain.boxes import Image


def scaled_to(image: Image, side: int, interpolation: int = cv2.INTER_LINEAR) -> Image:
    """Scaled up or down, so that its long side is `side` pixels."""
    height, width = image.shape[:2]
    scale = side / max(height, width)
    size = max(round(width * scale), 1), max(round(height * scale), 1)
    return np.asarray(cv2.resize(image, size, interpolation=interpolation), np.uint8)


def as_pil(image: Image, max_side: int) -> PIL.Image.Image:
    if max(image.shape[:2]) > max_side:
        image = scaled_to(image, max_side, cv2.INTER_AREA)
    return PIL.Image.fromarray(cv2.cvtColor(image, cv2.COLOR_BGR2RGB))
