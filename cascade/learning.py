"""Forms and keeps a camera's background, from the pictures that go by."""

from collections.abc import Sequence

import numpy as np

from cameras.background import PARK_S, STILL_S
from cameras.change import compare
from cascade.detection import DetectionStage
from cascade.gate import Look
from cascade.search import around
from cascade.state import CameraState, Moment
from cascade.tracks import Sighting, followed, people_in
from domain import labels
from domain.boxes import WHOLE, Image

CANDIDATES = 3
"""Looks, spread over `STILL_S` or more. Their median has no insect or raindrop in it."""
MAX_SPECKS_SHARE = 0.01
PATIENT_LOOKS = 60
MAX_RESTLESS_SHARE = 0.1
"""Trees in the wind never hold still. After a minute with nobody seen, the median will have to do."""


def learn(state: CameraState, looks: Sequence[Look], detection: DetectionStage) -> CameraState:
    last_s = None
    for look in looks:
        if last_s is None or look.picture.time_s - last_s >= 0.9 * STILL_S / (CANDIDATES - 1):
            state, last_s = _learn_from(state, look, detection), look.picture.time_s
    return state


def _learn_from(state: CameraState, look: Look, detection: DetectionStage) -> CameraState:
    grey, time_s = look.picture.grey, look.picture.time_s
    background = state.background
    is_calm = look.change is not None and not look.change.blobs
    if is_calm and not background.is_due(time_s):
        return state.but(candidates=())
    symptom, view = state.view.examined(grey, time_s)
    state = state.but(view=view)
    if look.flaw or symptom or not view.references:
        return state.but(candidates=())
    people = [track.box for track in people_in(state.tracks, time_s)]
    if look.change and (is_calm or not (look.change.relit > 0.3 and background.is_relit(grey))):
        # Only one that has just parked: whatever appears beside it later is something else.
        arrived = [it for it in state.tracks if it.since_s < it.seen_s and time_s - it.since_s <= 1.5 * PARK_S]
        vehicles = [it.box for it in arrived if it.label == labels.VEHICLE]
        return state.but(background=background.blended(grey, time_s, people, vehicles), candidates=())

    earlier = [it for it in state.candidates if it.grey.shape == grey.shape and it.time_s < time_s]
    if earlier and time_s - earlier[-1].time_s < 0.7 * STILL_S / (CANDIDATES - 1):
        return state
    state = state.but(candidates=(*earlier[1 - CANDIDATES :], Moment(grey=grey, time_s=time_s)))
    state = state.but(restless_looks=0 if people or background.fits(grey) else state.restless_looks + 1)
    if people or (empty := _if_still(state)) is None:
        return state
    empty, differences = background.without_strangers(empty)
    places = [(WHOLE, 320), (WHOLE, 640), *((around(blob.box, look.picture.size), 320) for blob in differences[:3])]
    seen = [pair for place in places for pair in detection.detect(look.picture, background.area, *place)]
    state = state.but(tracks=followed(state.tracks, [Sighting(label, found.box, time_s) for label, found in seen]))
    if people_in(state.tracks, time_s):
        return state
    return state.but(background=background.with_scene(empty, time_s), candidates=())


def _if_still(state: CameraState) -> Image | None:
    """The candidates' median, if all that differs from it is bright specks which are never twice in one place."""
    moments = state.candidates
    if len(moments) < CANDIDATES or moments[-1].time_s - moments[0].time_s < 0.85 * STILL_S:
        return None
    median = np.sort([moment.grey for moment in moments], axis=0)[CANDIDATES // 2]
    ignored = state.background.with_scene(median, 0).ignored_in(median)
    changes = [compare(moment.grey, median, ignored) for moment in moments]
    if state.restless_looks >= PATIENT_LOOKS and all(change.share <= MAX_RESTLESS_SHARE for change in changes):
        return median
    are_specks = all(
        change.share <= MAX_SPECKS_SHARE and all(blob.glints for blob in change.blobs) for change in changes
    )
    return median if are_specks and np.sum([change.mask for change in changes], axis=0).max() <= 1 else None
