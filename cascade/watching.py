"""The fast stages on a short stretch that no alarm asked about. This is where a camera's state is learned."""

from collections.abc import Sequence
from dataclasses import replace

from cameras.decoding import sampled
from cameras.picture import Picture
from cascade import learning
from cascade.conclusion import Result, Stopwatch, concluded
from cascade.detection import Brief, DetectionStage, Found
from cascade.gate import Sight, look_at
from cascade.reconstruction import FittedFor
from cascade.search import Place, around, places_of_change
from cascade.state import CameraState
from cascade.tracks import Tracks, are_in_doubt, followed, people_in
from domain import labels
from domain.assessment import Assessment, Outcome
from domain.rules import Area, Rules

LOOKS_HZ = 4.0
BUDGET = 6
EXAMINE_AGAIN_S = 30.0
MAX_LOITERERS = 3
"""In a crowd, one person's record passes to the next, and nobody's stay can be timed."""
CLOSE_SHARE = 0.15


def watch(
    detection: DetectionStage, pictures: Sequence[Picture], state: CameraState, fitted_for: FittedFor, rules: Rules
) -> tuple[Result, CameraState]:
    """The result is *normal* when there is nothing to record, which for a watch proves less than for an alarm."""
    clock, state, now_s = Stopwatch(), state.under(rules), pictures[-1].time_s
    sight = look_at(list(sampled(pictures, LOOKS_HZ)), state.background)
    doubt = None if all(look.change for look in sight.looks) else "The camera's empty view is not known yet."
    so_far = Assessment().decided_by(clock.timed(sight.step(doubt)))
    result, is_old = Result(so_far, pictures[-1:]), _was_examined(sight, state)
    is_due = are_in_doubt(state.tracks, now_s) or abs(now_s - state.examined_s) >= EXAMINE_AGAIN_S
    if so_far.outcome is not Outcome.NORMAL and (is_due or not is_old):
        found = detection.search(sight, _places(sight, state), Brief(rules, state.tracks, False, BUDGET))
        result = concluded(so_far, sight, found, fitted_for, doubt, clock)
        examined = tuple(blob.box for blob in sight.looks[-1].blobs)
        state = state.but(tracks=followed(state.tracks, found.sightings), examined=examined, examined_s=now_s)
        result = replace(result, assessment=_with_loitering(result.assessment, found, state.tracks, rules))
    elif so_far.outcome is Outcome.NORMAL:
        state = state.but(examined=())
    is_ordinary = not (
        result.assessment.outcome is Outcome.FOUND
        or people_in(state.tracks, now_s)
        or (is_old and sight.trails)
        or doubt
        or any(look.flaw for look in sight.looks)
        or any(trail.travels for trail in sight.trails)
    )
    if result.assessment.outcome is Outcome.CANT_TELL and (is_old or not sight.trails or _is_relit(sight)):
        result = Result(result.assessment.but(outcome=Outcome.NORMAL, reason="Nothing is new."), result.pictures)
    return replace(result, is_ordinary=is_ordinary), learning.learn(state, sight.looks, detection)


def somebody_is_close(detection: DetectionStage, picture: Picture) -> bool:
    """The cascade's opinion of a picture that the monitor takes for a fault."""
    return any(
        label == labels.PERSON and found.confidence >= detection.settings.sure and found.box.area >= CLOSE_SHARE
        for label, found in detection.detect(picture, Area())
    )


def _was_examined(sight: Sight, state: CameraState) -> bool:
    """Nothing moves, and whatever differs from the background was there when the detector last looked."""
    if not state.examined_s or any(look.motion and look.motion.blobs for look in sight.looks):
        return False
    return all(any(blob.box.shared_area(box) for box in state.examined) for blob in sight.looks[-1].blobs)


def _is_relit(sight: Sight) -> bool:
    """A change of the whole picture is the light's doing, or else the monitor's business."""
    return any(change and change.relit > 0.5 for look in sight.looks for change in (look.motion, look.change))


def _places(sight: Sight, state: CameraState) -> list[Place]:
    last, crops = len(sight.looks) - 1, list(places_of_change(sight))
    picture = sight.looks[last].picture
    known = [Place(last, around(it.box, picture.size)) for it in people_in(state.tracks, picture.time_s) if it.is_named]
    return [*known[-1:], *crops[:4], Place(last), Place(last // 2), *crops[4:]]


def _with_loitering(seen: Assessment, found: Found, tracks: Tracks, rules: Rules) -> Assessment:
    if not (rules.loiter_s and found.best and seen.label == labels.PERSON):
        return seen
    named = [track for track in people_in(tracks, found.best.time_s) if track.is_named]
    stay_s = max((track.seen_s - track.since_s for track in named), default=0)
    if stay_s < rules.loiter_s or len(seen.detections) > MAX_LOITERERS:
        return seen
    length = f"{stay_s // 60:.0f} minutes" if stay_s >= 120 else f"{stay_s:.0f} seconds"
    return seen.but(
        label=labels.LOITERING, category=labels.Category.ANOMALY, reason=f"A person has stayed for {length}."
    )
