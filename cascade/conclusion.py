"""From what the gate and the detector saw, through Stage II, to what the fast stages have to say."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, replace

from cameras.agitation import agitation
from cameras.picture import Picture
from cascade.detection import Found
from cascade.gate import Sight
from cascade.reconstruction import FittedFor, reconstruct
from domain import labels
from domain.assessment import Assessment, Outcome, Step
from domain.boxes import enclosing
from domain.rules import Rules
from domain.scene import Cues

LARGE = 0.01
STIRRING = -3.0
UPRIGHT = 0.8
AGITATION_S = 2.0


@dataclass(frozen=True)
class Result:
    assessment: Assessment
    pictures: Sequence[Picture]
    """Up to three, the most telling one first: the snapshot, and what Stage III is shown."""
    cues: Cues | None = None
    """Set if Stage III should look."""
    is_ordinary: bool = False
    """The autoencoder may learn from these pictures."""

    def for_stage_three(self, video: Sequence[Picture], rules: Rules) -> Result:
        """With what only that needs. Agitation costs more than the detector."""
        if self.cues is None:
            return self
        near = [picture for picture in video if abs(picture.time_s - self.pictures[0].time_s) <= AGITATION_S]
        people = [found.box for found in self.assessment.detections if found.name == "person"]
        width, height = self.pictures[0].size
        all_upright = bool(people) and all(box.width * width < UPRIGHT * box.height * height for box in people)
        wildest = agitation(near, people) if people or self.assessment.label == labels.UNKNOWN else None
        cues = self.cues.but(agitation=wildest and wildest.level, all_upright=all_upright)
        spread = [near[index * len(near) // rules.frames] for index in range(rules.frames)]
        pictures = [self.pictures[0], *(dict.fromkeys(spread) or self.pictures[1:])]
        if wildest and wildest.level >= STIRRING and not cues.may_clear:
            # The detector is surest of people at their calmest, so the first picture seldom shows the blow.
            return replace(self, pictures=[*pictures, wildest.picture], cues=cues.but(wildest=wildest.place))
        return replace(self, pictures=pictures, cues=cues)


class Stopwatch:
    def __init__(self) -> None:
        self._last_s = time.perf_counter()

    def timed(self, step: Step) -> Step:
        """The step, with the time since the one before."""
        before_s, self._last_s = self._last_s, time.perf_counter()
        return step.but(ms=round((self._last_s - before_s) * 1000, 1))


def concluded(
    so_far: Assessment, sight: Sight, found: Found, fitted_for: FittedFor, doubt: str | None, clock: Stopwatch
) -> Result:
    if doubt and found.best and found.best.label == labels.ANIMAL:
        found = Found(found.hits, None)  # an animal wakes nobody, and so needs the evidence that a dismissal does
    step = clock.timed(found.step())
    so_far = so_far.decided_by(step) if found.best or found.people else so_far.noting(step)
    index = _most_telling(sight, found)
    pictures = [sight.looks[i].picture for i in dict.fromkeys((index, 0, len(sight.looks) - 1))]
    so_far = named(so_far, found).but(detections=found.in_picture(index))
    if so_far.outcome is Outcome.NORMAL:
        return Result(so_far, pictures)

    may_clear = not (found.best or found.people or doubt) and all(
        not trail.travels and sight.is_restless(trail.peak.blob.box) for trail in sight.trails
    )
    step, error = reconstruct(sight, fitted_for(pictures[0]), may_clear)
    so_far = so_far.but(reconstruction_error=error)
    if step.outcome is Outcome.NORMAL:
        return Result(so_far.decided_by(clock.timed(step)), pictures)
    # A fire beside a passer-by must stay in what Stage III is shown.
    boxes = [found.box for found in so_far.detections]
    apart = [blob.box for blob in sight.looks[index].blobs[:3] if not any(map(blob.box.shared_area, boxes))]
    boxes += [box for box in apart if box.area >= LARGE or not boxes]
    cues = Cues(focus=enclosing(boxes) if boxes else None, may_clear=may_clear)
    return Result(so_far.noting(clock.timed(step)), pictures, cues)


def named(assessment: Assessment, found: Found) -> Assessment:
    if found.best is None:
        return assessment
    return assessment.but(
        label=found.best.label,
        category=labels.category_of(found.best.label),
        visual=found.best.detection.confidence,
        detections=found.in_picture(found.best.index),
    )


def _most_telling(sight: Sight, found: Found) -> int:
    if hit := found.best or max(found.people, key=lambda hit: hit.detection.confidence, default=None):
        return hit.index
    if sight.trails:
        return sight.trails[0].peak.look
    return len(sight.looks) // 2
