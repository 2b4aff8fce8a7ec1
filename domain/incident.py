"""Something that happened on a camera, as it is stored and shown."""

from datetime import datetime
from enum import StrEnum

from domain.alarm import MOTION
from domain.assessment import ReconstructionError, Step
from domain.labels import SYSTEM, UNKNOWN, Category, in_words
from domain.value import Message
from domain.verdict import Status


class Priority(StrEnum):
    LOW = "low"
    NORMAL = "normal"
    HIGH = "high"

    @property
    def rank(self) -> int:
        return list(Priority).index(self)


class Incident(Message):
    id: str
    camera: str
    category: Category
    label: str
    status: Status
    severity: float
    priority: Priority
    started_at: datetime
    ended_at: datetime | None = None
    last_seen_at: datetime
    description: str
    alarm_ids: tuple[str, ...] = ()
    alarm_types: tuple[str, ...] = ()
    last_alarm_at: datetime | None = None
    notes: tuple[str, ...] = ()
    """What the senders of its first alarms wrote."""
    people: int = 0
    """The most that were seen at once."""
    cameras: tuple[str, ...] = ()
    """All that it involves, `camera` among them."""
    labels: tuple[str, ...] = ()
    """All that was found in it, `label` among them."""
    faulty: tuple[str, ...] = ()
    """The cameras of a fault that have not recovered yet."""
    linked: tuple[str, ...] = ()
    """The ids of the faults that blinded its camera, or a neighbour, at the time."""
    trace: tuple[Step, ...] = ()
    reconstruction_error: ReconstructionError | None = None
    snapshot: str | None = None
    clip: str | None = None
    clips: tuple[str, ...] = ()
    """Every clip that was kept for it, `clip` among them: one for each alarm."""
    acknowledged_at: datetime | None = None
    mark: str | None = None
    """An operator's: `real`, `false`, or the label that it should have had."""

    @property
    def can_alert(self) -> bool:
        """A dismissal wakes nobody, and nor does a change that only the watch saw and that nothing explains."""
        return self.status is Status.CONFIRMED or (self.status is Status.UNVERIFIED and bool(self.alarm_ids))

    @property
    def is_waiting(self) -> bool:
        return self.can_alert and self.priority is not Priority.LOW and not self.acknowledged_at

    @property
    def headline(self) -> str:
        kinds = [in_words(kind) for kind in self.alarm_types if kind != MOTION]
        what = in_words(self.label)
        if self.label == UNKNOWN:
            what = f"{self.status} alarm" if self.alarm_ids else "unexplained change"
        what = f"{kinds[-1]} alarm, {what.removesuffix(' alarm')}" if kinds else what
        return what.capitalize() + ("" if self.camera == SYSTEM else f" at {self.camera}")

    @property
    def files(self) -> list[str]:
        return list(dict.fromkeys(filter(None, (self.snapshot, self.clip, *self.clips))))
