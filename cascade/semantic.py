"""Stage III: the router's cheap score, then, for the uncertain and the alarming, the VLM."""

import time
from collections.abc import Callable, Sequence
from typing import Protocol

import structlog

from cascade import router, vlm
from cascade.memovad import MemoVad
from cascade.router import CascadeRouter, Router, Suspect
from cascade.search import around
from configs.models import ModelSettings, SemanticSettings
from configs.settings import Settings
from domain.assessment import Assessment, Embedding, Outcome, Stage, Step
from domain.boxes import WHOLE, Box, Image
from domain.errors import ModelError
from domain.feedback import Correction
from domain.labels import PERSON, VEHICLE, Category, in_words
from domain.scene import Cues, Opinion
from models.device import choose_device
from models.encoders import ImageEncoder, SentenceEncoder
from models.on_demand import OnDemand
from models.vlm import Vlm, load_vlm
from prototypes.banks import Banks, Kind, load_banks
from prototypes.centroids import Centroids
from prototypes.feedback import Feedback
from prototypes.image_bank import ImageBank, Likeness

log = structlog.get_logger()


class Wrap(Protocol):
    """Puts something around each model as it is loaded, such as a cache."""

    def __call__[Model](self, model: Model) -> Model: ...


class StageThree(Protocol):
    def warm_up(self) -> None: ...

    def assess(self, images: Sequence[Image], cues: Cues, so_far: Assessment) -> Assessment: ...


class Semantic:
    def __init__(
        self,
        settings: Settings,
        banks: Banks,
        image_bank: Callable[[], ImageBank],
        vlm: Callable[[], Vlm],
        centroids: Callable[[], Centroids],
    ) -> None:
        self.memovad = OnDemand(lambda: MemoVad(settings))
        self._has_student = bool(settings.memovad.weights or settings.memovad.backbone)
        self._settings = settings.semantic
        self._banks = banks
        self.feedback = Feedback((), banks)
        self._image_bank = OnDemand(image_bank)
        self._vlm = OnDemand(vlm)
        self._centroids = OnDemand(centroids)

    def warm_up(self) -> None:
        """Loads every model now. Raises ModelError for one that can't be had."""
        if self._has_student:
            self.memovad()
        self._image_bank()
        self._centroids()
        self._vlm()

    def assess(
        self, images: Sequence[Image], cues: Cues, so_far: Assessment, ask_from: float = 0, via: Router | None = None
    ) -> Assessment:
        """`so_far`, with Stage III's steps and score. A model's failure is a step that can't tell, not an error.

        Under a cheap score of `ask_from` the VLM is spared.
        """
        started_s, via = time.perf_counter(), via or CascadeRouter(self._settings.ask_score)
        try:
            telling, images = crops_of(images, cues)
            likeness = self._image_bank().likeness(embedding := self._image_bank().embed(telling))
            so_far = so_far.but(embedding=(stored := self._image_bank().stored(embedding)))
            likeness = self.feedback.moved(likeness, embedding, stored.space, cues.camera)
            ranked, doubted = via.weigh(router.suspects(likeness, cues, self._banks), embedding, images)
            may_ask = ranked[0].score >= ask_from
            is_undecided = may_ask and so_far.outcome is Outcome.CANT_TELL
            cause = (
                self._cause(images, likeness, cues.may_clear and ranked[0].score < self._settings.ask_score)
                if is_undecided
                else None
            )
        except ModelError as error:
            return so_far.noting(_failed(Stage.ROUTER, error, started_s))
        so_far, matter = so_far.but(score=ranked[0].score), vlm.Matter(doubted, cause, likeness)
        sure = [suspect for suspect in ranked if suspect.label and suspect.score >= self._settings.sure_score]
        routed = _routed(ranked[0], matter.subject, started_s)
        if matter.subject and (recalled := via.recall(matter.subject)):
            return self._judged(matter, recalled, so_far, Stage.ROUTER, started_s)
        if not (may_ask and matter.subject):
            return self._without_vlm(so_far, sure, routed)
        try:
            return self._with_vlm(telling[-1], matter, so_far.noting(routed), via)
        except ModelError as error:
            return self._without_vlm(so_far, sure, routed).noting(_failed(Stage.VLM, error, started_s))

    def learn_from(self, corrections: Sequence[Correction]) -> None:
        self.feedback = Feedback(corrections, self._banks)

    def phrase(self, words: str) -> Embedding:
        return self._image_bank().phrase(words)

    def _cause(self, images: Sequence[Image], likeness: Likeness, may_clear: bool) -> str | None:
        """What the image bank sees where the change is, if the VLM's agreement would settle the matter."""
        cause, bank = router.plainly_shown(likeness, self._banks), self._image_bank()
        if cause in (PERSON, VEHICLE):
            return cause
        harmless = may_clear and cause is not None and self._banks[cause].kind is Kind.HARMLESS
        ends = images[1 :: max(1, len(images) - 2)]
        others = (router.plainly_shown(bank.likeness(bank.embed([image])), self._banks) for image in ends)
        return cause if harmless and all(other == cause for other in others) else None

    def _without_vlm(self, so_far: Assessment, sure: list[Suspect], step: Step) -> Assessment:
        if not sure:
            return so_far.noting(step)
        found = router.prevailing(sure, self._banks)
        reason = f"The picture looks very much like {in_words(found.label)}."
        step = step.but(outcome=Outcome.FOUND, confidence=found.score, reason=reason)
        return vlm.found(so_far, step, found.label).but(score=found.score)

    def _with_vlm(self, image: Image, matter: vlm.Matter, so_far: Assessment, via: Router) -> Assessment:
        model, centroids = self._vlm(), self._centroids()
        started_s, questions = time.perf_counter(), matter.questions(self._banks)
        answer = model.ask(image, list(questions.values()))
        meaning, log_odds = centroids.embed(answer.caption), dict(zip(questions, answer.log_odds, strict=True))
        opinion = Opinion(caption=answer.caption, named=centroids.class_of(meaning), log_odds=log_odds)
        final = self._judged(matter, opinion, so_far, Stage.VLM, started_s)
        via.remember(opinion, meaning, final.stage is Stage.VLM and final.category is Category.ANOMALY)
        return final

    def _judged(
        self, matter: vlm.Matter, opinion: Opinion, so_far: Assessment, stage: Stage, started_s: float
    ) -> Assessment:
        blank = _step(stage, Outcome.CANT_TELL, 0, "", started_s)
        return vlm.judged(matter, opinion, so_far, blank, self._banks, self._settings.anomaly_score)


