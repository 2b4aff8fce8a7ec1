"""What a camera is meant to be looking at, and how a picture can fail to show it: blocked, blurred or moved."""

from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np
from pydantic import ConfigDict, SkipValidation

from cameras.health import MIN_ENTROPY_NATS, entropy
from cameras.signature import Signature
from domain import labels
from domain.boxes import Image
from domain.value import Value

KEPT = 0.45
"""The share of its edges that a view keeps under other light, and with people and cars in it."""
KEPT_AT_LEAST = 0.35
SAME_LAYOUT = 0.8
BLURRED = 0.55
"""Of the view's own sharpness."""
FOGGED = 0.25
"""Of the view's own contrast, in a picture that is not dark."""
SETTLE_S = 2.0
REFRESH_S = 60.0
MAX_REFERENCES = 6


class Symptom(NamedTuple):
    label: str
    reason: str


_BLANK = Symptom(labels.CAMERA_BLOCKED, "The picture is blank: the lens is covered, or there is no light at all.")
_COVERED = Symptom(labels.CAMERA_BLOCKED, "Something covers the lens.")
_UNSHARP = Symptom(labels.CAMERA_BLURRED, "The picture is out of focus, or the lens is dirty.")
_FOGGED = Symptom(labels.CAMERA_BLURRED, "The picture is washed out, as by fog or a misted lens.")
_TURNED = Symptom(labels.CAMERA_MOVED, "The camera no longer shows the view that it had.")


class Reference(Value):
    model_config = ConfigDict(arbitrary_types_allowed=True)

    grey: SkipValidation[Image]
    time_s: float

    @cached_property
    def signature(self) -> Signature:
        return _signature(self.grey.tobytes(), self.grey.shape)


class View(Value):
    references: tuple[Reference, ...] = ()
    """The first is never replaced, and each later one must be as good as it is. So decay is never learned."""
    is_settled: bool = False
    """The first has held for a moment, and was no chance picture of somebody's coat."""

    def symptom(self, grey: Image) -> Symptom | None:
        return self.examined(grey, 0.0)[0]

    def examined(self, grey: Image, time_s: float) -> tuple[Symptom | None, View]:
        """What is wrong with this picture, and the view with what it could learn from it."""
        new = Reference(grey=grey, time_s=time_s)
        now = new.signature
        same = [known for known in self.references if _is_same(known.signature, now)]
        if not same and not self.is_settled:
            return _on_its_own(now, grey), View(references=(new,)) if now.is_a_place else self
        if not same:
            return _TURNED if now.is_a_place else _BLANK if _is_blank(now, grey) else _COVERED, self
        if now.sharpness < BLURRED * min(known.signature.sharpness for known in same):
            return _UNSHARP, self
        if now.brightness > 60 and now.contrast < FOGGED * min(known.signature.contrast for known in same):
            return _FOGGED, self
        if not self.is_settled:
            return None, self.but(is_settled=True) if time_s - self.references[0].time_s >= SETTLE_S - 0.25 else self
        if not self._is_worth_keeping(new):
            return None, self
        return None, self.but(references=(self.references[0], *self.references[1:][2 - MAX_REFERENCES :], new))

    def _is_worth_keeping(self, new: Reference) -> bool:
        """The same view, as good as ever, with edges that are new: night has come, or the cars have changed."""
        first, now = self.references[0].signature, new.signature
        return (
            abs(new.time_s - self.references[-1].time_s) >= REFRESH_S
            and now.is_a_place
            and now.sharpness >= 0.8 * first.sharpness
            and now.contrast >= 0.5 * first.contrast
            and max(first.edges.kept_in(now.edges), now.edges.kept_in(first.edges)) >= KEPT_AT_LEAST
            and all(now.edges.kept_in(known.signature.edges) < 0.7 for known in self.references)
        )


@lru_cache(maxsize=64)
def _signature(pixels: bytes, shape: tuple[int, ...]) -> Signature:
    """A worker loads the same references anew for each task."""
    return Signature.of(np.frombuffer(pixels, np.uint8).reshape(shape))


def _is_same(known: Signature, now: Signature) -> bool:
    kept = known.edges.kept_in(now.edges)
    if kept >= KEPT or known.likeness(now) >= SAME_LAYOUT:
        return True
    return now.is_a_place and max(kept, now.edges.kept_in(known.edges)) >= KEPT_AT_LEAST


def _is_blank(now: Signature, grey: Image) -> bool:
    """The paper's entropy test. A dark yard has as little entropy, but it still has shapes."""
    return entropy(grey) < MIN_ENTROPY_NATS and (now.contrast < 12 or now.is_even)


def _on_its_own(now: Signature, grey: Image) -> Symptom | None:
    """With no view to compare it with, only what is plain."""
    if _is_blank(now, grey):
        return _BLANK
    return _COVERED if now.is_even else _UNSHARP if now.sharpness < 0.45 else None
