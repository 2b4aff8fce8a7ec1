"""An alarm, and all that has come of it so far."""

from domain.alarm import Alarm
from domain.assessment import Assessment
from domain.value import Message
from domain.verdict import Verdict


class Case(Message):
    alarm: Alarm
    so_far: Assessment | None = None
    """The last word of the fast stages, while Stage III is awaited."""
    snapshot: str | None = None
    clip: str | None = None
    verdict: Verdict | None = None