def crops_of(images: Sequence[Image], cues: Cues) -> tuple[list[Image], list[Image]]:
    """The one or two that tell most, and all in their order."""
    crops = [_in_focus(image, cues.focus) for image in images]
    return ([crops[0], _in_focus(images[-1], cues.wildest)], crops[:-1]) if cues.wildest else (crops[:1], crops)


def _in_focus(image: Image, focus: Box | None) -> Image:
    """The models see few pixels, and tell a fight from a chat far better in a crop around it."""
    rows, columns = image.shape[:2]
    crop = around(focus or WHOLE, (columns, rows), 1.5, 0.4 * min(rows, columns), 1)
    return image[crop.slices(image.shape)]


def unwrapped[Model](model: Model) -> Model:
    return model


def load_semantic(settings: Settings, wrap: Wrap = unwrapped) -> Semantic:
    """Reads the banks, and raises SettingsError for a bad one. Each model is loaded when it is first needed."""
    models, semantic = settings.models, settings.semantic
    banks = load_banks(semantic.banks, semantic.classes)
    return Semantic(
        settings,
        banks,
        lambda: ImageBank(banks, wrap(ImageEncoder(models.image_encoder, choose_device(models.device)))),
        lambda: wrap(load_vlm(models)),
        lambda: centroids_for(models, semantic, banks),
    )


def centroids_for(models: ModelSettings, semantic: SemanticSettings, banks: Banks) -> Centroids:
    encoder = SentenceEncoder(models.sentence_encoder, choose_device(models.device))
    return Centroids(banks, encoder, semantic.centroid_similarity)


def _routed(likeliest: Suspect, subject: str | None, started_s: float) -> Step:
    # Never NORMAL: that nothing alarming shows does not explain a change.
    reason = f"The picture may show {in_words(subject)}." if subject else "The picture resembles no anomaly."
    return _step(Stage.ROUTER, Outcome.CANT_TELL, likeliest.score, reason, started_s)


def _failed(stage: Stage, error: ModelError, started_s: float) -> Step:
    log.warning("A model failed.", stage=stage.value, cause=str(error))
    return _step(stage, Outcome.CANT_TELL, 0, str(error), started_s).but(failed=True)


def _step(stage: Stage, outcome: Outcome, confidence: float, reason: str, started_s: float) -> Step:
    ms = round((time.perf_counter() - started_s) * 1000, 1)
    return Step(stage=stage, outcome=outcome, confidence=confidence, reason=reason, ms=ms)
