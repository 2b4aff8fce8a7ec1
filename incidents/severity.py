"""How much an incident matters."""

import re

from configs.settings import SeveritySettings
from domain import labels
from domain.alarm import Alarm
from domain.assessment import Assessment
from domain.incident import Priority
from domain.verdict import Status

_LIFE_AT_RISK = re.compile(r"panic|duress|hold.?up|fire|smoke|medical")


def severity(visual: float | None, contextual: float | None, weights: SeveritySettings) -> float:
    """The paper's S: the weighted mean of the confidences present, so that one sure source can reach high priority."""
    present = [(w, value) for w, value in ((weights.visual, visual), (weights.contextual, contextual)) if value]
    return sum(w * value for w, value in present) / sum(w for w, _ in present) if present else 0.0


def priority(assessment: Assessment, status: Status, alarm: Alarm | None, weights: SeveritySettings) -> Priority:
    """It follows the alarm's type and the label. Severity can only raise it."""
    if alarm and _LIFE_AT_RISK.search(alarm.type):
        return Priority.HIGH
    if status is Status.UNVERIFIED:
        return Priority.NORMAL if alarm else Priority.LOW
    if status is Status.DISMISSED or assessment.label == labels.ANIMAL:
        return Priority.LOW
    is_severe = severity(assessment.visual, assessment.contextual, weights) >= weights.high
    return Priority.HIGH if is_severe else Priority.NORMAL
