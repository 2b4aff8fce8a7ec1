"""YOLO and DETR in torch, behind one input and one output: run as they are on CUDA, exported for a CPU."""

import os
import sys
from contextlib import redirect_stdout
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
lazy from transformers import DetrForObjectDetection

from configs.models import cache_dir
from domain.boxes import Image
from models.batching import Batcher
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
        return self.network(_rgb(images))


class Detr(torch.nn.Module):
    def __init__(self, folder: Path) -> None:
        super().__init__()
        with loading(str(folder)):
            self.network = DetrForObjectDetection.from_pretrained(folder)
        config = self.network.config
        if config.model_type != "detr":
            raise ValueError(f"it is a {config.model_type} model, not DETR")
        self.names: list[str] = [config.id2label[index] for index in range(config.num_labels)]
        self.mean = torch.nn.Buffer(torch.tensor([0.485, 0.456, 0.406]).view(3, 1, 1))  # ImageNet's
        self.deviation = torch.nn.Buffer(torch.tensor([0.229, 0.224, 0.225]).view(3, 1, 1))

    def forward(self, images: torch.Tensor) -> torch.Tensor:
        output = self.network((_rgb(images) - self.mean) / self.deviation)
        x, y, width, height = output.pred_boxes.unbind(2)
        rows, columns = images.shape[1:3]
        boxes = torch.stack([x * columns, y * rows, width * columns, height * rows], 1)
        scores = output.logits.softmax(2)[..., :-1].transpose(1, 2)  # the last class is "nothing"
        # DETR is sure of itself: its 0.85 is worth about YOLO's 0.6. Cubed, one set of thresholds serves both.
        return torch.cat([boxes, scores**3], 1)


def load_module(source: Path) -> Yolo | Detr:
    return (Detr(source) if source.is_dir() else Yolo(source)).eval().requires_grad_(False)


def with_tensorrt(module: torch.nn.Module) -> Any:
    """With the `gpu` extra. An engine is built for each size of picture and of batch, at its first use."""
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
        self._batcher = Batcher(self._run)

    def __call__(self, image: Image) -> NDArray[np.float32]:
        return self._batcher(image)

    def _run(self, images: Image) -> NDArray[np.float32]:
        with torch.inference_mode(), torch.autocast("cuda", torch.float16, enabled=self._device == "cuda"):
            return self._module(torch.from_numpy(images).to(self._device)).float().cpu().numpy()
