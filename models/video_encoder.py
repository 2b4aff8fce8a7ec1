"""MemoVAD's own backbone: a frozen VideoMAE (Eq. 3)."""

from collections.abc import Sequence

import numpy as np
lazy from transformers import AutoImageProcessor, VideoMAEModel

from domain.boxes import Image
from models.encoders import MAX_SIDE_PX, Vectors
from models.hub import blamed_on, loading
from models.pictures import as_pil


class VideoEncoder:
    def __init__(self, name: str, device: str) -> None:
        self._name = name
        with loading(name) as folder:
            self._model = VideoMAEModel.from_pretrained(folder).to(device).requires_grad_(False)
            self._processor = AutoImageProcessor.from_pretrained(folder)

    def __call__(self, frames: Sequence[Image]) -> Vectors:
        chosen = np.linspace(0, len(frames) - 1, self._model.config.num_frames).round().astype(int)
        with blamed_on(self._name):
            inputs = self._processor([as_pil(frames[index], MAX_SIDE_PX) for index in chosen], return_tensors="pt")
            return np.asarray(self._model(**inputs.to(self._model.device)).last_hidden_state[0].mean(0).cpu())
