"""How soon a camera on which nothing stirs is shown to a worker again."""

from enum import StrEnum


class Pace(StrEnum):
    IN_FLIGHT = "in_flight"
    """Not before its last watch task is done."""
    EAGER = "eager"
    """A background is on its way."""
    ATTENTIVE = "attentive"
    """Somebody is standing still, or a vehicle may be about to stay."""
    FOLLOWING = "following"
    """The same; and if something does stir, the newest picture is enough to keep them in sight."""
    CALM = "calm"
    """Only to keep the background up to date."""

    @property
    def every_s(self) -> float:
        return {Pace.EAGER: 0.0, Pace.CALM: 10.0}.get(self, 4.0)
