"""Search in plain words: in the incidents' own words, and in the embeddings of their pictures."""

import threading

import numpy as np
from numpy.typing import NDArray

from domain.assessment import Embedding
from domain.incident import Incident
from incidents.queries import Filters, Queries

BLOCK = 512
CANDIDATES = 1000
MIN_SIMILARITY = 0.05
NEARLY_AS_GOOD = 0.035
"""Cosines between words and pictures are small, and only their differences mean much."""


class PictureIndex:
    """In memory, at a byte a dimension."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._start("")

    def nearest(self, queries: Queries, phrase: Embedding) -> list[str]:
        with self._lock:
            self._catch_up(queries, phrase.space)
            wanted = np.frombuffer(phrase.vector, np.float16).astype(np.float32)
            scores = np.concatenate([[], *((block.astype(np.float32) @ wanted) * it for block, it in self._blocks)])
            best = np.argsort(-scores)[:CANDIDATES]
            least = max(MIN_SIMILARITY, scores.max(initial=0) - NEARLY_AS_GOOD)
            return list(dict.fromkeys(self._ids[index] for index in best if scores[index] >= least))

    def _start(self, space: str) -> None:
        self._space, self._number = space, 0
        self._ids: list[str] = []
        self._blocks: list[tuple[NDArray[np.int8], NDArray[np.float32]]] = []

    def _catch_up(self, queries: Queries, space: str) -> None:
        if space != self._space:
            self._start(space)
        while rows := queries.embeddings_after(self._number, space, BLOCK):
            numbers, ids, stored = zip(*rows, strict=True)
            vectors = np.frombuffer(b"".join(stored), np.float16).reshape(len(rows), -1).astype(np.float32)
            scales = np.abs(vectors).max(1) / 127
            self._blocks.append(((vectors / scales[:, None]).round().astype(np.int8), scales))
            self._ids += ids
            self._number = numbers[-1]


def search(
    queries: Queries, index: PictureIndex, words: str, phrase: Embedding | None, filters: Filters, limit: int
) -> list[Incident]:
    """What has the very words comes first."""
    found = {it.id: it for it in queries.page(limit, filters=filters, words=words).items}
    alike = index.nearest(queries, phrase) if phrase and len(found) < limit else []
    for start in range(0, len(alike), limit):
        if len(found) < limit:
            found |= {it.id: it for it in queries.these(alike[start : start + limit], filters)}
    return list(found.values())[:limit]
