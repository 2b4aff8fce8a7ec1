"""Turn pictures and sentences into unit vectors, a row each."""

from collections.abc import Sequence
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray
lazy from sentence_transformers import SentenceTransformer
lazy from transformers import AutoModel, AutoProcessor

from domain.boxes import Image
from models.device import quickest_dtype
from models.hub import blamed_on, fingerprint, loading
from models.pictures import as_pil

Vectors = NDArray[np.float32]

MAX_SIDE_PX = 640


class TextEncoder(Protocol):
    identity: str
    """Differs whenever the same sentence could give another vector."""

    def embed_texts(self, texts: Sequence[str]) -> Vectors: ...


def unit(vectors: Vectors) -> Vectors:
    return vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)


class ImageEncoder:
    """SigLIP2, which puts pictures and sentences in one space."""

    def __init__(self, name: str, device: str) -> None:
        self._name = name
        with loading(name) as folder:
            self._model = AutoModel.from_pretrained(folder, dtype=quickest_dtype(device)).to(device)
            self._model.requires_grad_(False)
            self._processor = AutoProcessor.from_pretrained(folder)
            self._tokens = self._model.config.text_config.max_position_embeddings
        self.space = fingerprint(name)
        self.identity = f"{self.space} {self._model.dtype}"

    def embed_images(self, images: Sequence[Image]) -> Vectors:
        with blamed_on(self._name):
            inputs = self._processor(images=[as_pil(image, MAX_SIDE_PX) for image in images], return_tensors="pt")
            return self._vectors(self._model.get_image_features, inputs.to(self._model.dtype))

    def embed_texts(self, texts: Sequence[str]) -> Vectors:
        # SigLIP2 was trained on lower-case text padded to full length, and reads anything else badly.
        with blamed_on(self._name):
            inputs = self._processor(
                text=[text.lower() for text in texts],
                padding="max_length",
                max_length=self._tokens,
                truncation=True,
                return_tensors="pt",
            )
            return self._vectors(self._model.get_text_features, inputs)

    def _vectors(self, tower: Any, inputs: Any) -> Vectors:
        return unit(tower(**inputs.to(self._model.device)).pooler_output.float().cpu().numpy())


class SentenceEncoder:
    """A sentence-transformers model, which puts sentences of like meaning close together."""

    def __init__(self, name: str, device: str) -> None:
        self._name = name
        with loading(name) as folder:
            self._model = SentenceTransformer(
                folder, device=device, local_files_only=True, model_kwargs={"dtype": (dtype := quickest_dtype(device))}
            )
        self.identity = f"{fingerprint(name)} {dtype}"

    def embed_texts(self, texts: Sequence[str]) -> Vectors:
        with blamed_on(self._name):
            return unit(self._model.encode(list(texts), show_progress_bar=False))


def embedding_size(sentence_encoder: str) -> int:
    return len(SentenceEncoder(sentence_encoder, "cpu").embed_texts(["."])[0])
