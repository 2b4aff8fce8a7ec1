"""Stage I: people, vehicles and animals, on crops and across pictures."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from itertools import islice

from cameras.picture import Picture
from cascade.gate import Sight
from cascade.search import Place
from configs.settings import DetectionSettings
from domain import labels
from domain.assessment import Outcome, Stage, Step
from domain.boxes import WHOLE, Box, Detection
from models.detector import Detector

ACTIVE_SHARE = 0.2
"""A vehicle or an animal counts when this much of its box has moved or is new."""
SLOW_BUDGET = 3
MAX_CROP_SHARE = 0.7


@dataclass(frozen=True)
class Hit:
    index: int
    label: str
    detection: Detection
    is_active: bool


@dataclass(frozen=True)
class Found:
    """What the detector saw in a stretch of video, and what that amounts to."""

    hits: list[Hit]
    best: Hit | None
    """The sighting that names the stretch."""

    def boxes(self, label: str) -> tuple[Box, ...]:
        return tuple(hit.detection.box for hit in self.hits if hit.label == label)

    def in_picture(self, index: int) -> tuple[Detection, ...]:
        """One box for each thing of interest in that picture."""
        kept: list[Detection] = []
        hits = [hit for hit in self.hits if hit.index == index and (hit.is_active or hit.label == labels.PERSON)]
        for hit in sorted(hits, key=lambda hit: -hit.detection.confidence):
            box = hit.detection.box
            if (
                all(box.shared_area(other.box) < 0.6 * min(box.area, other.box.area) for other in kept)
                or hit is self.best
            ):
                kept.append(hit.detection)
        return tuple(kept)

    def step(self) -> Step:
        if self.best:
            found = self.best.detection
            verb = "is moving or has just arrived" if self.best.label == labels.VEHICLE else "is in view"
            reason = f"A {found.name} {verb}."
            return Step(stage=Stage.DETECTOR, outcome=Outcome.FOUND, confidence=found.confidence, reason=reason)
        faint = max((hit.detection.confidence for hit in self.hits if hit.label == labels.PERSON), default=0)
        reason = "Something in view may be a person." if faint else "The detector named nothing, which proves nothing."
        return Step(stage=Stage.DETECTOR, outcome=Outcome.CANT_TELL, confidence=faint, reason=reason)


class DetectionStage:
    def __init__(self, detector: Detector, settings: DetectionSettings, classes: Mapping[str, str]) -> None:
        self._detector = detector
        self._settings = settings
        self._labels = {**labels.COCO_LABELS, **classes}

    def search(self, sight: Sight, places: Iterable[Place], budget: int, trust_one_picture: bool) -> Found:
        """Looks in up to `budget` places, and stops as soon as a person is established."""
        hits: list[Hit] = []
        best = None
        for place in islice(dict.fromkeys(places), min(budget, SLOW_BUDGET) if self._detector.slow else budget):
            look = sight.looks[place.look]
            hits += [
                Hit(place.look, label, detection, look.is_active_in(detection.box, ACTIVE_SHARE))
                for label, detection in self.detect(look.picture, place.crop, place.side)
            ]
            best = self._established(hits, sight, trust_one_picture)
            if best and best.label not in (labels.VEHICLE, labels.ANIMAL):
                break
        return Found(hits, best)

    def detect(self, picture: Picture, crop: Box = WHOLE, side: int = 320) -> Iterator[tuple[str, Detection]]:
        """Everything that is at least possible and has a label."""
        image = picture.image[crop.slices(picture.image.shape)]
        for found in self._detector.detect(image, 320 if self._detector.slow else side):
            # Shown a blurred scrap of a picture, a detector tends to call all of it a person.
            is_the_crop = crop != WHOLE and found.box.area > MAX_CROP_SHARE
            if found.name in self._labels and found.confidence >= self._settings.possible and not is_the_crop:
                yield self._labels[found.name], found.but(box=found.box.within(crop))

    def _established(self, hits: list[Hit], sight: Sight, trust_one_picture: bool) -> Hit | None:
        custom = sorted({hit.label for hit in hits}.difference(labels.ACTIVITIES))
        for label in (*custom, labels.PERSON, labels.VEHICLE, labels.ANIMAL):
            must_be_active = label in (labels.VEHICLE, labels.ANIMAL)
            likely = [
                hit
                for hit in hits
                if hit.label == label
                and hit.detection.confidence >= self._settings.likely
                and (hit.is_active or not must_be_active)
            ]
            best = max(likely, key=lambda hit: hit.detection.confidence, default=None)
            if best is None or (label == labels.ANIMAL and not _is_only_an_animal(likely, hits, sight)):
                continue
            is_sure = best.detection.confidence >= self._settings.sure
            if (is_sure and trust_one_picture) or len({hit.index for hit in likely if is_sure or hit.is_active}) >= 2:
                return best
        return None


def _is_only_an_animal(animals: list[Hit], hits: list[Hit], sight: Sight) -> bool:
    """Animals wake nobody, so the name must account for every change, with no hint of a person who crouches."""
    boxes = [hit.detection.box for hit in animals]
    return all(hit.label != labels.PERSON for hit in hits) and all(
        any(blob.box.shared_area(box) for _, blob in trail.sightings for box in boxes) for trail in sight.trails
    )
