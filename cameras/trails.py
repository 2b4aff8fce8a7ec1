"""Follows patches of change from one picture to the next, to tell a flicker from something that stays or travels."""

import itertools
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from cameras.change import Blob

BRIEF_S = 1.0
BLINK_S = 0.45
MAX_SPEED = 1.5
"""Picture widths a second. A person who runs past close by is about this fast."""
MAX_LENGTHS_A_SECOND = 7.0
"""Of a thing's own long side. A sprinter does under six, and a raindrop or a moth by the lens far more."""
MAX_GAP_S = 0.35
FIRM_S = 0.65
MAX_SPECK_AREA = 0.01
MAX_BLINK_AREA = 0.1


class Sighting(NamedTuple):
    look: int
    time_s: float
    blob: Blob


@dataclass(frozen=True)
class Trail:
    sightings: list[Sighting]
    within_s: float
    """The time from the last picture before it to the first one after it: the longest that it can have lasted."""

    @property
    def pixels(self) -> int:
        return sum(seen.blob.pixels for seen in self.sightings)

    @property
    def peak(self) -> Sighting:
        return max(self.sightings, key=lambda seen: seen.blob.pixels)

    @property
    def is_speck(self) -> bool:
        return _are_specks(self.sightings)

    @property
    def firm_steps(self) -> int:
        return sum(_firmness(self.sightings))

    @property
    def travels(self) -> bool:
        """It keeps its size and holds a course over at least three pictures: a track."""
        boxes = [seen.blob.box for seen in self.sightings]
        if len(boxes) < 3:
            return False
        size = sorted(min(box.width, box.height) for box in boxes)[len(boxes) // 2]
        return max(math.dist(boxes[0].centre, box.centre) for box in boxes) > max(size, 0.02)

    @property
    def is_harmless(self) -> bool:
        """A blink; or a brief glint that goes nowhere or outruns any person, as do insects in the camera's light."""
        if not all(seen.blob.glints for seen in self.sightings):
            return self.within_s <= BLINK_S and self.peak.blob.box.area <= MAX_BLINK_AREA and not self.travels
        darts = [_darts(*step) for step in itertools.pairwise(self.sightings)]
        return self.within_s <= BRIEF_S and (not self.travels or sum(darts) > len(darts) / 2)


def follow(times_s: Sequence[float], blobs: Sequence[Sequence[Blob]]) -> list[Trail]:
    """The trails in these pictures' blobs, weightiest first."""
    chains: list[list[Sighting]] = []
    live: list[list[Sighting]] = []
    for look, (time_s, found) in enumerate(zip(times_s, blobs, strict=True)):
        live = [chain for chain in live if chain[-1].look == look - 1 or time_s - chain[-1].time_s <= MAX_GAP_S]
        new = [Sighting(look, time_s, blob) for blob in found]
        pairs = [(chain, seen) for chain in live for seen in new if _may_follow(chain[-1], seen)]
        for chain, seen in sorted(pairs, key=lambda pair: _unlikeness(pair[0][-1], pair[1])):
            if chain[-1].look < look and seen in new:
                chain.append(seen)
                new.remove(seen)
        chains += (begun := [[seen] for seen in new])
        live += begun
    trails = [Trail(run, _within_s(run, times_s)) for chain in chains for run in _runs(chain)]
    return sorted(trails, key=lambda trail: -trail.pixels)


def unexplained(trails: Sequence[Trail], times_s: Sequence[float]) -> list[Trail]:
    """Among a shower of glints some line up by chance, so there a speck must hold its course for a while to count."""
    step_s = (times_s[-1] - times_s[0]) / max(len(times_s) - 1, 1)
    is_shower = 0 < step_s <= MAX_GAP_S and sum(it.is_speck and it.is_harmless for it in trails) >= len(times_s) / 2
    return [
        trail
        for trail in trails
        if not trail.is_harmless and not (is_shower and trail.is_speck and trail.firm_steps * step_s < FIRM_S)
    ]


def _runs(chain: list[Sighting]) -> Iterator[list[Sighting]]:
    """In rain there is always another glint within reach. One that darts there, on no steady course, is a new one."""
    start = 0
    for index, (step, is_firm) in enumerate(zip(itertools.pairwise(chain), _firmness(chain), strict=True)):
        if _darts(*step) and not is_firm and any(seen.blob.glints for seen in step):
            yield chain[start : index + 1]
            start = index + 1
    yield chain[start:]


def _firmness(chain: list[Sighting]) -> Iterator[bool]:
    """For each step, whether it overlaps itself, or keeps the pace and course of a step beside it."""
    steps = list(itertools.pairwise(chain))
    speeds = [(_place(later) - _place(earlier)) / (later.time_s - earlier.time_s or 1) for earlier, later in steps]
    for index, ((earlier, later), speed) in enumerate(zip(steps, speeds, strict=True)):
        beside = speeds[max(index - 1, 0) : index] + speeds[index + 1 : index + 2]
        is_steady = any(abs(speed - other) <= 0.3 * abs(speed) for other in beside)
        yield is_steady or bool(earlier.blob.box.shared_area(later.blob.box))


def _within_s(run: list[Sighting], times_s: Sequence[float]) -> float:
    before, after = run[0].look - 1, run[-1].look + 1
    within_s = times_s[min(after, len(times_s) - 1)] - times_s[max(before, 0)]
    if before >= 0 and after < len(times_s):
        return within_s
    # The video's edge cuts it off. A speck that shows there for an instant is given the benefit of that doubt.
    return within_s if _are_specks(run) and within_s <= MAX_GAP_S < times_s[-1] - times_s[0] else math.inf


def _are_specks(sightings: list[Sighting]) -> bool:
    return all(seen.blob.glints and seen.blob.box.area <= MAX_SPECK_AREA for seen in sightings)


def _unlikeness(earlier: Sighting, later: Sighting) -> tuple[float, float]:
    return -earlier.blob.box.iou(later.blob.box), abs(_place(later) - _place(earlier))


def _may_follow(earlier: Sighting, later: Sighting) -> bool:
    if earlier.blob.box.shared_area(later.blob.box):
        return True
    smaller, larger = sorted((earlier.blob.pixels, later.blob.pixels))
    return larger <= 4 * smaller and abs(_place(later) - _place(earlier)) <= MAX_SPEED * (later.time_s - earlier.time_s)


def _darts(earlier: Sighting, later: Sighting) -> bool:
    one, other = earlier.blob.box, later.blob.box
    reach = MAX_LENGTHS_A_SECOND * max(one.width, one.height, other.width, other.height)
    is_far = abs(_place(later) - _place(earlier)) > reach * min(later.time_s - earlier.time_s, 0.15)
    return is_far and not one.shared_area(other)


def _place(seen: Sighting) -> complex:
    return complex(*seen.blob.box.centre)
