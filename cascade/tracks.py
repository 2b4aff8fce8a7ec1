"""People and vehicles from one stretch of video to the next, as plain records matched by overlap."""

import math
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from domain import labels
from domain.boxes import Box
from domain.value import Value

PERSON_GAP_S = 12.0
"""The detector loses a hard subject for seconds at a time, so its silence counts only this long after a sighting."""
PARKED_GAP_S = 24 * 3600.0
"""A parked car is scenery, and is seen again only when something else stirs."""
ARRIVED_S = 10.0
"""A vehicle has just arrived for this long, and is parked from then on."""
SAME_PLACE_IOU = 0.8
MAX_TRACKS = 60


class Track(Value):
    label: str
    box: Box
    since_s: float
    """A person's: when they came. A vehicle's: when it stopped in this place."""
    seen_s: float
    is_named: bool = False
    """The detector was once sure enough of it to say so."""


class Sighting(NamedTuple):
    label: str
    box: Box
    time_s: float
    is_named: bool = False


Tracks = tuple[Track, ...]


def people_in(tracks: Tracks, now_s: float) -> list[Track]:
    return [track for track in tracks if track.label == labels.PERSON and abs(now_s - track.seen_s) <= PERSON_GAP_S]


def is_parked(tracks: Tracks, box: Box, now_s: float) -> bool:
    return any(
        track.label == labels.VEHICLE and now_s - track.since_s >= ARRIVED_S and track.box.iou(box) >= SAME_PLACE_IOU
        for track in tracks
    )


def are_in_doubt(tracks: Tracks, now_s: float) -> bool:
    """Whether there is somebody to keep in sight, or a vehicle that may be about to stay."""
    return any(abs(now_s - track.seen_s) <= _memory_s(track) < PARKED_GAP_S for track in tracks)


def followed(tracks: Tracks, sightings: Iterable[Sighting]) -> Tracks:
    kept = list(tracks)
    for label, box, time_s, is_named in sorted(sightings, key=lambda sighting: sighting.time_s):
        kept = [track for track in kept if abs(time_s - track.seen_s) <= _memory_s(track)]
        if label == labels.PERSON:
            known = _nearest_person(kept, box)
        elif label == labels.VEHICLE:
            known = next((it for it in kept if it.label == label and it.box.iou(box) >= SAME_PLACE_IOU), None)
        else:
            continue
        if known:
            kept.remove(known)
        # A vehicle keeps the box in which it stopped, or one that creeps would pass for parked.
        place = known.box if known and label == labels.VEHICLE else box
        since_s, was_named = (known.since_s, known.is_named) if known else (time_s, False)
        kept.append(Track(label=label, box=place, since_s=since_s, seen_s=time_s, is_named=is_named or was_named))
    return tuple(kept[-MAX_TRACKS:])


def _memory_s(track: Track) -> float:
    """On a road, other cars soon pass through the place where one was seen. They are not the same one, parked."""
    has_stayed = track.label == labels.VEHICLE and track.seen_s - track.since_s >= ARRIVED_S / 2
    return PARKED_GAP_S if has_stayed else PERSON_GAP_S if track.label == labels.PERSON else ARRIVED_S * 0.8


def _nearest_person(tracks: Sequence[Track], box: Box) -> Track | None:
    near = [it for it in tracks if it.label == labels.PERSON and it.box.grown(0.5).shared_area(box)]
    return min(near, key=lambda track: math.dist(track.box.centre, box.centre), default=None)
