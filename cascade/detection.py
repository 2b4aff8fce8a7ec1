"""Stage I: people, vehicles and animals, on crops and across pictures."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import islice

from cameras.area import counts_in
from cameras.picture import Picture, brightened
from cameras.trails import Trail
from cascade.gate import Look, Sight
from cascade.search import Place
from cascade.tracks import Sighting, Tracks, is_parked, people_in
from configs.settings import DetectionSettings
from domain import labels
from domain.assessment import Outcome, Stage, Step
from domain.boxes import WHOLE, Box, Detection
from domain.rules import Area, Policy, Rules
from models.detector import Detector

ACTIVE_SHARE = 0.2
"""A thing is active when this much of its box has moved or is new."""
SLOW_BUDGET = 3
MAX_CROP_SHARE = 0.7


@dataclass(frozen=True)
class Brief:
    """What a search goes by."""

    rules: Rules
    tracks: Tracks
    is_alarm: bool
    budget: int
    """The most pictures and crops that the detector is shown."""


@dataclass(frozen=True)
class Hit:
    index: int
    time_s: float
    label: str
    detection: Detection
    is_active: bool
    is_known: bool
    """It is where a person was established a moment ago."""


@dataclass(frozen=True)
class Found:
    """What the detector saw in a stretch of video, and what that amounts to."""

    hits: list[Hit]
    best: Hit | None
    """The sighting that names the stretch."""

    @property
    def people(self) -> list[Hit]:
        """However faint."""
        return [hit for hit in self.hits if hit.label == labels.PERSON]

    @property
    def sightings(self) -> list[Sighting]:
        return [Sighting(hit.label, hit.detection.box, hit.time_s, hit is self.best) for hit in self.hits]

    def in_picture(self, index: int) -> tuple[Detection, ...]:
        """One box for each thing of interest in that picture."""
        kept: list[Detection] = []
        hits = [hit for hit in self.hits if hit.index == index and (hit.is_active or hit.label == labels.PERSON)]
        for hit in sorted(hits, key=lambda hit: (hit is not self.best, -hit.detection.confidence)):
            box = hit.detection.box
            if all(box.shared_area(other.box) < 0.6 * min(box.area, other.box.area) for other in kept):
                kept.append(hit.detection)
        return tuple(kept)

    def step(self) -> Step:
        if self.best:
            found = self.best.detection
            verb = "is moving or has just arrived" if self.best.label == labels.VEHICLE else "is in view"
            reason = f"A {found.name} {verb}."
            return Step(stage=Stage.DETECTOR, outcome=Outcome.FOUND, confidence=found.confidence, reason=reason)
        faint = max((hit.detection.confidence for hit in self.people), default=0)
        reason = "Something in view may be a person." if faint else "The detector named nothing, which proves nothing."
        return Step(stage=Stage.DETECTOR, outcome=Outcome.CANT_TELL, confidence=faint, reason=reason)


class DetectionStage:
    def __init__(self, detector: Detector, settings: DetectionSettings, classes: Mapping[str, str]) -> None:
        self.settings = settings
        self.detector = detector
        self._labels = {**labels.COCO_LABELS, **classes}

    def label_of(self, found: Detection) -> str | None:
        return self._labels.get(found.name)

    def search(self, sight: Sight, places: Iterable[Place], brief: Brief) -> Found:
        """Stops as soon as a person is established."""
        hits: list[Hit] = []
        best = None
        for place in islice(dict.fromkeys(places), SLOW_BUDGET if self.detector.slow else brief.budget):
            look = sight.looks[place.look]
            seen = self.detect(look.picture, brief.rules.area, place.crop, place.side)
            hits += [_hit(place.look, look, label, detection, brief.tracks) for label, detection in seen]
            best = self._established(hits, sight, brief)
            if best and best.label not in (labels.VEHICLE, labels.ANIMAL):
                break
        return Found(hits, best)

    def detect(
        self, picture: Picture, area: Area, crop: Box = WHOLE, side: int = 320
    ) -> Iterator[tuple[str, Detection]]:
        """Everything in the area that is at least possible and has a label."""
        image = picture.image[crop.slices(picture.image.shape)]
        if crop != WHOLE:
            image = brightened(image)
        for found in self.detector.detect(image, 320 if self.detector.slow else side):
            # Shown a blurred scrap of a picture, or a grainy whole one, a detector tends to call all of it a person.
            is_the_crop = found.box.area > MAX_CROP_SHARE and (crop != WHOLE or found.confidence < self.settings.sure)
            is_wanted = found.name in self._labels and found.confidence >= self.settings.possible
            if is_wanted and not is_the_crop and counts_in(area, box := found.box.within(crop)):
                yield self._labels[found.name], found.but(box=box)

    def _established(self, hits: list[Hit], sight: Sight, brief: Brief) -> Hit | None:
        policy = brief.rules.policy
        is_wary = policy is Policy.FEWER_FALSE_ALARMS
        one_will_do = not is_wary and (brief.is_alarm or policy is Policy.FASTEST or len(sight.looks) == 1)
        at_least = (self.settings.likely + self.settings.sure) / 2 if is_wary else self.settings.likely
        custom = sorted({hit.label for hit in hits}.difference(labels.ACTIVITIES))
        for label in (*custom, labels.PERSON, labels.VEHICLE, labels.ANIMAL):
            likely = [
                hit
                for hit in hits
                if hit.label == label and hit.detection.confidence >= at_least and _counts(hit, sight, brief.is_alarm)
            ]
            best = max(likely, key=lambda hit: hit.detection.confidence, default=None)
            if best is None or (label == labels.ANIMAL and not _is_only_an_animal(likely, hits, sight)):
                continue
            is_sure = best.detection.confidence >= self.settings.sure
            pictures = {hit.index for hit in likely if is_sure or hit.is_active}
            if best.is_known or (is_sure and one_will_do) or len(pictures) >= 2:
                return best
        return None


def _hit(index: int, look: Look, label: str, detection: Detection, tracks: Tracks) -> Hit:
    box, time_s = detection.box, look.picture.time_s
    is_active = look.is_active_in(box, ACTIVE_SHARE) and not (
        label == labels.VEHICLE and is_parked(tracks, box, time_s)
    )
    is_known = label == labels.PERSON and any(it.is_named and it.box.iou(box) > 0.3 for it in people_in(tracks, time_s))
    return Hit(index, time_s, label, detection, is_active, is_known)


def _counts(hit: Hit, sight: Sight, is_alarm: bool) -> bool:
    """To a watch, a figure that is part of the empty view is a poster or a coat. To an alarm it may be somebody."""
    if hit.is_active or hit.is_known:
        return True
    return hit.label not in (labels.VEHICLE, labels.ANIMAL) and (is_alarm or sight.looks[hit.index].change is None)


def _is_only_an_animal(animals: list[Hit], hits: list[Hit], sight: Sight) -> bool:
    """Animals wake nobody, so the name must account for every change, with no hint of a person who crouches."""
    boxes = [hit.detection.box.grown(0.25) for hit in animals]

    def is_the_animal(trail: Trail) -> bool:
        blobs = [seen.blob.box for seen in trail.sightings]
        return any(
            trail.peak.blob.box.area <= 2 * box.area and any(it.shared_area(box) >= 0.6 * it.area for it in blobs)
            for box in boxes
        )

    return all(hit.label != labels.PERSON for hit in hits) and all(map(is_the_animal, sight.trails))
