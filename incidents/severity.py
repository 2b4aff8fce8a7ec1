"""How much an incident matters."""

import re
from collections.abc import Iterable

from configs.settings import Settings, SeveritySettings
from domain import labels
from domain.incident import Priority
from domain.task import Finding
from domain.verdict import Status

_LIFE_AT_RISK = re.compile(r"panic|duress|hold.?up|fire|smoke|medical")


def is_life_at_risk(alarm_types: Iterable[str]) -> bool:
    return any(map(_LIFE_AT_RISK.search, alarm_types))


def severity(visual: float | None, contextual: float | None, weights: SeveritySettings) -> float:
    """The paper's S: the weighted mean of the confidences present, so that one sure source can reach high priority."""
    present = [(w, value) for w, value in ((weights.visual, visual), (weights.contextual, contextual)) if value]
    return sum(w * value for w, value in present) / sum(w for w, _ in present) if present else 0.0


def priority(finding: Finding, status: Status, is_armed: bool, settings: Settings) -> Priority:
    """It follows the alarm's type, the label and arming. Severity can only raise that of what alerts anyway."""
    alarm, assessment, weights = finding.alarm, finding.assessment, settings.severity
    if alarm and is_life_at_risk([alarm.type]):
        return Priority.HIGH
    if status is Status.DISMISSED or (assessment.category is labels.Category.ACTIVITY and not is_armed):
        return Priority.LOW
    if status is Status.UNVERIFIED:
        return Priority.NORMAL if alarm else Priority.LOW
    if not _matters(finding, settings):
        return Priority.LOW
    is_severe = severity(assessment.visual, assessment.contextual, weights) >= weights.high
    return Priority.HIGH if is_severe else Priority.NORMAL


def _matters(finding: Finding, settings: Settings) -> bool:
    camera, seen = settings.cameras.get(finding.camera), finding.assessment
    wanted = (labels.PERSON, labels.VEHICLE) if camera is None or camera.labels is None else camera.labels
    if seen.category is not labels.Category.ACTIVITY or seen.label in wanted:
        return True
    # A car that does not matter must not hide the faint figure beside it.
    return labels.PERSON in wanted and any(found.name == "person" for found in seen.detections)
