"""Plays videos' features through MemoVAD clip by clip. The memory starts empty, and holds only counted answers."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from sklearn.metrics import roc_auc_score

from cascade.gating import Gate
from cascade.memovad import Context, memories_in, similarity_of
from configs.memovad import MemoVadSettings
from domain.scene import Opinion
from domain.value import Message
from evaluation.features import Video
from evaluation.page import Plot, Table
from evaluation.uca import Lesson
from models.student import Reader
from prototypes.memory import Entry, SemanticMemory

TIMELINES = 6

Teacher = Callable[[str, int, int], Lesson | None]


class Played(NamedTuple):
    scores: list[float]
    asked: list[int]


class FeatureReport(Message):
    auc: float | None
    anomalous_auc: float | None
    """On the anomalous videos alone."""
    query_rate: float
    teacher: str
    scores: dict[str, list[float]]
    queries: dict[str, list[int]]

    def tables(self) -> list[Table]:
        figures = ["" if it is None else f"{it:.2%}" for it in (self.auc, self.anomalous_auc, self.query_rate)]
        return [Table(["Frame AUC", "On anomalous videos", "Clips queried", "Teacher"], [[*figures, self.teacher]])]

    def plots(self, videos: Sequence[Video]) -> list[Plot]:
        def timeline(video: Video) -> Plot:
            truth = [] if video.frames is None else (video.frames[:, 1] > 0).astype(float).tolist()
            marks = [(float(clip), height) for clip in self.queries[video.name] for height in (-0.1, -0.02, -0.1)]
            lines = {"score": _along(self.scores[video.name]), "truth": _along(truth), "queries": marks}
            return Plot(video.name, "clip", "score", lines)

        return [timeline(video) for video in videos[:: max(1, len(videos) // TIMELINES)]]


def play(
    videos: Sequence[Video], student: Reader, teacher: Teacher | None, settings: MemoVadSettings, seed: int = 0
) -> dict[str, Played]:
    """The order is shuffled: the lists go class by class, which a memory could make use of."""
    design, memory = student.design, SemanticMemory(settings.memory, seed)
    gate = Gate(settings, design.uncertain, design.similar, seed)
    silence = Lesson(Opinion(caption="", named=None), False, np.zeros(design.semantic_size, np.float32))
    played = {}
    for video in (videos[index] for index in np.random.default_rng(seed).permutation(len(videos))):
        context, played[video.name] = Context(), Played([], [])
        for clip, reading in enumerate(student.read(video.features)):
            matches = memory.recall(reading.key, video.name, 0, context.centre)
            if teacher and gate.triggers(reading.uncertainty, reading.belief, similarity_of(matches)):
                played[video.name].asked.append(clip)
                lesson = teacher(video.name, clip, len(video.features)) or silence
                memory.add(Entry(key=reading.key, camera=video.name, made_s=0, **lesson._asdict()))
                matches = memory.recall(reading.key, video.name, 0, context.centre)
            log_odds, context = context.scored(*student.log_odds(reading, memories_in(matches)))
            played[video.name].scores.append(float(1 + np.tanh(log_odds / 2)) / 2)
            context = context.after(reading.key)
    return played


def report_on(videos: Sequence[Video], played: dict[str, Played], has_teacher: bool) -> FeatureReport:
    return FeatureReport(
        auc=frame_auc(videos, played),
        anomalous_auc=frame_auc([video for video in videos if video.is_anomalous], played),
        query_rate=query_rate(played),
        teacher="UCA's sentences, an upper bound on a real VLM" if has_teacher else "none",
        scores={video.name: played[video.name].scores for video in videos},
        queries={video.name: played[video.name].asked for video in videos},
    )


def query_rate(played: dict[str, Played]) -> float:
    return sum(len(it.asked) for it in played.values()) / sum(len(it.scores) for it in played.values())


def frame_auc(videos: Sequence[Video], played: dict[str, Played]) -> float | None:
    """Each clip counts once as normal and once as anomalous, weighted by its frames of that kind."""
    frames = np.concatenate([np.zeros((0, 2)), *(video.frames for video in videos if video.frames is not None)])
    if not frames.sum(0).all():
        return None
    scores = np.concatenate([played[video.name].scores for video in videos])
    return float(roc_auc_score(np.tile([0, 1], len(scores)), scores.repeat(2), sample_weight=frames.ravel()))


def _along(values: Sequence[float]) -> list[tuple[float, float]]:
    return [(float(clip), value) for clip, value in enumerate(values)]
