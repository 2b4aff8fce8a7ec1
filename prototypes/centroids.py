"""Names the class of a caption, by the nearest mean of a class's sentences (the cascade paper's §5.4)."""

import numpy as np

from models.encoders import TextEncoder, Vectors, unit
from prototypes.banks import Banks
from prototypes.embeddings import embedded, with_progress


class Centroids:
    def __init__(self, banks: Banks, encoder: TextEncoder, min_similarity: float) -> None:
        self._labels = list(banks)
        self._encoder = encoder
        self._min_similarity = min_similarity
        self._vectors = unit(np.stack([embedded(bank.sentences, encoder).mean(0) for _, bank in with_progress(banks)]))

    def embed(self, caption: str) -> Vectors:
        return np.asarray(self._encoder.embed_texts([caption])[0])

    def class_of(self, embedding: Vectors) -> str | None:
        """None, an abstention, when even the nearest centroid is under `min_similarity` (τ_c)."""
        label, similarity = self.nearest(embedding)
        return label if similarity >= self._min_similarity else None

    def nearest(self, embedding: Vectors) -> tuple[str, float]:
        similarities = self._vectors @ embedding
        return self._labels[int(similarities.argmax())], float(similarities.max())
