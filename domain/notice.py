"""A notification, as it waits in the outbox."""

import uuid

from pydantic import Field

from domain.incident import Incident
from domain.value import Message


class Notice(Message):
    id: str = Field(default_factory=lambda: f"msg_{uuid.uuid4().hex}")
    """The same at every attempt."""
    route: str
    why: str
    """`new`, `reminder`, `recovered`, or what has got worse."""
    incident: Incident
    also: tuple[Incident, ...] = ()
    """The latest of those that a cooldown or a snooze held back with it."""
    count: int = 1
    due_s: float = 0.0
    attempts: int = 0
