"""Things that are done to a camera, and things that merely happen to its light, as changes to one picture."""

import cv2
import numpy as np


def _cloud(shape, cells, seed):
    """Smooth noise from -1 to 1, `cells` across."""
    coarse = np.random.default_rng(seed).uniform(-1, 1, (max(2, cells * shape[0] // shape[1]), cells))
    return cv2.resize(coarse, shape[1::-1], interpolation=cv2.INTER_CUBIC)[..., None]


def _blurred(image, share):
    return cv2.GaussianBlur(image, (0, 0), share * image.shape[1])


def hand(image):
    rows, columns = image.shape[:2]
    palm = np.zeros((rows, columns), np.float32)
    cv2.ellipse(palm, (columns * 9 // 20, rows * 6 // 10), (columns * 11 // 20, rows * 3 // 4), 10, 0, 360, 1, -1)
    palm = _blurred(palm, 0.02)[..., None]
    fingers = 12 * np.sin(np.arange(columns) / columns * 25)[None, :, None]
    return palm * (np.array([70, 90, 150]) + 30 * _cloud(image.shape, 5, 1) + fingers) + (1 - palm) * image


def cloth(image):
    rows, columns = np.indices(image.shape[:2]) * 100 / image.shape[1]
    weave = (22 * np.sin(rows * 1.7) + 22 * np.sin(columns * 1.9))[..., None]
    return np.array([110, 90, 80]) + weave + 15 * _cloud(image.shape, 6, 2) + 18 * _cloud(image.shape, 90, 3)


def turned(image):
    rows, columns = image.shape[:2]
    turn = cv2.getRotationMatrix2D((columns / 2, rows / 2), 6, 1) + np.array(
        [[0, 0, columns * 0.3], [0, 0, rows * 0.1]]
    )
    return cv2.warpAffine(image, turn, (columns, rows), borderMode=cv2.BORDER_REFLECT)


def infrared(image):
    """Grey, with leaves gone pale, and bright only near the camera."""
    rows = np.linspace(0.35, 1.25, image.shape[0])[:, None, None]
    return np.repeat(_blurred(image, 0.001) @ np.array([[0.1], [0.7], [0.2]]) * rows, 3, axis=2)


FAULTS = {
    "black": ("camera_blocked", lambda image: image * 0 + 4),
    "grey": ("camera_blocked", lambda image: image * 0 + 128),
    "hand": ("camera_blocked", hand),
    "cloth": ("camera_blocked", cloth),
    "defocused": ("camera_blurred", lambda image: _blurred(image, 0.009)),
    "far out of focus": ("camera_blurred", lambda image: _blurred(image, 0.025)),
    "turned": ("camera_moved", turned),
    "turned right round": ("camera_moved", lambda image: image[::-1, ::-1]),
}
LIGHTING = {
    "lights off": lambda image: image * 0.12,
    "lights on": lambda image: image * 1.7 + 20,
    "infrared": infrared,
    "glare": lambda image: image.mean(axis=2, keepdims=True).repeat(3, axis=2) + 51,
}


def filmed(image, sensor):
    return (image + sensor.normal(0, 2, (*image.shape[:2], 1))).clip(0, 255).astype(np.uint8)
