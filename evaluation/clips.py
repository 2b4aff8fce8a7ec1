"""Scans labelled clips through the production code, and measures how well their anomalies were found and named."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from sklearn.metrics import average_precision_score, precision_recall_fscore_support, roc_auc_score, roc_curve

from domain.assessment import Stage
from domain.labels import ACTIVITIES, FAULTS, Category
from domain.scan import ScannedFile, Score, Stats
from domain.value import Message, Value
from domain.verdict import Status
from evaluation.cases import NORMAL, ClipCase
from evaluation.intervals import Figure, figure, share
from evaluation.mistakes import Mistake, picture_in
from scanning.scanner import Scanner

FRAMES_HZ = 10
MAX_FLAGGED = 0.05


class JudgedClip(ClipCase):
    predicted: str
    score: float
    """The highest of its stretches'."""
    stage: Stage | None
    """The one that named it."""
    duration_s: float
    scores: tuple[Score, ...]

    @property
    def truth(self) -> str:
        return NORMAL if self.label in ACTIVITIES else self.label

    @property
    def is_anomalous(self) -> bool:
        return self.truth != NORMAL

    @cached_property
    def frames(self) -> NDArray[np.float64]:
        """The truth and the score at each tenth of a second. An anomaly without spans has none."""
        is_timed = self.spans or not self.is_anomalous
        times_s = np.arange(0.5 / FRAMES_HZ, self.duration_s if is_timed else 0, 1 / FRAMES_HZ)
        frames = np.zeros((2, len(times_s)))
        for span in self.spans if self.is_anomalous else ():
            frames[0, slice(*np.searchsorted(times_s, span))] = 1
        for part in self.scores:
            frames[1, slice(*np.searchsorted(times_s, (part.start_s, part.end_s)))] = part.score
        return frames


class ClassFigures(Value):
    clips: int
    precision: float
    recall: float
    f1: float
    auc: float | None
    """Of its clips against the normal ones."""
    stages: dict[Stage, int]


class ClipReport(Message):
    cases: list[JudgedClip]
    errors: list[str]
    figures: dict[str, Figure]
    classes: dict[str, ClassFigures]
    confusion: dict[str, dict[str, int]]
    """For each true label, how often each was predicted."""
    roc: list[tuple[float, float, float]]
    """The shares of normal and of anomalous videos that each threshold on the score flags, and that threshold."""
    stats: Stats


def evaluate_clips(
    cases: Sequence[ClipCase], errors: list[str], scanner: Scanner, on_case: Callable[[], None]
) -> tuple[ClipReport, list[Mistake]]:
    judged = []
    for case in cases:
        scanned = scanner.scan(case.path)
        if scanned.error:
            errors = [*errors, f"line {case.line}: {case.path}: {scanned.error}"]
        if scanned.duration_s:
            judged.append(_judged(case, scanned))
        on_case()
    return report_on(judged, errors, scanner.stats), [_mistake(case) for case in judged if case.predicted != case.truth]


def report_on(judged: list[JudgedClip], errors: list[str], stats: Stats) -> ClipReport:
    truths = sorted({case.truth for case in judged})
    return ClipReport(
        cases=judged,
        errors=errors,
        figures={name: figure(judged, measure) for name, measure in _MEASURES.items()},
        classes={label: _class_figures(judged, label) for label in truths},
        confusion={label: Counter(case.predicted for case in judged if case.truth == label) for label in truths},
        roc=_roc(judged),
        stats=stats,
    )


def macro_f1(cases: Sequence[JudgedClip]) -> float:
    """Over the labels that are present."""
    pairs = Counter((case.truth, case.predicted) for case in cases)
    truths, predictions = Counter(case.truth for case in cases), Counter(case.predicted for case in cases)
    return float(np.mean([2 * pairs[label, label] / (truths[label] + predictions[label]) for label in truths]))


def _judged(case: ClipCase, scanned: ScannedFile) -> JudgedClip:
    found = [it for it in scanned.incidents if it.category is not Category.ACTIVITY and it.status is Status.CONFIRMED]
    gravest = max(found, key=lambda it: (it.severity, it.end_s - it.start_s), default=None)
    faults = [Score(start_s=it.start_s, end_s=it.end_s, score=it.severity) for it in found if it.label in FAULTS]
    scores = (*scanned.scores, *faults)
    return JudgedClip(
        **dict(case),
        predicted=gravest.label if gravest else NORMAL,
        score=max((part.score for part in scores), default=0),
        stage=gravest.trace[-1].stage if gravest else None,
        duration_s=scanned.duration_s,
        scores=scores,
    )


def _videos(cases: Sequence[JudgedClip]) -> NDArray[np.float64]:
    return np.array([(case.is_anomalous, case.score) for case in cases], float).reshape(-1, 2).T


def _frames(cases: Sequence[JudgedClip]) -> NDArray[np.float64]:
    return np.concatenate([case.frames for case in cases], axis=1)


def _ranked(measure: Callable[..., float], pairs: NDArray[np.float64]) -> float | None:
    return float(measure(*pairs)) if len(set(pairs[0])) == 2 else None


def _roc(cases: Sequence[JudgedClip]) -> list[tuple[float, float, float]]:
    if len({case.is_anomalous for case in cases}) < 2:
        return []
    flagged, caught, thresholds = roc_curve(*_videos(cases), drop_intermediate=False)
    return list(zip(flagged.tolist(), caught.tolist(), thresholds.clip(0, 1).tolist(), strict=True))


def _reported(cases: Sequence[JudgedClip], is_anomalous: bool) -> float | None:
    return share([case.predicted != NORMAL for case in cases if case.is_anomalous == is_anomalous])


_MEASURES: dict[str, Callable[[Sequence[JudgedClip]], float | None]] = {
    "video_auc": lambda cases: _ranked(roc_auc_score, _videos(cases)),
    "video_ap": lambda cases: _ranked(average_precision_score, _videos(cases)),
    "frame_auc": lambda cases: _ranked(roc_auc_score, _frames(cases)),
    "frame_ap": lambda cases: _ranked(average_precision_score, _frames(cases)),
    "caught_at_5_percent": lambda cases: max((it[1] for it in _roc(cases) if it[0] <= MAX_FLAGGED), default=None),
    "anomalous_reported": lambda cases: _reported(cases, True),
    "normal_flagged": lambda cases: _reported(cases, False),
    "macro_f1": macro_f1,
}


def _class_figures(judged: Sequence[JudgedClip], label: str) -> ClassFigures:
    own = [case for case in judged if case.truth == label]
    pairs = [case.truth for case in judged], [case.predicted for case in judged]
    precision, recall, f1, _ = precision_recall_fscore_support(*pairs, labels=[label], average="macro", zero_division=0)
    return ClassFigures(
        clips=len(own),
        precision=precision,
        recall=recall,
        f1=f1,
        auc=_ranked(roc_auc_score, _videos([case for case in judged if case.truth in (label, NORMAL)])),
        stages=Counter(case.stage for case in own if case.stage),
    )


def _mistake(case: JudgedClip) -> Mistake:
    peak = max(case.scores, key=lambda part: part.score, default=Score(start_s=0, end_s=case.duration_s, score=0))
    start_s, end_s = case.spans[0] if case.spans else (peak.start_s, peak.end_s)
    harm = 0.0 if NORMAL not in (case.truth, case.predicted) else abs(case.is_anomalous - case.score)
    title = f"{case.truth} was taken for {case.predicted}: {case.file}"
    return Mistake(
        harm, title, f"Its highest score was {case.score:.2f}.", picture_in(case.path, (start_s + end_s) / 2)
    )
