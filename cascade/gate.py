"""Stage 0: did anything change, and where?"""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from cameras.background import Background
from cameras.change import Blob, Change, compare
from cameras.health import flaw
from cameras.picture import Picture
from cameras.trails import Trail, follow
from domain.assessment import Outcome, Stage, Step
from domain.boxes import Box
from domain.video import Span

MAX_UNSEEN_S = 1.2
"""A longer gap between two good pictures could hide somebody crossing the view."""


@dataclass(frozen=True)
class Look:
    picture: Picture
    flaw: str | None
    change: Change | None
    """Against the background, if there is one."""
    motion: Change | None
    """Against the picture before, if there is one and anything may have moved."""

    @property
    def blobs(self) -> tuple[Blob, ...]:
        """Where to look: at what is new, or else at what moves. A change of the whole picture points nowhere."""
        if self.change and (self.change.share < 0.3 or not self.motion):
            return self.change.blobs
        return self.motion.blobs if self.motion else ()

    def is_active_in(self, box: Box, share: float) -> bool:
        """Whether this share of the box has moved or is new."""
        changes = [self.motion, self.change if self.change and self.change.share < 0.3 else None]
        return any(change.mask[box.slices(change.mask.shape)].mean() >= share for change in changes if change)


@dataclass(frozen=True)
class Sight:
    """What the gate saw in a stretch of video."""

    looks: Sequence[Look]

    @cached_property
    def trails(self) -> list[Trail]:
        """The changes that have no harmless explanation."""
        # A flash that blinds a picture or two is no thing. It is a gap in the evidence, and is judged as one.
        all_blinded = all(look.flaw for look in self.looks)
        blobs = [() if look.flaw and not all_blinded else look.blobs for look in self.looks]
        found = follow([look.picture.time_s for look in self.looks], blobs)
        return [trail for trail in found if not trail.is_harmless]

    @property
    def motion(self) -> float:
        return sum(look.motion.share for look in self.looks if look.motion) / max(len(self.looks) - 1, 1)

    def doubt(self, spans: Sequence[Span]) -> str | None:
        """Why this video could not show that nothing happened in these spans, or None if it could."""
        if not (hole := self.hole(spans)) and any(look.change is None for look in self.looks):
            return "The camera's empty view is not known yet, so there is nothing to compare with."
        return hole

    def hole(self, spans: Sequence[Span]) -> str | None:
        """Why somebody could have passed unseen."""
        for span in spans:
            if _longest_gap_s(span, self.looks) > MAX_UNSEEN_S:
                return "The video does not cover the alarm's time."
            if _longest_gap_s(span, [look for look in self.looks if not look.flaw]) > MAX_UNSEEN_S:
                return f"The picture is {next(look.flaw for look in self.looks if look.flaw)}, and could hide a person."
        return None

    def step(self, doubt: str | None) -> Step:
        if doubt or self.trails:
            moves = any(trail.travels for trail in self.trails)
            reason = f"Something {'moved through' if moves else 'changed in'} the picture, and nothing explains it."
            return Step(stage=Stage.GATE, outcome=Outcome.CANT_TELL, confidence=0, reason=doubt or reason)
        if any(look.blobs for look in self.looks):
            confidence, reason = 0.8, "There was only a brief flicker that went nowhere, as of an insect or a raindrop."
        elif any(look.change and look.change.relit > 0.05 for look in self.looks):
            confidence, reason = 0.9, "Only the light changed."
        else:
            confidence, reason = 1.0, "Nothing changed in the picture."
        return Step(stage=Stage.GATE, outcome=Outcome.NORMAL, confidence=confidence, reason=reason)


def look_at(pictures: Sequence[Picture], background: Background) -> Sight:
    looks: list[Look] = []
    for picture in pictures:
        change = background.change_in(picture.grey)
        motion = None
        if looks and looks[-1].picture.grey.shape == picture.grey.shape and (change is None or change.blobs):
            motion = compare(picture.grey, looks[-1].picture.grey, background.ignored_in(picture.grey))
        looks.append(Look(picture, flaw(picture.grey), change, motion))
    return Sight(looks)


def _longest_gap_s(span: Span, looks: Sequence[Look]) -> float:
    times_s = [span.start_s, *(look.picture.time_s for look in looks if span.holds(look.picture.time_s)), span.end_s]
    return max(later - earlier for earlier, later in itertools.pairwise(times_s))
