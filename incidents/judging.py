"""From what the cascade saw to what it means for the person who is asleep."""

import uuid
from datetime import UTC, datetime

from configs.settings import Settings
from domain import labels
from domain.alarm import MOTION, Alarm
from domain.assessment import Assessment, Outcome
from domain.incident import Incident
from domain.task import Finding
from domain.verdict import Status
from incidents.severity import priority, severity

MAX_NOTE = 500
_STATUS = {Outcome.FOUND: Status.CONFIRMED, Outcome.NORMAL: Status.DISMISSED, Outcome.CANT_TELL: Status.UNVERIFIED}


def incident_of(finding: Finding, settings: Settings, is_armed: bool = True) -> Incident:
    """The incident that this finding would be on its own."""
    alarm = finding.alarm
    seen = _as_answer_to(alarm, finding.assessment, settings) if alarm else finding.assessment
    status = _STATUS[seen.outcome]
    start_s, end_s = (alarm.arrived_s, alarm.arrived_s) if alarm else finding.span
    last_seen_at = datetime.fromtimestamp(end_s, UTC)
    people = [it for it in seen.detections if it.name == "person" and it.confidence >= settings.detection.sure]
    return Incident(
        id=uuid.uuid4().hex,
        camera=finding.camera,
        category=seen.category,
        label=seen.label,
        status=status,
        severity=round(severity(seen.visual, seen.contextual, settings.severity), 3),
        priority=priority(finding.but(assessment=seen), status, is_armed, settings),
        started_at=datetime.fromtimestamp(start_s, UTC),
        last_seen_at=last_seen_at,
        ended_at=last_seen_at if status is Status.DISMISSED else None,
        description=f"{seen.reason} {seen.caption}".strip(),
        alarm_ids=(alarm.id,) if alarm else (),
        alarm_types=(alarm.type,) if alarm else (),
        last_alarm_at=last_seen_at if alarm else None,
        notes=(alarm.note[:MAX_NOTE],) if alarm and alarm.note else (),
        people=max(len(people), seen.label == labels.PERSON),
        cameras=(finding.camera,),
        labels=(seen.label,),
        faulty=(finding.camera,) if seen.category is labels.Category.FAULT and not alarm else (),
        trace=seen.trace,
        reconstruction_error=seen.reconstruction_error,
    )


def _as_answer_to(alarm: Alarm, seen: Assessment, settings: Settings) -> Assessment:
    """An empty picture, or an animal in it, puts an alarm to rest only if the camera can speak for that alarm."""
    if seen.outcome is not Outcome.NORMAL and seen.label != labels.ANIMAL:
        return seen
    camera = settings.cameras.get(alarm.camera)
    if alarm.type != MOTION and not (camera and alarm.type in camera.sensors_in_view):
        doubt = f"Video can't rule out an alarm of type {alarm.type}."
    elif alarm.time_s is None:
        doubt = "The alarm's time could not be read, so this may be the wrong moment."
    else:
        return seen
    return seen.but(outcome=Outcome.CANT_TELL, label=labels.UNKNOWN, visual=None, reason=f"{seen.reason} {doubt}")
