"""How like each class a picture is (the cascade paper's §3.2)."""

import numpy as np

from domain.assessment import Embedding
from domain.boxes import Image
from models.encoders import ImageEncoder, Vectors, unit
from prototypes.banks import Banks
from prototypes.embeddings import embedded, with_progress

TEMPLATE = "CCTV footage: {}"
"""On the web, camera footage mostly shows crime. Unless every sentence says CCTV, the look alone scores as crime."""
NEAREST_SENTENCES = 3
"""Ordinary scenes are too varied for one centroid, which lies near none of them."""

Likeness = dict[str, float]
"""A cosine for each class."""


def vector_of(embedding: Embedding) -> Vectors:
    return np.frombuffer(embedding.vector, np.float16).astype(np.float32)


class ImageBank:
    def __init__(self, banks: Banks, encoder: ImageEncoder) -> None:
        self._encoder = encoder
        self._vectors = {
            label: embedded([TEMPLATE.format(sentence) for sentence in bank.sentences], encoder)
            for label, bank in with_progress(banks)
        }

    def embed(self, images: list[Image]) -> Vectors:
        return unit(self._encoder.embed_images(images).mean(0))

    def stored(self, vector: Vectors) -> Embedding:
        return Embedding(space=self._encoder.space, vector=vector.astype(np.float16).tobytes())

    def phrase(self, words: str) -> Embedding:
        return self.stored(self._encoder.embed_texts([f"this is a photo of {words}."])[0])

    def likeness(self, picture: Vectors) -> Likeness:
        return {
            label: float(np.sort(sentences @ picture)[-NEAREST_SENTENCES:].mean())
            for label, sentences in self._vectors.items()
        }
