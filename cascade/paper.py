"""The cascade paper's Eq. 1, as it is written: one picture, and the first stage that is confident has the last word."""

import shlex
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from cameras.picture import Picture
from cascade.conclusion import Result, Stopwatch
from cascade.detection import DetectionStage
from cascade.gate import look_at
from cascade.reconstruction import FittedFor, thumbnail
from cascade.semantic import Wrap, centroids_for, unwrapped
from cascade.state import CameraState
from configs.models import ModelSettings, PaperSettings, SemanticSettings
from configs.settings import Settings
from domain import labels
from domain.assessment import Assessment, Outcome, ReconstructionError, Stage, Step
from domain.boxes import Detection, Image
from domain.errors import ModelError, SettingsError
from domain.rules import Rules
from domain.scene import Cues
from domain.video import Span
from models.on_demand import OnDemand
from models.vlm import load_vlm
from prototypes.banks import Banks, Kind, load_banks
lazy from models.autoencoder import patch_errors

SIDE_PX = 640
AUTOENCODER_FILE = "autoencoder.safetensors"
PAPER_LABELS = {labels.LOITERING: "suspicious_behavior"}


def autoencoder_for(settings: Settings) -> bytes:
    path = settings.models.autoencoder or settings.data_dir / AUTOENCODER_FILE
    try:
        return path.read_bytes()
    except OSError:
        command = shlex.join(["nightporter", "train", "autoencoder", "ORDINARY_FOOTAGE", "--out", str(path)])
        raise SettingsError(f"The paper's cascade needs an autoencoder. Make one with:\n  {command}") from None


def first_exit(detection: Detection | None, error: float | None, thresholds: PaperSettings) -> Stage:
    """Eq. 1."""
    if detection and detection.confidence >= thresholds.confidence:
        return Stage.DETECTOR
    return Stage.AUTOENCODER if error is not None and error >= thresholds.error else Stage.VLM


@dataclass
class PaperFast:
    detection: DetectionStage
    weights: bytes
    thresholds: PaperSettings

    def surest(self, picture: Picture) -> Detection | None:
        """Of any class, but a person first if there is one to be sure of: the paper's "person" cue."""
        found = self.detection.detector.detect(picture.image, SIDE_PX)
        people = [it for it in found if it.name == "person" and it.confidence >= self.thresholds.confidence]
        return max(people or found, key=lambda it: it.confidence, default=None)

    def error_of(self, picture: Picture) -> float:
        """Eq. 2."""
        return float(patch_errors(self.weights, np.stack([thumbnail(picture)])).mean())

    def watch(
        self, pictures: Sequence[Picture], state: CameraState, fitted_for: FittedFor, rules: Rules
    ) -> tuple[Result, CameraState]:
        return self._judged(pictures[len(pictures) // 2], Outcome.NORMAL, Cues(is_watch=True)), state

    def verify(
        self,
        pictures: Sequence[Picture],
        spans: Sequence[Span],
        state: CameraState,
        fitted_for: FittedFor,
        rules: Rules,
    ) -> Result:
        """The paper judges frames, not alarms. Any frame can confirm one; and only good video can dismiss it."""
        middle = pictures[len(pictures) // 2]
        may_clear = not (rules.suspicion or look_at(pictures, state.background).hole(spans))
        results = (self._judged(it, Outcome.CANT_TELL, Cues(may_clear=may_clear)) for it in (middle, *pictures[::10]))
        first = next(results)
        return next((it for it in (first, *results) if it.assessment.outcome is Outcome.FOUND), first)

    def _judged(self, picture: Picture, nominal: Outcome, cues: Cues) -> Result:
        clock, found = Stopwatch(), self.surest(picture)
        if found and first_exit(found, None, self.thresholds) is Stage.DETECTOR:
            label = self.detection.label_of(found)
            step = _step(
                Stage.DETECTOR, Outcome.FOUND if label else nominal, found.confidence, f"A {found.name} is in view."
            )
            seen = _named(Assessment(visual=found.confidence, detections=(found,)), label or labels.UNKNOWN)
            return Result(seen.decided_by(clock.timed(step)), [picture])
        seen = Assessment().decided_by(
            clock.timed(_step(Stage.DETECTOR, Outcome.CANT_TELL, 0, "The detector is sure of nothing."))
        )
        error = self.error_of(picture)
        score = error / (error + self.thresholds.error)
        seen = seen.but(reconstruction_error=ReconstructionError(mean=error, max=error), score=score)
        if first_exit(found, error, self.thresholds) is Stage.AUTOENCODER:
            step = _step(Stage.AUTOENCODER, Outcome.FOUND, score, "The picture is unlike the ordinary ones.")
            return Result(
                seen.but(category=labels.Category.ANOMALY, visual=score).decided_by(clock.timed(step)), [picture]
            )
        step = _step(Stage.AUTOENCODER, Outcome.CANT_TELL, score, "The picture is like the ordinary ones.")
        return Result(seen.noting(clock.timed(step)), [picture], cues)


class PaperSemantic:
    """The VLM's description, named by the nearest centroid, with abstention."""

    def __init__(self, models: ModelSettings, settings: SemanticSettings, banks: Banks, wrap: Wrap) -> None:
        self.banks = banks
        self._vlm = OnDemand(lambda: wrap(load_vlm(models)))
        self._centroids = OnDemand(lambda: centroids_for(models, settings, banks))
        self._min_similarity = settings.centroid_similarity

    def warm_up(self) -> None:
        self._centroids()
        self._vlm()

    def described(self, image: Image) -> tuple[str, str, float]:
        """The caption, the nearest class, and their cosine."""
        caption = self._vlm().ask(image, []).caption
        return caption, *self._centroids().nearest(self._centroids().embed(caption))

    def assess(self, images: Sequence[Image], cues: Cues, so_far: Assessment) -> Assessment:
        clock = Stopwatch()
        try:
            caption, label, similarity = self.described(images[0])
        except ModelError as error:
            return so_far.noting(clock.timed(_step(Stage.VLM, Outcome.CANT_TELL, 0, str(error)).but(failed=True)))
        kind = self.banks[label].kind if similarity >= self._min_similarity else None
        if kind in (Kind.ANOMALY, Kind.ACTIVITY):
            label = PAPER_LABELS.get(label, label)
            step = _step(Stage.VLM, Outcome.FOUND, similarity, f"The VLM describes {labels.in_words(label)}.")
            score = similarity if kind is Kind.ANOMALY else so_far.score
            # Only the monitor can end a fault, so here a covered lens is an anomaly.
            found = _named(so_far, label).but(contextual=similarity, caption=caption, score=score)
            return found.but(category=labels.Category.ANOMALY if kind is Kind.ANOMALY else found.category).decided_by(
                clock.timed(step)
            )
        is_benign = cues.is_watch or (kind is not None and cues.may_clear)
        reason = f"The VLM describes {labels.in_words(label)}." if kind else "The VLM's words match no class."
        return so_far.decided_by(
            clock.timed(_step(Stage.VLM, Outcome.NORMAL if is_benign else Outcome.CANT_TELL, similarity, reason))
        )


def load_paper_semantic(settings: Settings, wrap: Wrap = unwrapped) -> PaperSemantic:
    semantic = settings.semantic
    return PaperSemantic(settings.models, semantic, load_banks(semantic.banks, semantic.classes), wrap)


def _named(seen: Assessment, label: str) -> Assessment:
    return seen.but(label=label, category=labels.category_of(label))


def _step(stage: Stage, outcome: Outcome, confidence: float, reason: str) -> Step:
    return Step(stage=stage, outcome=outcome, confidence=confidence, reason=reason)
