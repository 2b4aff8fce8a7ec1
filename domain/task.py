"""Work for a worker, and what comes of it."""

import uuid
from enum import StrEnum
from typing import Literal

from pydantic import Field

from domain.alarm import Alarm
from domain.assessment import Assessment
from domain.rules import Rules
from domain.scene import Cues
from domain.value import Message
from domain.video import ClipRef, Span


class TaskKind(StrEnum):
    GLANCE = "glance"
    """An alarm's newest picture, which can only confirm."""
    ALARM = "alarm"
    """An alarm's whole clip."""
    WATCH = "watch"
    HEALTH = "health"
    """A picture that the monitor takes for a fault."""
    SEMANTIC = "semantic"
    """Stage III, for what the fast stages made of one of the others."""


class Finding(Message):
    kind: Literal["finding"] = "finding"
    camera: str
    alarm: Alarm | None = None
    repeats: tuple[Alarm, ...] = ()
    """Others that share its analysis."""
    span: Span
    assessment: Assessment
    is_final: bool = True
    """False while a later stage may still decide."""
    snapshot: ClipRef | None = None
    evidence: ClipRef | None = None

    @classmethod
    def about(cls, alarm: Alarm, assessment: Assessment) -> Finding:
        """With no video behind it."""
        return cls(camera=alarm.camera, alarm=alarm, span=Span(alarm.arrived_s, alarm.arrived_s), assessment=assessment)


class Task(Message):
    id: str = Field(default_factory=lambda: uuid.uuid4().hex)
    kind: TaskKind
    camera: str
    alarm: Alarm | None = None
    repeats: tuple[Alarm, ...] = ()
    video: tuple[ClipRef, ...]
    evidence: ClipRef | None = None
    """A watch's video with what led up to it, should it be worth keeping."""
    rules: Rules = Rules()
    so_far: Finding | None = None
    cues: Cues | None = None
    is_review: bool = False
    """Its alarms have their verdicts, so it can only add to their incident, and gives way to those that have none."""

    @property
    def alarms(self) -> tuple[Alarm, ...]:
        return (self.alarm, *self.repeats) if self.alarm else ()

    def finding(self, assessment: Assessment, snapshot: ClipRef | None = None, is_final: bool = True) -> Finding:
        span = Span(self.video[0].span.start_s, self.video[-1].span.end_s)
        return Finding(
            camera=self.camera,
            alarm=self.alarm,
            repeats=self.repeats,
            span=span,
            assessment=assessment,
            snapshot=snapshot,
            evidence=self.evidence,
            is_final=is_final,
        )


class Recording(Message):
    """An alarm's video, for the coordinator to keep, whether or not a worker ever sees it."""

    kind: Literal["recording"] = "recording"
    alarm: Alarm
    repeats: tuple[Alarm, ...] = ()
    video: tuple[ClipRef, ...]
    snapshot: ClipRef | None = None
