"""How like each class a picture is (the cascade paper's §3.2)."""

import numpy as np

from domain.boxes import Image
from models.encoders import ImageEncoder, Vectors
from prototypes.banks import Banks
from prototypes.embeddings import embedded

TEMPLATE = "CCTV footage: {}"
"""On the web, camera footage mostly shows crime. Unless every sentence says CCTV, the look alone scores as crime."""
NEAREST_SENTENCES = 3
"""Ordinary scenes are too varied for one centroid, which lies near none of them."""

Likeness = dict[str, float]
"""A cosine for each class."""


class ImageBank:
    def __init__(self, banks: Banks, encoder: ImageEncoder) -> None:
        self._encoder = encoder
        self._vectors = {
            label: embedded([TEMPLATE.format(sentence) for sentence in bank.sentences], encoder)
            for label, bank in banks.items()
        }

    def embed(self, image: Image) -> Vectors:
        return np.asarray(self._encoder.embed_images([image])[0])

    def likeness(self, picture: Vectors) -> Likeness:
        return {
            label: float(np.sort(sentences @ picture)[-NEAREST_SENTENCES:].mean())
            for label, sentences in self._vectors.items()
        }
