"""YOLO and DETR in torch, behind one input and one output: run as they are on CUDA, exported for a CPU."""

import os
import sys
import threading
from contextlib import redirect_stdout
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray

from configs.models import cache_dir
from domain.boxes import Image
from models.hub import loading


def import_ultralytics() -> Any:
    """It logs to the stdout that it finds on import, and would keep its settings beside the user's own."""
    os.environ.setdefault("YOLO_CONFIG_DIR", str(cache_dir()))
    with redirect_stdout(sys.stderr):
        import ultralytics
    return ultralytics


def _rgb(images: torch.Tensor) -> torch.Tensor:
    return images.permute(0, 3, 1, 2).float().flip(1) / 255


class Yolo(torch.nn.Module):
    def __init__(self, weights: Path) -> None:
        super().__init__()
        yolo = import_ultralytics().YOLO(weights)
        if yolo.task != "detect":
            raise ValueError(f"its task is {yolo.task}, not detect")
        self.names: list[str] = list(yolo.names.values())
        self.network = yolo.model.float().eval()
        if getattr(self.network, "end2end", False):
            self.network.end2end = False  # newer families have a second head, whose output has another form
        self.network.fuse(verbose=False)
        head = self.network.model[-1]
        head.export, head.dynamic, head.format = True, True, "openvino"

    def forward(self, images: torch.Tensor) -> torch.Tensor:
        return self.network(_rgb(images))[0]


class Detr(torch.nn.Module):
    def __init__(self, folder: Path) -> None:
        super().__init__()
        with loading(str(folder)):
            from transformers import DetrForObjectDetection

            self.network = DetrForObjectDetection.from_pretrained(folder)
        config = self.network.config
        if config.model_type != "detr":
            raise ValueError(f"it is a {config.model_type} model, not DETR")
        self.names: list[str] = [config.id2label[index] for index in range(config.num_labels)]
        self.mean = torch.nn.Buffer(torch.tensor([0.485, 0.456, 0.406]).view(3, 1, 1))  # ImageNet's
        self.deviation = torch.nn.Buffer(torch.tensor([0.229, 0.224, 0.225]).view(3, 1, 1))

    def forward(self, images: torch.Tensor) -> torch.Tensor:
        output = self.network((_rgb(images) - self.mean) / self.deviation)
        x, y, width, height = output.pred_boxes[0].unbind(1)
        rows, columns = images.shape[1:3]
        boxes = torch.stack([x * columns, y * rows, width * columns, height * rows])
        scores = output.logits[0].softmax(1)[:, :-1].T  # the last class is "nothing"
        # DETR is sure of itself: its 0.85 is worth about YOLO's 0.6. Cubed, one set of thresholds serves both.
        return torch.cat([boxes, scores**3])


def load_module(source: Path) -> Yolo | Detr:
    return (Detr(source) if source.is_dir() else Yolo(source)).eval().requires_grad_(False)


def with_tensorrt(module: torch.nn.Module) -> Any:
    """With the `gpu` extra. An engine is built for each size of picture, at its first use."""
    if not find_spec("torch_tensorrt"):
        return module
    import_module("torch_tensorrt")  # it registers the back end
    return torch.compile(module, backend="tensorrt", dynamic=False)


class TorchNetwork:
    def __init__(self, source: Path, device: str) -> None:
        module = load_module(source).to(device)
        self.names = module.names
        self._module: Any = module
        if device == "cuda" and isinstance(module, Yolo):
            self._module = with_tensorrt(module)
        self._device = device
        self._lock = threading.Lock()  # YOLO's head keeps the anchors of the picture in hand

    def __call__(self, image: Image) -> NDArray[np.float32]:
        with self._lock, torch.inference_mode(), torch.autocast("cuda", torch.float16, enabled=self._device == "cuda"):
            return self._module(torch.from_numpy(image)[None].to(self._device)).float().cpu().numpy()
