"""The cascade paper's tables. Every stage sees every frame once, and each variant is worked out from that."""

import itertools
import time
from collections import Counter
from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple

import numpy as np

from cameras.picture import Picture
from cascade.paper import PaperFast, PaperSemantic, first_exit
from cascade.stages import Stages
from configs.models import PaperSettings
from configs.settings import Settings
from domain import labels
from domain.assessment import Stage
from domain.boxes import Detection
from domain.errors import SettingsError
from domain.value import Message, Value
from evaluation.cases import NORMAL, ClipCase
from evaluation.clips import JudgedClip, macro_f1
from evaluation.page import Plot, Table
from prototypes.banks import Kind
from scanning.playback import Playback

FRAME_EVERY_S = 4.0
FIRST_FRAME_S = 1.0
STAGES = Stage.DETECTOR, Stage.AUTOENCODER, Stage.VLM
CONFIDENCES = 0.25, 0.4, 0.45, 0.5, 0.85
ERRORS = 5e-4, 1.2e-3, 1.5e-3, 1.8e-3, 5e-3
SIMILARITIES = 0.3, 0.4, 0.45, 0.5, 0.54, 0.62, 0.7


class _Frame(NamedTuple):
    detection: Detection | None
    error: float
    anomaly: str | None
    """The caption's nearest class, if that is one."""
    similarity: float
    seconds: dict[Stage, float]


class Variant(Value):
    name: str
    exits: dict[Stage, float]
    latency_s: float
    macro_f1: float
    precision: float
    recall: float
    """Both of telling anomalous videos from normal ones, whatever the label."""
    events: int
    """Runs of flagged frames with one label."""


class PaperReport(Message):
    errors: list[str]
    frames: int
    variants: dict[str, list[Variant]]
    similarities: list[float]

    def tables(self) -> list[Table]:
        def row(it: Variant) -> list[object]:
            shares = [f"{it.exits[stage]:.1%}" for stage in STAGES]
            figures = it.latency_s, 1 / it.latency_s, it.macro_f1, it.precision, it.recall
            return [it.name, *shares, *(f"{value:.2f}" for value in figures), it.events]

        headings = ["I", "II", "III", "s a frame", "FPS", "Macro-F1", "Precision", "Recall", f"Events in {self.frames}"]
        return [Table([title, *headings], list(map(row, rows))) for title, rows in self.variants.items()]

    def plots(self) -> list[Plot]:
        cosines, edges = np.array(self.similarities), np.linspace(0, 1, 21).tolist()
        counts = np.histogram(cosines, edges)[0].tolist()
        steps = [(edge, float(n)) for pair, n in zip(itertools.pairwise(edges), counts, strict=True) for edge in pair]
        accepted = [(edge, float(np.mean(cosines >= edge))) for edge in edges]
        return [
            Plot("Captions' similarity", "cosine", "frames", {"frames": steps}),
            Plot("Acceptance", "τ_c", "share accepted", {"accepted": accepted}),
        ]


def evaluate_paper(
    cases: Sequence[ClipCase], errors: list[str], stages: Stages, settings: Settings, on_case: Callable[[], None]
) -> PaperReport:
    if not isinstance(stages.fast, PaperFast) or not isinstance(stages.semantic, PaperSemantic):
        raise SettingsError("`eval paper` needs --profile paper, with Stage III on.")
    stages.semantic.warm_up()
    clips = []
    for case in cases:
        playback = Playback(case.path)
        periods = itertools.groupby(playback.pictures(), lambda it: (it.time_s - FIRST_FRAME_S) // FRAME_EVERY_S)
        firsts = (next(pictures) for _, pictures in periods)
        opening = list(itertools.islice(firsts, 2))[-1:]  # a clip's very first frame, only if it has no later one
        frames = [_recorded(picture, stages.fast, stages.semantic) for picture in itertools.chain(opening, firsts)]
        clips += [(case, frames)] if frames else []
        errors = [*errors, f"line {case.line}: {case.path}: {playback.error}"] if playback.error else errors
        on_case()
    if not clips:
        raise SettingsError("\n".join([*errors, "There is nothing to evaluate."]))

    def variant(
        name: str, used: Collection[Stage] = STAGES, similarity: float | None = None, **changes: float
    ) -> Variant:
        thresholds = settings.paper.model_copy(update=changes)
        return _variant(name, clips, used, thresholds, similarity or settings.semantic.centroid_similarity)

    removed = [variant(f"without {stage}", set(STAGES) - {stage}) for stage in STAGES]
    variants = {
        "Stages": [variant("all three"), *removed, variant("the VLM on every frame", {Stage.VLM})],
        "τ₁": [variant(f"{value:g}", confidence=value) for value in CONFIDENCES],
        "τ₂": [variant(f"{value:g}", error=value) for value in ERRORS],
        "τ_c": [variant(f"{value:g}", similarity=value) for value in SIMILARITIES],
    }
    similarities = [round(frame.similarity, 3) for _, frames in clips for frame in frames]
    return PaperReport(errors=errors, frames=len(similarities), variants=variants, similarities=similarities)


def _recorded(picture: Picture, fast: PaperFast, semantic: PaperSemantic) -> _Frame:
    started_s = time.perf_counter()
    detection, detected_s = fast.surest(picture), time.perf_counter()
    error, reconstructed_s = fast.error_of(picture), time.perf_counter()
    (_, label, similarity), described_s = semantic.described(picture.image), time.perf_counter()
    seconds = dict(zip(STAGES, np.diff([started_s, detected_s, reconstructed_s, described_s]).tolist(), strict=True))
    return _Frame(detection, error, label if semantic.banks[label].kind is Kind.ANOMALY else None, similarity, seconds)


def _variant(
    name: str,
    clips: list[tuple[ClipCase, list[_Frame]]],
    used: Collection[Stage],
    thresholds: PaperSettings,
    similarity: float,
) -> Variant:
    exits: Counter[Stage] = Counter()
    judged, total_s, events = [], 0.0, 0
    for case, frames in clips:
        named = []
        for frame in frames:
            detection, error = (
                frame.detection if Stage.DETECTOR in used else None,
                frame.error if Stage.AUTOENCODER in used else None,
            )
            exits[stage := first_exit(detection, error, thresholds)] += 1
            total_s += sum(frame.seconds[it] for it in STAGES[: STAGES.index(stage) + 1] if it in used)
            is_described = stage is Stage.VLM and stage in used and frame.similarity >= similarity
            named.append(labels.UNKNOWN if stage is Stage.AUTOENCODER else frame.anomaly if is_described else None)
        events += sum(label is not None for label, _ in itertools.groupby(named))
        predicted = max(
            Counter(filter(None, named)).items(), key=lambda it: (it[0] != labels.UNKNOWN, it[1]), default=(NORMAL,)
        )[0]
        judged.append(JudgedClip(**dict(case), predicted=predicted, score=0, stage=None, duration_s=0, scores=()))
    flagged = [case for case in judged if case.predicted != NORMAL]
    caught = sum(case.is_anomalous for case in flagged)
    return Variant(
        name=name,
        exits={stage: exits[stage] / exits.total() for stage in STAGES},
        latency_s=total_s / exits.total(),
        macro_f1=macro_f1(judged),
        precision=caught / max(len(flagged), 1),
        recall=caught / max(sum(case.is_anomalous for case in judged), 1),
        events=events,
    )
