"""Something that happened on a camera, as it is stored and shown."""

from datetime import datetime
from enum import StrEnum

from domain.assessment import ReconstructionError, Step
from domain.labels import Category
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
