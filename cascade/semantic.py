"""Stage III: the router's cheap score, then, for the uncertain and the alarming, the VLM."""

import time
from collections.abc import Callable, Sequence
from typing import Protocol, TypeVar

import structlog

from cascade import router, vlm
from cascade.router import Suspect
from cascade.search import around
from configs.models import ModelSettings, SemanticSettings
from domain.assessment import Assessment, Outcome, Stage, Step
from domain.boxes import WHOLE, Box, Image
from domain.errors import ModelError
from domain.labels import PERSON, VEHICLE, category_of, in_words
from domain.scene import Cues
from models.device import choose_device
from models.encoders import ImageEncoder, SentenceEncoder
from models.on_demand import OnDemand
from models.vlm import Vlm, load_vlm
from prototypes.banks import Banks, Kind, load_banks
from prototypes.centroids import Centroids
from prototypes.image_bank import ImageBank, Likeness

log = structlog.get_logger()

AGREEMENT_CONFIDENCE = 0.6
"""Two weak witnesses that name the same thing. A convention, not a measured rate."""


Model = TypeVar("Model")


class Wrap(Protocol):
    """Puts something around each model as it is loaded, such as a cache."""

    def __call__(self, model: Model) -> Model: ...


class StageThree(Protocol):
    is_rationed: bool
    """Whether a watch may take up its VLM only now and then."""

    def warm_up(self) -> None: ...

    def assess(self, images: Sequence[Image], cues: Cues, so_far: Assessment, may_ask: bool = True) -> Assessment: ...


class Semantic:
    is_rationed = True

    def __init__(
        self,
        settings: SemanticSettings,
        banks: Banks,
        image_bank: Callable[[], ImageBank],
        vlm: Callable[[], Vlm],
        centroids: Callable[[], Centroids],
    ) -> None:
        self._settings = settings
        self._banks = banks
        self._image_bank = OnDemand(image_bank)
        self._vlm = OnDemand(vlm)
        self._centroids = OnDemand(centroids)

    def warm_up(self) -> None:
        """Loads every model now. Raises ModelError for one that can't be had."""
        self._image_bank()
        self._centroids()
        self._vlm()

    def assess(self, images: Sequence[Image], cues: Cues, so_far: Assessment, may_ask: bool = True) -> Assessment:
        """`so_far`, with Stage III's steps and score. A model's failure is a step that can't tell, not an error."""
        started_s = time.perf_counter()
        try:
            images = [in_focus(image, cues.focus) for image in images]
            likeness = self._image_bank().likeness(images[0])
            ranked = router.suspects(likeness, cues, self._banks)
            suspects = router.worth_asking(ranked, self._settings.ask_score)
            undecided = may_ask and so_far.outcome is Outcome.CANT_TELL
            cause = self._cause(images, likeness, may_clear=cues.may_clear and not suspects) if undecided else None
        except ModelError as error:
            return so_far.noting(_failed(Stage.ROUTER, error, started_s))

        so_far = so_far.but(score=ranked[0].score)
        sure = [suspect for suspect in ranked if suspect.label and suspect.score >= self._settings.sure_score]
        if not (may_ask and (suspects or cause)):
            return self._without_vlm(so_far, sure, _routed(ranked[0], bool(suspects), None, started_s))

        routed = _routed(ranked[0], bool(suspects), cause, started_s)
        started_s = time.perf_counter()
        try:
            return self._with_vlm(images[0], likeness, suspects, cause, so_far.noting(routed))
        except ModelError as error:
            return self._without_vlm(so_far, sure, routed).noting(_failed(Stage.VLM, error, started_s))

    def _cause(self, images: Sequence[Image], likeness: Likeness, may_clear: bool) -> str | None:
        """What the image bank sees where the change is, if the VLM's agreement would settle the matter."""
        cause = router.plainly_shown(likeness, self._banks)
        if cause in (PERSON, VEHICLE):
            return cause
        harmless = may_clear and cause is not None and self._banks[cause].kind is Kind.HARMLESS
        others = (router.plainly_shown(self._image_bank().likeness(image), self._banks) for image in images[1:])
        return cause if harmless and all(other == cause for other in others) else None

    def _without_vlm(self, so_far: Assessment, sure: list[Suspect], step: Step) -> Assessment:
        if not sure:
            return so_far.noting(step)
        found = router.prevailing(sure, self._banks)
        reason = f"The picture looks very much like {in_words(found.label)}."
        step = step.but(outcome=Outcome.FOUND, confidence=found.score, reason=reason)
        return _found(so_far, step, found.label).but(score=found.score)

    def _with_vlm(
        self, image: Image, likeness: Likeness, suspects: list[Suspect], cause: str | None, so_far: Assessment
    ) -> Assessment:
        model, centroids, banks = self._vlm(), self._centroids(), self._banks
        started_s = time.perf_counter()
        questions = [vlm.question_for(suspect.label, banks) for suspect in suspects] or [vlm.ANYONE_QUESTION]
        answer = model.ask(image, questions)
        named = centroids.classify(answer.caption)
        fused = [vlm.fused(each, odds, named, banks) for each, odds in zip(suspects, answer.log_odds, strict=False)]
        so_far = so_far.but(score=max((suspect.score for suspect in fused), default=so_far.score))

        if anomalies := [suspect for suspect in fused if suspect.score >= self._settings.anomaly_score]:
            found = router.prevailing(anomalies, banks)
            label = vlm.sharpened(found.label, max(likeness, key=likeness.__getitem__), named, banks)
            reason = f"The picture and the VLM's answer together point to {in_words(label)}."
            step = _step(Stage.VLM, Outcome.FOUND, found.score, reason, started_s)
            return _found(so_far, step, label, answer.caption if vlm.agrees(named, label, banks) else "")

        if cause and named == cause:
            if cause in (PERSON, VEHICLE):
                reason = f"The picture and the VLM's description both show a {in_words(cause)}."
                step = _step(Stage.VLM, Outcome.FOUND, AGREEMENT_CONFIDENCE, reason, started_s)
                return _found(so_far, step, cause, answer.caption)
            if vlm.sees_nobody(answer.log_odds[0], answer.caption):
                reason = f"The picture and the VLM's description both put the change down to {in_words(cause)}."
                step = _step(Stage.VLM, Outcome.NORMAL, AGREEMENT_CONFIDENCE, reason, started_s)
                return so_far.decided_by(step).but(caption=answer.caption)

        reason = "The VLM's answer is too weak to report an anomaly." if suspects else "The VLM names no sure cause."
        return so_far.noting(_step(Stage.VLM, Outcome.CANT_TELL, so_far.score, reason, started_s))


