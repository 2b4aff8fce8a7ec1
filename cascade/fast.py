"""The fast stages in their order: gate, detector, autoencoder. Only *can't tell* goes on."""

import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from cameras.picture import Picture
from cascade import learning
from cascade.detection import DetectionStage, Found
from cascade.gate import Look, Sight, look_at
from cascade.reconstruction import Fitted, reconstruct
from cascade.search import Place, places_for_alarm, places_of_change
from cascade.state import CameraState
from domain import labels
from domain.assessment import Assessment, Outcome, Step
from domain.boxes import Box, enclosing
from domain.scene import Cues
from domain.video import Span

ALARM_LOOKS_HZ = 10.0
WATCH_LOOKS_HZ = 4.0
ALARM_BUDGET = 24
WATCH_BUDGET = 6
"""The most pictures and crops that the detector is shown for one task."""


@dataclass(frozen=True)
class Result:
    assessment: Assessment
    pictures: Sequence[Picture]
    """Up to three, the most telling one first: the snapshot, and what Stage III is shown."""
    cues: Cues | None = None
    """Set if Stage III should look."""
    is_stirred: bool = False
    """Something changed that the gate could not explain."""
    is_ordinary: bool = False
    """The autoencoder may learn from these pictures."""

    def is_news(self, final: Assessment) -> bool:
        """Whether a watch has anything to record. Doubt alone, as before there is a background, is not."""
        return final.outcome is Outcome.FOUND or (final.outcome is Outcome.CANT_TELL and self.is_stirred)


class FastStages:
    def __init__(self, detection: DetectionStage) -> None:
        self._detection = detection

    def glance(self, picture: Picture) -> Result:
        """An alarm's newest picture. It can confirm, and nothing else."""
        sight, clock = Sight([Look(picture, None, None, None)]), _Stopwatch()
        found = self._detection.search(sight, [Place(0), Place(0, side=640)], 2, trust_one_picture=True)
        return Result(_named(Assessment().decided_by(clock.timed(found.step())), found), [picture])

    def verify(
        self, pictures: Sequence[Picture], spans: Sequence[Span], state: CameraState, fitted: Fitted | None
    ) -> Result:
        """An alarm's whole clip. `spans` are what it must cover."""
        clock = _Stopwatch()
        sight = look_at(pictures, state.background)
        if state.view and (sight.trails or sight.doubt(spans)):
            # The light may have changed since the camera was last watched. What is learned here is not kept.
            scenes = learning.learn(state, sight.looks[::3], self._find_people).background.scenes
            if scenes and scenes[0].blends == 1 and scenes[0].blended_s >= pictures[0].time_s:
                sight = look_at(pictures, state.background.with_scene(scenes[0].grey, scenes[0].blended_s))
        doubt = sight.doubt(spans)
        so_far = Assessment().decided_by(clock.timed(sight.step(doubt)))
        places = places_for_alarm(sight, [(span.start_s + span.end_s) / 2 for span in spans])
        found = self._detection.search(sight, places, ALARM_BUDGET, trust_one_picture=True)
        return _concluded(so_far, sight, found, fitted, doubt, clock)

    def watch(
        self, pictures: Sequence[Picture], state: CameraState, fitted: Fitted | None
    ) -> tuple[Result, CameraState]:
        """A short stretch that no alarm asked about."""
        clock = _Stopwatch()
        sight = look_at(pictures, state.background)
        has_background = all(look.change for look in sight.looks)
        doubt = None if has_background else "The camera's empty view is not known yet."
        so_far = Assessment().decided_by(clock.timed(sight.step(doubt)))
        result = Result(so_far, pictures[-1:])
        if so_far.outcome is not Outcome.NORMAL:
            found = self._detection.search(sight, _places_for_watch(sight), WATCH_BUDGET, len(pictures) == 1)
            result = _concluded(so_far, sight, found, fitted, doubt, clock)
            state = learning.with_people(state, found.boxes(labels.PERSON), pictures[-1].time_s)
            state = state.but(vehicles=found.boxes(labels.VEHICLE))
        is_ordinary = not (
            result.assessment.outcome is Outcome.FOUND
            or state.people
            or any(look.flaw for look in sight.looks)
            or any(trail.travels for trail in sight.trails)
        )
        result = replace(result, is_stirred=bool(sight.trails), is_ordinary=is_ordinary)
        return result, learning.learn(state, sight.looks, self._find_people)

    def _find_people(self, picture: Picture) -> list[Box]:
        seen = [pair for side in (320, 640) for pair in self._detection.detect(picture, side=side)]
        return [detection.box for label, detection in seen if label == labels.PERSON]


def _places_for_watch(sight: Sight) -> Iterable[Place]:
    last = len(sight.looks) - 1
    crops = list(places_of_change(sight))
    return [*crops[:4], Place(last), Place(last // 2), *crops[4:]]


def _concluded(
    so_far: Assessment, sight: Sight, found: Found, fitted: Fitted | None, doubt: str | None, clock: "_Stopwatch"
) -> Result:
    step = clock.timed(found.step())
    people = found.boxes(labels.PERSON)
    so_far = so_far.decided_by(step) if found.best or people else so_far.noting(step)
    index = _most_telling(sight, found)
    pictures = [sight.looks[i].picture for i in dict.fromkeys((index, 0, len(sight.looks) - 1))]
    so_far = _named(so_far, found).but(detections=found.in_picture(index))
    if so_far.outcome is Outcome.NORMAL:
        return Result(so_far, pictures)

    may_clear = not (found.best or people or doubt or any(trail.travels for trail in sight.trails))
    step, error = reconstruct(sight, fitted, may_clear)
    so_far = so_far.but(reconstruction_error=error)
    if step.outcome is Outcome.NORMAL:
        return Result(so_far.decided_by(clock.timed(step)), pictures)
    boxes = [found.box for found in so_far.detections] or [blob.box for blob in sight.looks[index].blobs[:3]]
    names = [hit.label for hit in found.hits if hit.detection in so_far.detections]
    cues = Cues(
        focus=enclosing(boxes) if boxes else None,
        people=names.count(labels.PERSON),
        vehicles=names.count(labels.VEHICLE),
        motion=sight.motion,
        may_clear=may_clear,
    )
    return Result(so_far.noting(clock.timed(step)), pictures, cues)


def _named(assessment: Assessment, found: Found) -> Assessment:
    if found.best is None:
        return assessment
    return assessment.but(
        label=found.best.label,
        category=labels.category_of(found.best.label),
        visual=found.best.detection.confidence,
        detections=found.in_picture(found.best.index),
    )


def _most_telling(sight: Sight, found: Found) -> int:
    faint = [hit for hit in found.hits if hit.label == labels.PERSON]
    if hit := found.best or max(faint, key=lambda hit: hit.detection.confidence, default=None):
        return hit.index
    if sight.trails:
        return max(sight.trails[0].sightings, key=lambda seen: seen[1].pixels)[0]
    return len(sight.looks) // 2


class _Stopwatch:
    def __init__(self) -> None:
        self._last_s = time.perf_counter()

    def timed(self, step: Step) -> Step:
        """The step, with the time since the one before."""
        before_s, self._last_s = self._last_s, time.perf_counter()
        return step.but(ms=round((self._last_s - before_s) * 1000, 1))
