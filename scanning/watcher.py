"""One camera's watch, in one process and on media time: what the agents do with Redis between them."""

from collections.abc import Sequence
from dataclasses import dataclass

from cameras.picture import Picture
from cascade import reconstruction
from cascade.budget import Budget, assess_within
from cascade.detection import DetectionStage
from cascade.fast import FastStages, Result
from cascade.semantic import Semantic, load_semantic
from cascade.state import CameraState
from configs.settings import Settings
from domain.assessment import Assessment, Outcome
from domain.boxes import Image
from models.detector import load_detector

FIT_STEPS = 300
MAX_PICTURES = 120


@dataclass(frozen=True)
class Stages:
    fast: FastStages
    semantic: Semantic | None

    @classmethod
    def load(cls, settings: Settings) -> "Stages":
        semantic = load_semantic(settings.models, settings.semantic) if settings.semantic.enabled else None
        detection = DetectionStage(load_detector(settings.models), settings.detection, settings.models.classes)
        return cls(FastStages(detection), semantic)


class Watcher:
    def __init__(self, stages: Stages) -> None:
        self.state = CameraState()
        self.fitted: reconstruction.Fitted | None = None
        self._stages = stages
        self._budget = Budget()
        self._ordinary: list[Image] = []

    def watch(self, pictures: Sequence[Picture]) -> tuple[Result, Assessment]:
        """What the fast stages made of these pictures, and the cascade's last word."""
        result, self.state = self._stages.fast.watch(pictures, self.state, self.fitted)
        final = result.assessment
        if result.cues and self._stages.semantic:
            images = [picture.image for picture in result.pictures]
            final, self._budget = assess_within(
                self._budget, self._stages.semantic, images, result.cues, final, pictures[-1].time_s
            )
        if self.fitted is None:
            self._learn(pictures if result.is_ordinary and final.outcome is not Outcome.FOUND else (), result)
        return result, final

    def _learn(self, ordinary: Sequence[Picture], result: Result) -> None:
        self._ordinary = [*self._ordinary, *map(reconstruction.thumbnail, ordinary)][-MAX_PICTURES:]
        # Fitting takes seconds, so it waits until something has come as far as Stage II.
        if result.cues and len(self._ordinary) >= reconstruction.MIN_PICTURES:
            self.fitted, self._ordinary = reconstruction.fit(self._ordinary, FIT_STEPS), []
