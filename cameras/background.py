"""What a camera shows when nothing is going on. "No change" is judged against this, never against the last frames."""

from collections.abc import Sequence

import cv2
import numpy as np
from numpy.typing import NDArray
from pydantic import ConfigDict, SkipValidation

from cameras.area import ignored_in
from cameras.change import Blob, Change, compare, relit_like
from cameras.edges import Edges
from cameras.overlays import find_overlays
from domain.boxes import Box, Image
from domain.rules import Area
from domain.value import Value

STILL_S = 2.0
BLEND_EVERY_S = 10.0
MIN_BLEND = 0.2
"""With a blend every ten seconds, it comes to remember about a minute."""
SETTLE_S = 900.0
"""Change that nothing explains becomes scenery once it has stayed this long with nobody seen in it."""
MAX_SETTLED_SHARE = 0.3
"""More than this of the picture is a cover, and never becomes scenery."""
PARK_S = 60.0
MAX_SCENES = 5
FIGURE_LEVELS = 25
SAME_THINGS = 0.85
"""The share of edges that must stay for a change of the whole picture to be only a change of lighting."""


class Scene(Value):
    """The empty view under one lighting."""

    model_config = ConfigDict(arbitrary_types_allowed=True)

    grey: SkipValidation[Image]
    blended_s: float
    blends: int = 1


class Background(Value):
    model_config = ConfigDict(arbitrary_types_allowed=True)

    scenes: tuple[Scene, ...] = ()
    """The one that fitted last comes first."""
    area: Area = Area()
    overlays: tuple[Box, ...] = ()
    changed_for_s: SkipValidation[NDArray[np.uint16] | None] = None
    """For each pixel, how long it has differed from the first scene."""

    def fits(self, grey: Image) -> bool:
        return bool(self.scenes) and self.scenes[0].grey.shape == grey.shape

    def is_due(self, time_s: float) -> bool:
        return abs(time_s - self.scenes[0].blended_s) >= BLEND_EVERY_S

    def ignored_in(self, grey: Image) -> NDArray[np.bool_]:
        return ignored_in(grey.shape, self.area, self.overlays)

    def change_in(self, grey: Image) -> Change | None:
        """Against the scene that fits best; None if there is none yet."""
        return self._best(grey)[1] if self.fits(grey) else None

    def is_relit(self, grey: Image) -> bool:
        """Whether this is the known view with the same things in it, under a light that is not known yet."""
        edges = Edges.of(grey)
        return all(compare(grey, scene.grey).relit > 0.3 for scene in self.scenes) and any(
            min(known.kept_in(edges), edges.kept_in(known)) >= SAME_THINGS
            for known in (Edges.of(scene.grey) for scene in self.scenes)
        )

    def without_strangers(self, grey: Image) -> tuple[Image, list[Blob]]:
        """A relit view less any figure that the known one lacks; and all that differs, figure or not."""
        if not self.fits(grey):
            return grey, []
        expected = relit_like(self._best(grey)[0].grey, grey)
        blobs = list(compare(grey, expected, self.ignored_in(grey)).blobs)
        figures = [blob.box for blob in blobs if _is_a_figure(blob, grey, expected)]
        return np.where(_mask(grey, figures), expected, grey), blobs

    def with_scene(self, grey: Image, time_s: float) -> Background:
        known = self if self.fits(grey) else Background()
        return Background(
            area=self.area,
            scenes=(Scene(grey=grey, blended_s=time_s), *known.scenes)[:MAX_SCENES],
            overlays=known.overlays_in(grey),
        )

    def overlays_in(self, grey: Image) -> tuple[Box, ...]:
        """The overlays known so far, and any more that this picture shows."""
        overlays = list(self.overlays)
        for line in find_overlays(grey):
            if all(line.shared_area(known) < 0.9 * line.area for known in overlays):
                overlays.append(line)
        return tuple(overlays[-8:])

    def blended(self, grey: Image, time_s: float, people: Sequence[Box], vehicles: Sequence[Box]) -> Background:
        """Follows slow drift, except under people and under change that nothing has explained."""
        if not self.fits(grey) or not self.is_due(time_s):
            return self
        elapsed_s = min(abs(time_s - self.scenes[0].blended_s), 2 * BLEND_EVERY_S)
        best, change = self._best(grey)
        others = tuple(scene for scene in self.scenes if scene is not best)
        occupied = _mask(grey, people)
        weight = max(1 / (best.blends + 1), MIN_BLEND)
        mixed = np.where(change.mask | occupied, best.grey, cv2.addWeighted(best.grey, 1 - weight, grey, weight, 0))

        counted_s = np.where(_mask(grey, vehicles), elapsed_s * SETTLE_S / PARK_S, elapsed_s)
        so_far_s = 0 if self.changed_for_s is None else self.changed_for_s
        changed_for_s = np.where(change.mask & ~occupied, so_far_s + counted_s, 0)
        settled = changed_for_s >= SETTLE_S
        if 0 < settled.mean() <= MAX_SETTLED_SHARE:
            # Its fringe flickers in and out of the mask, and goes with it.
            settled = cv2.dilate(settled.view(np.uint8), np.ones((15, 15), np.uint8)).view(bool) & ~occupied
            mixed, changed_for_s = np.where(settled, grey, mixed), np.where(settled, 0, changed_for_s)
            others = (best, *others)  # for when the car leaves again
        return Background(
            scenes=(Scene(grey=mixed, blended_s=time_s, blends=best.blends + 1), *others)[:MAX_SCENES],
            area=self.area,
            overlays=self.overlays_in(mixed),
            changed_for_s=np.minimum(changed_for_s, SETTLE_S).astype(np.uint16) if changed_for_s.any() else None,
        )

    def _best(self, grey: Image) -> tuple[Scene, Change]:
        tried = []
        for scene in self.scenes:
            tried.append((scene, compare(grey, scene.grey, self.ignored_in(grey))))
            if not tried[-1][1].blobs:
                break
        return min(tried, key=lambda pair: pair[1].share)


def _is_a_figure(blob: Blob, grey: Image, expected: Image) -> bool:
    """Upright, solid, plain to see, and small enough for the detector to miss."""
    place = blob.box.slices(grey.shape)
    height, width = grey[place].shape
    is_upright = max(12, 1.2 * width) <= height <= min(0.4 * len(grey), 4 * width)
    return is_upright and bool(np.mean(cv2.absdiff(grey[place], expected[place]) > FIGURE_LEVELS) >= 0.3)


def _mask(like: Image, boxes: Sequence[Box]) -> NDArray[np.bool_]:
    mask = np.zeros(like.shape, bool)
    for box in boxes:
        mask[box.grown(0.15).slices(like.shape)] = True
    return mask
