"""Stage 0: did anything change, and where?"""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from cameras.background import Background
from cameras.change import Blob, Change, compare
from cameras.health import flaw
from cameras.picture import Picture
from cameras.trails import Trail, follow, unexplained
from domain.assessment import Outcome, Stage, Step
from domain.boxes import Box
from domain.rules import Area
from domain.video import Span

MAX_UNSEEN_S = 1.2
"""A longer gap between two good pictures could hide somebody crossing the view."""
MAX_FLASH_S = 0.55
"""From the last good picture before a flash to the first one after it."""
SWAMPED_SHARE = 0.3


@dataclass(frozen=True)
class Look:
    picture: Picture
    flaw: str | None
    change: Change | None
    """Against the background, if there is one."""
    motion: Change | None
    """Against the picture before, if there is one and anything may have moved."""

    @property
    def is_swamped(self) -> bool:
        return self.change is not None and self.change.share >= SWAMPED_SHARE

    @property
    def is_clear(self) -> bool:
        return not (self.flaw or self.is_swamped)

    @property
    def blobs(self) -> tuple[Blob, ...]:
        """Where to look: at what is new, or else at what moves. A change of the whole picture points nowhere."""
        if self.change and not (self.is_swamped and self.motion):
            return self.change.blobs
        return self.motion.blobs if self.motion else ()

    def is_active_in(self, box: Box, share: float) -> bool:
        """Whether this share of the box has moved or is new."""
        changes = [self.motion, None if self.is_swamped else self.change]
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
        times_s = [look.picture.time_s for look in self.looks]
        fringe = {index + step for index, look in enumerate(self.looks) if look.flaw for step in (-1, 1)}
        trails = unexplained(follow(times_s, blobs), times_s)
        return [it for it in trails if all_blinded or not {seen.look for seen in it.sightings} <= fringe]

    def is_restless(self, box: Box) -> bool:
        """Leaves, water and rain keep moving. What has come and stays still is never harmless."""
        motions = [look.motion.mask for look in self.looks if look.motion]
        return sum(bool(mask[box.slices(mask.shape)].any()) for mask in motions) > len(motions) / 2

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
        for start, end in _runs([not look.is_clear for look in self.looks]):
            if not self._is_a_flash(start, end):
                wrong = next((look.flaw for look in self.looks[start:end] if look.flaw), "unlike its empty view")
                return f"The picture is {wrong}, and could hide a person."
        return None

    def _is_a_flash(self, start: int, end: int) -> bool:
        """Short and bright. What darkens the picture, however briefly, may be a body passing the lens."""
        around = [look.picture for look in self.looks[max(start - 1, 0) : end + 1]]
        clear = [look.picture.grey.mean() for look in self.looks[max(start - 1, 0) : end + 1] if look.is_clear]
        is_bright = bool(clear) and all(picture.grey.mean() >= min(clear) for picture in around)
        is_switch = is_bright and max(clear) > 1.15 * min(clear)  # a camera takes a moment to adjust to a new light
        return is_bright and around[-1].time_s - around[0].time_s <= (MAX_UNSEEN_S if is_switch else MAX_FLASH_S)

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
        zones = picture.grey[~background.ignored_in(picture.grey)] if background.area != Area() else None
        looks.append(Look(picture, flaw(picture.grey, zones), change, motion))
    return Sight(looks)


def _runs(flags: Sequence[bool]) -> list[list[int]]:
    """Where each run of true ones starts, and where it has ended."""
    return list(np.flatnonzero(np.diff([0, *flags, 0])).reshape(-1, 2).tolist())


def _longest_gap_s(span: Span, looks: Sequence[Look]) -> float:
    times_s = [span.start_s, *(look.picture.time_s for look in looks if span.holds(look.picture.time_s)), span.end_s]
    return max(later - earlier for earlier, later in itertools.pairwise(times_s))
