"""Where the detector looks, in order: it is small, and misses in a whole picture what it finds in a crop."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from cameras.trails import Trail
from cascade.gate import Sight
from domain.boxes import WHOLE, Box

MIN_CROP_PX = 112
MAX_TRAILS = 4
PICTURES_A_TRAIL = 5


class Place(NamedTuple):
    look: int
    """Which of the pictures."""
    crop: Box = WHOLE
    side: int = 320


def places_for_alarm(sight: Sight, moments_s: Sequence[float]) -> Iterator[Place]:
    """The whole picture at each moment that the alarm names, whatever the gate saw, and then the change."""
    indices = range(len(sight.looks))
    nearest = [min(indices, key=lambda index: abs(sight.looks[index].picture.time_s - at_s)) for at_s in moments_s]
    yield from (Place(index) for index in nearest)
    yield from (Place(index, side=640) for index in nearest)
    yield from places_of_change(sight)
    if sight.trails or any(look.change is None or look.flaw for look in sight.looks):
        yield from (Place(index, side=640) for index in _spread(indices, 4))


def places_of_change(sight: Sight) -> Iterator[Place]:
    """Crops around each unexplained change, in pictures spread over its life."""
    trails = sight.trails[:MAX_TRAILS]
    # Two looks at each come first, because two sightings are what it takes to name a thing.
    for turns in (slice(0, 2), slice(2, None)):
        for trail in trails:
            yield from _crops(sight, trail)[turns]


def _crops(sight: Sight, trail: Trail) -> list[Place]:
    largest = trail.peak.blob.pixels
    in_view = [(index, blob) for index, _, blob in trail.sightings if blob.pixels >= largest / 4]
    chosen = _spread(range(len(in_view)), PICTURES_A_TRAIL)
    return [
        Place(index, around(blob.box, sight.looks[index].picture.size)) for index, blob in (in_view[i] for i in chosen)
    ]


def around(box: Box, size: tuple[int, int], room: float = 2.2, min_px: float = MIN_CROP_PX, most: float = 0.6) -> Box:
    """A square with room around the box, moved inside the picture; the whole picture if it would be most of it."""
    width, height = size
    side = max(room * max(box.width * width, box.height * height), min_px)
    across, down = min(side / width, 1), min(side / height, 1)
    if across * down > most:
        return WHOLE
    left = min(max(box.centre[0] - across / 2, 0), 1 - across)
    top = min(max(box.centre[1] - down / 2, 0), 1 - down)
    return Box(left, top, left + across, top + down)


def _spread(indices: range, count: int) -> list[int]:
    """Up to `count` of them: the middle, then the quarters, then the ends."""
    return list(dict.fromkeys(indices[round(at * (len(indices) - 1))] for at in (0.5, 0.75, 0.25, 1, 0)))[:count]
