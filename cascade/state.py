"""All that the cascade remembers about one camera. Stages take it as a value and return the next."""

from pydantic import ConfigDict, SkipValidation

from cameras.background import Background
from domain.boxes import Box, Image
from domain.value import Message, Value


class Moment(Value):
    model_config = ConfigDict(arbitrary_types_allowed=True)

    grey: SkipValidation[Image]
    time_s: float


class CameraState(Message):
    background: Background = Background()
    view: Moment | None = None
    """What the camera should be looking at. No background forms from a picture that has lost it."""
    still_since: Moment | None = None
    """The first picture of the stillness that lasts until now, while a new background is called for."""
    people: tuple[Box, ...] = ()
    """Where anybody was last seen, however faintly."""
    people_seen_s: float = 0.0
    vehicles: tuple[Box, ...] = ()

    @property
    def is_settling(self) -> bool:
        """A background is on its way, and needs another look soon."""
        return self.still_since is not None
