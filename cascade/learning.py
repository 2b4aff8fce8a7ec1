"""Forms and keeps a camera's background, from the pictures that go by."""

from collections.abc import Callable, Sequence

from cameras.background import STILL_S
from cameras.change import compare
from cameras.edges import Edges
from cameras.picture import Picture
from cascade.gate import Look
from cascade.state import CameraState, Moment
from domain.boxes import Box

SAME_VIEW = 0.5
"""The share of its edges that a picture keeps while it still shows the same view."""
PEOPLE_LINGER_S = 10.0
"""The detector loses a hard subject for seconds at a time, so its silence counts only this long after a sighting."""

FindPeople = Callable[[Picture], Sequence[Box]]


def learn(state: CameraState, looks: Sequence[Look], find_people: FindPeople) -> CameraState:
    for look in looks:
        state = _learn_from(state, look, find_people)
    return state


def with_people(state: CameraState, people: Sequence[Box], time_s: float) -> CameraState:
    return state.but(people=tuple(people), people_seen_s=time_s) if people else state


def _learn_from(state: CameraState, look: Look, find_people: FindPeople) -> CameraState:
    grey, time_s = look.picture.grey, look.picture.time_s
    if look.flaw:
        return state.but(still_since=None)
    if abs(time_s - state.people_seen_s) > PEOPLE_LINGER_S:
        state = state.but(people=())
    background = state.background
    if look.change and not look.change.blobs:
        return state.but(background=background.blended(grey, time_s, state.people, state.vehicles), still_since=None)

    state = _with_view(state, Moment(grey=grey, time_s=time_s))
    if not _shows_view(state, Edges.of(grey)):
        return state.but(still_since=None)
    if background.fits(grey) and not (look.change and look.change.relit > 0.3 and background.is_relit(grey)):
        return state.but(background=background.blended(grey, time_s, state.people, state.vehicles), still_since=None)

    since = state.still_since
    if (
        since is None
        or since.grey.shape != grey.shape
        or time_s < since.time_s
        or compare(grey, since.grey, background.overlays_in(grey)).blobs
    ):
        return state.but(still_since=Moment(grey=grey, time_s=time_s))
    if time_s - since.time_s < STILL_S or state.people:
        return state
    if people := find_people(look.picture):
        return with_people(state, people, time_s)
    return state.but(background=background.with_scene(grey, time_s), still_since=None)


def _with_view(state: CameraState, now: Moment) -> CameraState:
    """The first good picture is the view. Until there is a background, one that shows clearly more replaces it."""
    if state.view is None or (
        not state.background.scenes and Edges.of(now.grey).detail > Edges.of(state.view.grey).detail + 0.1
    ):
        return state.but(view=now)
    return state


def _shows_view(state: CameraState, edges: Edges) -> bool:
    known = [scene.grey for scene in state.background.scenes] + ([state.view.grey] if state.view else [])
    return any(Edges.of(grey).kept_in(edges) >= SAME_VIEW for grey in known)
