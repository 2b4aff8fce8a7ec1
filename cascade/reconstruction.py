"""Stage II: the autoencoder clears change that is usual for this camera, and flags distortion."""

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray
from pydantic import ConfigDict, SkipValidation

from cameras.picture import Picture, shrunk
from cascade.gate import Sight
from domain.assessment import Outcome, ReconstructionError, Stage, Step
from domain.boxes import Image
from domain.presence import Light
from domain.value import Message
lazy from models import autoencoder

SIDE_PX = 128
MAX_SHOWN = 8
DISTORTED = 20
"""An error this many times the camera's usual worst is distortion."""
MIN_BLOB_SHARE = 0.004
"""About one patch. The autoencoder can't see a smaller thing, so its calm says nothing about it."""


class Fitted(Message):
    """An autoencoder, with the errors that it makes on ordinary pictures that it was not fitted to."""

    model_config = ConfigDict(arbitrary_types_allowed=True)

    weights: bytes
    patch_limits: SkipValidation[NDArray[np.float32]]
    mean_limit: float


FittedFor = Callable[[Picture], Fitted | None]
"""A camera has one for the day and one for the night."""


def thumbnail(picture: Picture) -> Image:
    return shrunk(picture.image, SIDE_PX, SIDE_PX)


def light_of(thumbnail: Image) -> Light:
    """Night is infrared, which has no colour, or dark."""
    colour = np.ptp(thumbnail[::4, ::4], axis=2)
    return Light.NIGHT if colour.mean() < 4 or thumbnail.mean() < 45 else Light.DAY


def fit(thumbnails: Sequence[Image], steps: int, start: Fitted | None = None) -> Fitted:
    pictures = np.stack(thumbnails)
    held_out = np.arange(len(pictures)) % 4 == 3
    weights = autoencoder.fit(pictures[~held_out], steps, start.weights if start else None)
    errors = autoencoder.patch_errors(weights, pictures[held_out])
    return Fitted(
        weights=weights,
        patch_limits=1.25 * np.quantile(errors, 0.9, axis=0).astype(np.float32),
        mean_limit=float(np.quantile(errors.mean(axis=(1, 2)), 0.99)),
    )


def reconstruct(sight: Sight, fitted: Fitted | None, may_clear: bool) -> tuple[Step, ReconstructionError | None]:
    if fitted is None:
        return _step(Outcome.CANT_TELL, 0, "The autoencoder has not learned this camera yet."), None
    # The picture in which each change is at its largest, and the middle one.
    peaks = [(trail.peak.look, trail.peak.blob) for trail in sight.trails]
    shown = list(dict.fromkeys([len(sight.looks) // 2, *(index for index, _ in peaks)]))[:MAX_SHOWN]
    errors = autoencoder.patch_errors(fitted.weights, np.stack([thumbnail(sight.looks[i].picture) for i in shown]))
    means = errors.mean(axis=(1, 2))
    error = ReconstructionError(mean=float(means.mean()), max=float(means.max()))

    if error.mean > DISTORTED * fitted.mean_limit:
        confidence = 1 - fitted.mean_limit / error.mean
        return _step(Outcome.CANT_TELL, confidence, "The whole picture is unlike this camera's usual ones."), error
    is_unusual = dict(zip(shown, errors > fitted.patch_limits, strict=True))
    if may_clear and all(
        index in is_unusual
        and blob.box.area >= MIN_BLOB_SHARE
        and not is_unusual[index][blob.box.grown(0.25).slices(fitted.patch_limits.shape)].any()
        for index, blob in peaks
    ):
        return _step(Outcome.NORMAL, 0.7, "The change is of a kind that is usual there, as of leaves or water."), error
    return _step(Outcome.CANT_TELL, 0, "The change is not shown to be usual for this camera."), error


def _step(outcome: Outcome, confidence: float, reason: str) -> Step:
    return Step(stage=Stage.AUTOENCODER, outcome=outcome, confidence=confidence, reason=reason)
