"""The cascade that the settings ask for, behind one face for the live system, scans and evaluations."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from cameras.picture import Picture
from cascade import verifying, watching
from cascade.conclusion import Result
from cascade.detection import DetectionStage
from cascade.paper import PaperFast, autoencoder_for, load_paper_semantic
from cascade.reconstruction import FittedFor
from cascade.semantic import StageThree, Wrap, load_semantic, unwrapped
from cascade.state import CameraState
from configs.settings import Settings
from domain.rules import Rules
from domain.video import Span
from models.detector import load_detector


class Fast(Protocol):
    """The gate, and Stages I and II."""

    detection: DetectionStage

    def verify(
        self,
        pictures: Sequence[Picture],
        spans: Sequence[Span],
        state: CameraState,
        fitted_for: FittedFor,
        rules: Rules,
    ) -> Result: ...

    def watch(
        self, pictures: Sequence[Picture], state: CameraState, fitted_for: FittedFor, rules: Rules
    ) -> tuple[Result, CameraState]: ...


@dataclass
class DefaultFast:
    detection: DetectionStage

    def verify(
        self,
        pictures: Sequence[Picture],
        spans: Sequence[Span],
        state: CameraState,
        fitted_for: FittedFor,
        rules: Rules,
    ) -> Result:
        return verifying.verify(self.detection, pictures, spans, state, fitted_for, rules)

    def watch(
        self, pictures: Sequence[Picture], state: CameraState, fitted_for: FittedFor, rules: Rules
    ) -> tuple[Result, CameraState]:
        return watching.watch(self.detection, pictures, state, fitted_for, rules)


@dataclass(frozen=True)
class Stages:
    fast: Fast
    semantic: StageThree | None

    @classmethod
    def load(cls, settings: Settings, wrap: Wrap = unwrapped) -> Stages:
        return cls(load_fast(settings, wrap), load_stage_three(settings, wrap) if settings.semantic.enabled else None)


def load_fast(settings: Settings, wrap: Wrap = unwrapped) -> Fast:
    weights = autoencoder_for(settings) if settings.paper.enabled else None
    detection = DetectionStage(wrap(load_detector(settings.models)), settings.detection, settings.models.classes)
    return PaperFast(detection, weights, settings.paper) if weights else DefaultFast(detection)


def load_stage_three(settings: Settings, wrap: Wrap = unwrapped) -> StageThree:
    return (load_paper_semantic if settings.paper.enabled else load_semantic)(settings, wrap)
