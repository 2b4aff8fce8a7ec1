"""The one answer that each alarm gets."""

from enum import StrEnum

from domain.assessment import Stage
from domain.value import Message


class Status(StrEnum):
    CONFIRMED = "confirmed"
    DISMISSED = "dismissed"
    UNVERIFIED = "unverified"


class Verdict(Message):
    alarm_id: str
    camera: str
    verdict: Status
    reason: str
    stage: Stage
    incident_id: str
    latency_s: float
    label: str