def in_focus(image: Image, focus: Box | None) -> Image:
    """The models see few pixels, and tell a fight from a chat far better in a crop around it."""
    rows, columns = image.shape[:2]
    crop = around(focus or WHOLE, (columns, rows), 1.5, 0.4 * min(rows, columns), 1)
    return image[crop.slices(image.shape)]


def unwrapped(model: Model) -> Model:
    return model


def load_semantic(models: ModelSettings, semantic: SemanticSettings, wrap: Wrap = unwrapped) -> Semantic:
    """Reads the banks, and raises SettingsError for a bad one. Each model is loaded when it is first needed."""
    banks = load_banks(semantic.banks, semantic.classes)
    return Semantic(
        semantic,
        banks,
        lambda: ImageBank(banks, wrap(ImageEncoder(models.image_encoder, choose_device(models.device)))),
        lambda: wrap(load_vlm(models)),
        lambda: centroids_for(models, semantic, banks),
    )


def centroids_for(models: ModelSettings, semantic: SemanticSettings, banks: Banks) -> Centroids:
    encoder = SentenceEncoder(models.sentence_encoder, choose_device(models.device))
    return Centroids(banks, encoder, semantic.centroid_similarity)


def _found(so_far: Assessment, step: Step, label: str, caption: str = "") -> Assessment:
    answer = so_far.decided_by(step)
    return answer.but(label=label, category=category_of(label), contextual=step.confidence, caption=caption)


def _routed(likeliest: Suspect, suspect: bool, cause: str | None, started_s: float) -> Step:
    if suspect or cause:
        reason = f"The picture may show {in_words(likeliest.label if suspect else cause or '')}."
        return _step(Stage.ROUTER, Outcome.CANT_TELL, likeliest.score, reason, started_s)
    # Not NORMAL: that nothing alarming shows does not explain a change.
    return _step(Stage.ROUTER, Outcome.CANT_TELL, likeliest.score, "The picture resembles no anomaly.", started_s)


def _failed(stage: Stage, error: ModelError, started_s: float) -> Step:
    log.warning("A model failed.", stage=stage.value, cause=str(error))
    return _step(stage, Outcome.CANT_TELL, 0, str(error), started_s).but(failed=True)


def _step(stage: Stage, outcome: Outcome, confidence: float, reason: str, started_s: float) -> Step:
    ms = round((time.perf_counter() - started_s) * 1000, 1)
    return Step(stage=stage, outcome=outcome, confidence=confidence, reason=reason, ms=ms)
