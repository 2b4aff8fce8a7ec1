"""What the coordinator tells the other processes, and what an operator can tell it."""

import uuid
from enum import StrEnum

from pydantic import Field

from domain.rules import Area
from domain.value import Message, Value


class Override(Value):
    is_armed: bool
    until_s: float | None = None


class Decisions(Message):
    """An operator's, by camera. They override the settings."""

    arming: dict[str, Override] = {}
    accepted_s: dict[str, float] = {}
    snoozed_s: dict[str, float] = {}
    """Until when."""
    areas: dict[str, Area] = {}


class Standing(Message):
    decisions: Decisions = Decisions()
    faults: dict[str, tuple[str, ...]] = {}
    """The labels of each camera's open faults."""
    clock_offsets_s: dict[str, float] = {}
    """For each source of alarms, the time that it last stated less the time of arrival."""
    feedback: str = ""
    """Changes whenever the marks do."""
    obeyed: tuple[str, ...] = ()
    """The ids of the last commands."""


class Action(StrEnum):
    ARM = "arm"
    DISARM = "disarm"
    FOLLOW_SCHEDULE = "follow_schedule"
    ACCEPT = "accept"
    SNOOZE = "snooze"
    DRAW = "draw"
    ACKNOWLEDGE = "acknowledge"
    MARK = "mark"


class Command(Message):
    id: str = Field(default_factory=lambda: uuid.uuid4().hex)
    action: Action
    cameras: tuple[str, ...] = ()
    for_s: float | None = None
    area: Area | None = None
    """None goes back to the settings'."""
    incidents: tuple[str, ...] = ()
    mark: str | None = None
    """None undoes it."""
