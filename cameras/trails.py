"""Follows patches of change from one picture to the next, to tell a flicker from something that stays or travels."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field

from cameras.change import Blob
from domain.boxes import Box

BRIEF_S = 1.0
BLINK_S = 0.45
MAX_SPEED = 1.5
"""Picture widths a second. A person who runs past close by is about this fast."""
MAX_GAP_S = 0.35


@dataclass
class Trail:
    sightings: list[tuple[int, Blob]] = field(default_factory=list)
    """Each with the index of its picture."""
    within_s: float = math.inf
    """The time from the last picture before it to the first one after it: the longest that it can have lasted."""

    @property
    def pixels(self) -> int:
        return sum(blob.pixels for _, blob in self.sightings)

    @property
    def travels(self) -> bool:
        """It keeps its size and holds a course over at least three pictures: a track."""
        boxes = [blob.box for _, blob in self.sightings]
        if len(boxes) < 3:
            return False
        size = sorted(min(box.width, box.height) for box in boxes)[len(boxes) // 2]
        return max(math.dist(boxes[0].centre, box.centre) for box in boxes) > max(size, 0.02)

    @property
    def is_harmless(self) -> bool:
        """A blink, or a brief glint that goes nowhere, as of an insect or a raindrop in the camera's own light."""
        glints = all(blob.brighter > 0.9 for _, blob in self.sightings)
        return not self.travels and self.within_s <= (BRIEF_S if glints else BLINK_S)


def follow(times_s: Sequence[float], blobs: Sequence[Sequence[Blob]]) -> list[Trail]:
    """The trails in these pictures' blobs, weightiest first."""
    trails: list[Trail] = []
    live: list[Trail] = []
    for index, (time_s, found) in enumerate(zip(times_s, blobs, strict=True)):
        live = [t for t in live if t.sightings[-1][0] == index - 1 or time_s - times_s[t.sightings[-1][0]] <= MAX_GAP_S]
        free = list(live)
        for blob in found:
            near = [t for t in free if _may_follow(t.sightings[-1][1], blob, time_s - times_s[t.sightings[-1][0]])]
            if near:
                trail = min(near, key=lambda t: _distance(t.sightings[-1][1].box, blob.box))
                free = [other for other in free if other is not trail]
            else:
                trail = Trail()
                trails.append(trail)
                live.append(trail)
            trail.sightings.append((index, blob))
    for trail in trails:
        before, after = trail.sightings[0][0] - 1, trail.sightings[-1][0] + 1
        if before >= 0 and after < len(times_s):
            trail.within_s = times_s[after] - times_s[before]
    return sorted(trails, key=lambda trail: -trail.pixels)


def _may_follow(earlier: Blob, later: Blob, elapsed_s: float) -> bool:
    if earlier.box.shared_area(later.box):
        return True
    is_alike = max(earlier.pixels, later.pixels) <= 4 * min(earlier.pixels, later.pixels)
    return is_alike and _distance(earlier.box, later.box) <= MAX_SPEED * elapsed_s


def _distance(one: Box, other: Box) -> float:
    return math.dist(one.centre, other.centre)
