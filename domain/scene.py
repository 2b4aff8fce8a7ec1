"""What the fast stages hand to Stage III."""

from domain.boxes import Box
from domain.value import Value


class Cues(Value):
    """What the gate and the detector learned about a stretch of video."""

    camera: str = ""
    focus: Box | None = None
    """Encloses the people, vehicles and change; None when there is nothing to point at."""
    agitation: float | None = None
    """How wildly the people move, if there are any and the video can tell."""
    wildest: Box | None = None
    """Where they move most, in the last of the pictures."""
    all_upright: bool = False
    """There are people, and none of them is lying down."""
    is_watch: bool = False
    """No alarm asked, so calling it normal dismisses nothing."""
    suspects_fault: bool = False
    """The monitor doubts the picture. Only then may Stage III name a fault."""
    may_clear: bool = False
    """The picture is healthy, nothing resembled a person and the change formed no track, so naming a harmless cause
    is enough to call it normal."""


class Opinion(Value):
    """What the VLM made of a picture."""

    caption: str
    named: str | None
    """The caption's class, unless the centroids abstain."""
    log_odds: dict[str, float | None] = {}
    """Of its yes, for each class that it was asked about."""
