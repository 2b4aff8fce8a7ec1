"""MemoVAD as Stage III's router: the VLM is asked only about what is uncertain and new, and its answer is kept."""

import math
from collections.abc import Sequence

import numpy as np
from pydantic import ConfigDict, SkipValidation

from cascade.gating import Gate
from cascade.router import MAX_SUSPECTS, Suspect, Weighed
from configs.settings import Settings
from domain.boxes import Image
from domain.feedback import Correction
from domain.scene import Opinion
from domain.value import Value
from models.cache import content_hash
from models.device import choose_device
from models.encoders import unit
from models.hub import fingerprint
from models.video_encoder import VideoEncoder
from prototypes.feedback import opinion_in
from prototypes.image_bank import vector_of
from prototypes.memory import Entry, Match, SemanticMemory, Vector
lazy from models.student import load as load_student

CENTRE_SHARE = 0.5
CENTRE_CLIPS = 100
"""A camera's clips all look alike, so part of their mean is taken off, more of it the more clips it has shown."""
VERDICT_WEIGHT = 5.0
FADING = 0.05


class Context(Value):
    """What a camera has shown so far."""

    model_config = ConfigDict(arbitrary_types_allowed=True)

    space: str = ""
    centre: SkipValidation[Vector | None] = None
    history: SkipValidation[Sequence[Vector]] = ()
    peak: float = -100.0
    """The highest recent log-odds."""

    def scored(self, log_odds: float, testimony: float) -> tuple[float, Context]:
        """What has just been suspect stays a little so: incidents outlast the moment that gives them away."""
        peak = max(log_odds, self.peak - FADING)
        return (log_odds + peak) / 2 + testimony, self.but(peak=peak)

    def after(self, key: Vector) -> Context:
        centre = np.zeros_like(key) if self.centre is None else self.centre
        return self.but(centre=centre + (CENTRE_SHARE * unit(key) - centre) / CENTRE_CLIPS)


def value_of(embedding: Vector, is_anomalous: bool) -> Vector:
    """z_vlm, scaled to unit spread, with the teacher's verdict."""
    return np.append(embedding * len(embedding) ** 0.5, VERDICT_WEIGHT * is_anomalous).astype(np.float32)


def similarity_of(matches: Sequence[Match]) -> float:
    return matches[0].similarity if matches else -1.0


def memories_in(matches: Sequence[Match]) -> list[tuple[Vector, Vector, float]]:
    return [(match.entry.key, match.entry.value, match.similarity) for match in matches]


def uncertainty_of(log_odds: float) -> float:
    """Eq. 12 with no trained head: the evidence for each class grows as the sentence banks lean its way."""
    return 1 / (1 + math.cosh(min(abs(log_odds + 0.5) / 2, 50)))


class MemoVad:
    """What all cameras share."""

    def __init__(self, settings: Settings) -> None:
        own, backbone = settings.memovad, backbone_name(settings)
        self.student = load_student(own.weights, backbone, settings.models.sentence_encoder) if own.weights else None
        self.backbone = VideoEncoder(backbone, choose_device(settings.models.device)) if own.backbone else None
        self.memory = SemanticMemory(own.memory)
        self.gate = Gate(own, self.student.design.uncertain, self.student.design.similar) if self.student else Gate(own)
        parts = fingerprint(backbone), fingerprint(settings.models.sentence_encoder)
        self.space = "-".join((*parts, content_hash([own.weights]) if own.weights else "untrained"))
        """Names the encoders and the weights. Keys of two spaces are never compared."""

    def learn_from(self, corrections: Sequence[Correction], now_s: float) -> None:
        """Marks hold the image encoder's embedding, so they enter only a memory that has that for its key."""
        is_keyed_so = not (self.student or self.backbone)
        wanted = {it.id: it for it in corrections if is_keyed_so and self.space.startswith(it.embedding.space)}
        for entry in self.memory:
            if entry.source == "operator" and wanted.pop(entry.id, None) is None:
                self.memory.forget(entry.id)
        for it in wanted.values():
            key, said = vector_of(it.embedding), {"opinion": opinion_in(it), "is_anomalous": it.is_there}
            self.memory.add(
                Entry.model_validate(
                    said
                    | {
                        "id": it.id,
                        "key": key,
                        "value": key[:0],
                        "camera": it.camera,
                        "made_s": now_s,
                        "source": "operator",
                    }
                )
            )


def backbone_name(settings: Settings) -> str:
    return settings.memovad.backbone or settings.models.image_encoder


class MemoVadRouter:
    """For one clip of one camera."""

    def __init__(self, shared: MemoVad, camera: str, context: Context, now_s: float, is_alarm: bool) -> None:
        self.context = context if context.space == shared.space else Context(space=shared.space)
        self._shared = shared
        self._camera = camera
        self._now_s = now_s
        self._is_alarm = is_alarm
        self._key = np.zeros(0, np.float32)
        self._matches: list[Match] = []
        self._asks = False

    def weigh(self, ranked: list[Suspect], embedding: Vector, images: Sequence[Image]) -> Weighed:
        shared, context = self._shared, self.context
        self._key = shared.backbone(images[1:] or images) if shared.backbone else embedding
        uncertainty, belief = uncertainty_of(ranked[0].log_odds), ranked[0].score
        if shared.student:
            context = context.but(history=[*context.history, self._key][-shared.student.design.window :])
            reading = shared.student.read(np.stack(context.history))[-1]
            self._key, _, uncertainty, belief = reading
        self._matches = shared.memory.recall(self._key, self._camera, self._now_s, context.centre)
        self.context = context.after(self._key)
        if shared.student and ranked[0].label:
            # The student says how anomalous it is, and the banks what it is. Each has half the say.
            own, self.context = self.context.scored(*shared.student.log_odds(reading, memories_in(self._matches)))
            shift = (own - ranked[0].log_odds) / 2
            ranked = [Suspect(label, log_odds + shift) for label, log_odds in ranked]
        suspects = [it for it in ranked[:MAX_SUSPECTS] if it.label and it.log_odds >= ranked[0].log_odds - 2]
        known = [] if self._is_alarm else self._about(ranked[0].label)
        self._asks = shared.gate.triggers(uncertainty, belief, similarity_of(known))
        is_wanted = self._asks or self.recall(ranked[0].label)
        return Weighed(ranked, suspects if is_wanted else [])

    def recall(self, subject: str) -> Opinion | None:
        """An alarm's verdict never rests on an old answer."""
        known = self._about(subject)
        is_known = similarity_of(known) >= self._shared.gate.similar
        return known[0].entry.opinion if is_known and not (self._asks or self._is_alarm) else None

    def remember(self, opinion: Opinion, embedding: Vector, is_anomalous: bool) -> None:
        value = value_of(embedding, is_anomalous)
        entry = Entry(
            key=self._key,
            value=value,
            camera=self._camera,
            is_anomalous=is_anomalous,
            opinion=opinion,
            made_s=self._now_s,
        )
        self._shared.memory.add(entry)

    def _about(self, subject: str) -> list[Match]:
        """That a scene showed no fall says nothing of a fire in it."""
        similar = self._shared.gate.similar
        matches = [match for match in self._matches if subject in match.entry.opinion.log_odds]
        return sorted(matches, key=lambda it: not (it.entry.source == "operator" and it.similarity >= similar))
