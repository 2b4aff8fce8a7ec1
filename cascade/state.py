"""All that the cascade remembers about one camera. Stages take it as a value and return the next."""

from pydantic import ConfigDict, SkipValidation

from cameras.background import Background
from cameras.view import View
from cascade.tracks import Tracks, are_in_doubt
from domain.boxes import Box, Image
from domain.pace import Pace
from domain.rules import Rules
from domain.value import Message, Value


class Moment(Value):
    model_config = ConfigDict(arbitrary_types_allowed=True)

    grey: SkipValidation[Image]
    time_s: float


class CameraState(Message):
    background: Background = Background()
    view: View = View()
    """No background forms from a picture that has lost it."""
    accepted_s: float = 0.0
    candidates: tuple[Moment, ...] = ()
    """The last few looks, while a new background is called for."""
    restless_looks: int = 0
    """How many in a row have shown nobody, and yet were not still."""
    tracks: Tracks = ()
    examined: tuple[Box, ...] = ()
    """The change that the detector was last shown, if it is still there."""
    examined_s: float = 0.0

    @property
    def pace(self) -> Pace:
        if self.candidates:
            return Pace.EAGER
        return Pace.ATTENTIVE if self.examined and are_in_doubt(self.tracks, self.examined_s) else Pace.CALM

    def under(self, rules: Rules) -> CameraState:
        """Without what a new view, or new zones, have made void."""
        if rules.accepted_s > self.accepted_s:
            return CameraState(background=Background(area=rules.area), accepted_s=rules.accepted_s)
        return self if rules.area == self.background.area else self.but(background=Background(area=rules.area))
