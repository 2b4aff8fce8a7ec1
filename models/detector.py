"""Stage I's model: finds people, vehicles and animals in one picture."""

from collections.abc import Sequence
from pathlib import Path
from typing import Protocol

import cv2
import numpy as np
import structlog
from numpy.typing import NDArray

from configs.models import DEFAULT_DETECTOR, ModelSettings
from domain.boxes import Box, Detection, Image
from domain.errors import MissingModelError
from models.device import choose_device
from models.hub import blamed_on, model_folder
from models.pictures import scaled_to
from models.yolo_weights import default_weights
lazy from models.openvino_network import OpenVinoNetwork
lazy from models.torch_network import TorchNetwork

log = structlog.get_logger()

FALLBACK_DETECTOR = "facebook/detr-resnet-50"
MIN_CONFIDENCE = 0.1
DUPLICATE_IOU = 0.7
STRIDE_PX = 32
PAD_GREY = (114, 114, 114)


class Detector(Protocol):
    slow: bool
    """A picture costs several times what it does with YOLOv8n, so ask less often."""

    def detect(self, image: Image, side: int = 320) -> list[Detection]:
        """Everything seen with the long side scaled to `side` pixels, surest first. Any thread may call it."""


class Network(Protocol):
    names: list[str]

    def __call__(self, image: Image) -> NDArray[np.float32]:
        """A column for each candidate: centre x, centre y, width and height in pixels, then each class's score."""


class NetworkDetector:
    """What YOLO and DETR share, on any device: scaling, padding, and turning candidates into detections."""

    def __init__(self, name: str, network: Network, slow: bool = False) -> None:
        self.name = name
        self.slow = slow
        self._network = network

    def detect(self, image: Image, side: int = 320) -> list[Detection]:
        scaled = scaled_to(image, side)
        height, width = scaled.shape[:2]
        padded = cv2.copyMakeBorder(
            scaled, 0, -height % STRIDE_PX, 0, -width % STRIDE_PX, cv2.BORDER_CONSTANT, value=PAD_GREY
        )
        with blamed_on(self.name):
            candidates = self._network(np.asarray(padded, np.uint8))
        return _detections(candidates, self._network.names, width, height)


def _detections(candidates: NDArray[np.float32], names: Sequence[str], width: int, height: int) -> list[Detection]:
    # Every class of a candidate counts, not only its best: a faint person must not hide behind a fainter chair.
    classes, columns = np.nonzero(candidates[4:] >= MIN_CONFIDENCE)
    scores = candidates[4 + classes, columns]
    sizes = candidates[2:4, columns].T
    corners = candidates[:2, columns].T - sizes / 2
    kept = cv2.dnn.NMSBoxesBatched(
        np.hstack([corners, sizes]).tolist(), scores.tolist(), classes.tolist(), 0, DUPLICATE_IOU
    )
    boxes = (np.hstack([corners, corners + sizes]) / (width, height, width, height)).clip(0, 1).tolist()
    found = (Detection(name=names[classes[i]], confidence=float(scores[i]), box=Box(*boxes[i])) for i in kept)
    return [detection for detection in found if detection.box.area > 0]


def load_detector(settings: ModelSettings) -> Detector:
    """The detector that the settings name, warmed up. Only the default one is ever replaced by another."""
    name = _default_or_fallback() if settings.detector == DEFAULT_DETECTOR else settings.detector
    is_yolo = name.lower().endswith(".pt")
    source = Path(name).expanduser().absolute() if is_yolo else model_folder(name).absolute()
    if is_yolo and not source.is_file():
        raise MissingModelError(
            f"The detector's weights are missing: models.detector names {source}, which is not a file."
        )
    on_cpu = choose_device(settings.device) == "cpu"
    with blamed_on(name, "can't be loaded"):
        detector = NetworkDetector(name, _network(source, on_cpu), slow=on_cpu and not is_yolo)
    detector.detect(np.zeros((180, 320, 3), np.uint8))
    return detector


def _default_or_fallback() -> str:
    if weights := default_weights():
        return str(weights)
    log.warning(f"{DEFAULT_DETECTOR} can't be downloaded from GitHub; using {FALLBACK_DETECTOR}, which is slower")
    return FALLBACK_DETECTOR


def _network(source: Path, on_cpu: bool) -> Network:
    if on_cpu:
        return OpenVinoNetwork(source)
    return TorchNetwork(source, "cuda")
