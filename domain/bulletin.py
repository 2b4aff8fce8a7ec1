"""What the holder of a camera's connection tells the monitor about it."""

from domain.value import Message, Value
from domain.video import ClipRef


class Facts(Value):
    codec: str
    width: int
    height: int
    rate_hz: float

    def __str__(self) -> str:
        return f"{self.codec} at {self.width}x{self.height}, {self.rate_hz:.3g} pictures a second"


class Bulletin(Message):
    offline_because: str | None = None
    facts: Facts | None = None
    picture: ClipRef | None = None
    """The same from one bulletin to the next, for as long as the camera shows the same."""
    looked_s: float = 0.0
    stirred_s: float = 0.0
    """When a look last differed from the one before."""
    frozen_since_s: float | None = None
