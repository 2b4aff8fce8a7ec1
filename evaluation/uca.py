"""A stand-in teacher: the UCA sentences that overlap a clip, through the production centroid classifier.

People who saw the video wrote them, so what it gives is an upper bound on a real VLM.
"""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import numpy as np
from diskcache import Cache
from pydantic import BaseModel, TypeAdapter, ValidationError

from cascade.memovad import value_of
from configs.models import cache_dir
from configs.settings import Settings
from domain.errors import SettingsError
from domain.scene import Opinion
from models.device import choose_device
from models.encoders import SentenceEncoder
from prototypes.banks import Kind, load_banks
from prototypes.centroids import Centroids
from prototypes.memory import Vector

MAX_SENTENCES = 3


class _Described(BaseModel):
    duration: float
    timestamps: list[tuple[float, float]]
    sentences: list[str]


class Lesson(NamedTuple):
    opinion: Opinion
    is_anomalous: bool
    value: Vector


class UcaTeacher:
    def __init__(self, folder: Path, settings: Settings) -> None:
        self._videos: dict[str, _Described] = {}
        for path in sorted((folder / "uca").glob("*.json")):
            try:
                self._videos |= TypeAdapter(dict[str, _Described]).validate_json(path.read_text("utf-8-sig"))
            except ValidationError, UnicodeError:
                raise SettingsError(f"{path}: these are not UCA's timed sentences.") from None
        if not self._videos:
            raise SettingsError(f"--teacher uca: {folder / 'uca'} holds no sentences.")
        self._banks = load_banks(settings.semantic.banks, settings.semantic.classes)
        self._encoder = SentenceEncoder(settings.models.sentence_encoder, choose_device(settings.models.device))
        self._centroids = Centroids(self._banks, self._encoder, settings.semantic.centroid_similarity)
        self._stored = Cache(cache_dir() / "uca", size_limit=2**30)
        self._vectors: dict[str, Vector] = {}

    def prepare(self, clips: Iterable[tuple[str, int, int]]) -> None:
        """Embedding in batches is several times quicker than a sentence at a time."""
        wanted = {sentence for clip in clips for sentence in self._overlapping(*clip)} - self._vectors.keys()
        if new := sorted((it for it in wanted if (self._encoder.identity, it) not in self._stored), key=len):
            for sentence, vector in zip(new, self._encoder.embed_texts(new), strict=True):
                self._stored[self._encoder.identity, sentence] = vector
        self._vectors |= {sentence: self._stored[self._encoder.identity, sentence] for sentence in wanted}

    def ask(self, video: str, clip: int, clips: int) -> Lesson | None:
        """The name only finds the sentences. Nothing, where nobody described that time."""
        self.prepare([(video, clip, clips)])
        lessons = [self._lesson(sentence) for sentence in self._overlapping(video, clip, clips)]
        return max(lessons, key=lambda lesson: lesson.is_anomalous, default=None)

    def _lesson(self, sentence: str) -> Lesson:
        named = self._centroids.class_of(vector := self._vectors[sentence])
        is_anomalous = named is not None and self._banks[named].kind is Kind.ANOMALY
        return Lesson(Opinion(caption=sentence, named=named), is_anomalous, value_of(vector, is_anomalous))

    def _overlapping(self, video: str, clip: int, clips: int) -> list[str]:
        if (described := self._videos.get(video)) is None:
            return []
        start_s, end_s = np.array([clip, clip + 1]) * described.duration / clips
        overlaps_s = [min(end_s, last_s) - max(start_s, first_s) for first_s, last_s in described.timestamps]
        ranked = sorted(zip(overlaps_s, described.sentences, strict=False), reverse=True)
        return [sentence.strip() for overlap_s, sentence in ranked[:MAX_SENTENCES] if overlap_s > 0]
