"""Stage III's dear half: what the VLM is asked, and how its answer is fused with the cheap score."""

import re
from typing import NamedTuple

from cascade.router import Suspect, prevailing
from domain.assessment import Assessment, Outcome, Stage, Step
from domain.labels import PERSON, VEHICLE, category_of, in_words
from domain.scene import Opinion
from prototypes.banks import Banks, Kind
from prototypes.image_bank import Likeness

ANYONE_QUESTION = "Is there a person in this picture?"

VLM_MAX_LOG_ODDS = 2.0
"""Large models are sure of everything; capped, none can overrule the picture alone."""
CAPTION_LOG_ODDS = 1.0
AGREEMENT_CONFIDENCE = 0.6
"""Two weak witnesses that name the same thing. A convention, not a measured rate."""

_SOMEONE = re.compile(
    r"\b(persons?|people|(wo)?m[ae]n|boys?|girls?|child(ren)?|kids?|some(one|body)|figures?|silhouettes?|humans?"
    r"|pedestrians?|individuals?|workers?|intruders?|cyclists?|crowds?|couple|guy|lady|s?he)\b",
    re.IGNORECASE,
)


class Matter(NamedTuple):
    """What there is to settle about a picture."""

    suspects: list[Suspect]
    cause: str | None
    """What may explain the change: a person, a vehicle, or something harmless."""
    likeness: Likeness

    @property
    def subject(self) -> str | None:
        return self.suspects[0].label if self.suspects else self.cause

    def questions(self, banks: Banks) -> dict[str, str]:
        asked = {it: banks[it].question or f"Does this picture show {in_words(it)}?" for it, _ in self.suspects}
        return asked | ({self.cause: ANYONE_QUESTION} if self.cause else {})


def judged(
    matter: Matter, opinion: Opinion, so_far: Assessment, blank: Step, banks: Banks, enough: float
) -> Assessment:
    """`blank` has the stage that gave the opinion: the VLM, or the router's memory."""
    named, cause, whose = opinion.named, matter.cause, "the VLM's" + (" earlier" if blank.stage is Stage.ROUTER else "")
    scored = [fused(it, opinion.log_odds.get(it.label), named, banks) for it in matter.suspects]
    so_far = so_far.but(score=max((suspect.score for suspect in scored), default=so_far.score))
    if anomalies := [suspect for suspect in scored if suspect.score >= enough]:
        gravest = prevailing(anomalies, banks)
        label = sharpened(gravest.label, max(matter.likeness, key=matter.likeness.__getitem__), named, banks)
        reason = f"The picture and {whose} answer together point to {in_words(label)}."
        step = blank.but(outcome=Outcome.FOUND, confidence=gravest.score, reason=reason)
        is_telling = blank.stage is Stage.VLM and agrees(named, label, banks)
        return found(so_far, step, label, opinion.caption if is_telling else "")
    if cause and named == cause:
        caption = opinion.caption if blank.stage is Stage.VLM else ""
        agreed = blank.but(confidence=AGREEMENT_CONFIDENCE)
        if cause in (PERSON, VEHICLE):
            reason = f"The picture and {whose} description both show a {in_words(cause)}."
            return found(so_far, agreed.but(outcome=Outcome.FOUND, reason=reason), cause, caption)
        if sees_nobody(opinion.log_odds.get(cause), opinion.caption):
            reason = f"The picture and {whose} description both put the change down to {in_words(cause)}."
            return so_far.decided_by(agreed.but(outcome=Outcome.NORMAL, reason=reason)).but(caption=caption)
    reason = "is too weak to report an anomaly" if matter.suspects else "names no sure cause"
    return so_far.noting(blank.but(confidence=so_far.score, reason=f"T{whose[1:]} answer {reason}."))


def found(so_far: Assessment, step: Step, label: str, caption: str = "") -> Assessment:
    answer = so_far.decided_by(step)
    return answer.but(label=label, category=category_of(label), contextual=step.confidence, caption=caption)


def agrees(caption_class: str | None, label: str, banks: Banks) -> bool:
    return caption_class is not None and label in (caption_class, banks[caption_class].looks_like)


def fused(suspect: Suspect, vlm_log_odds: float | None, caption_class: str | None, banks: Banks) -> Suspect:
    """The cheap score, the yes/no answer and the caption's class, added as log-odds. Silence adds nothing."""
    log_odds = suspect.log_odds
    if vlm_log_odds is not None:
        log_odds += max(min(vlm_log_odds + banks[suspect.label].reluctance, VLM_MAX_LOG_ODDS), -VLM_MAX_LOG_ODDS)
    # A calm caption takes nothing off: small models describe most fights as "a man is walking".
    if agrees(caption_class, suspect.label, banks):
        log_odds += CAPTION_LOG_ODDS
    return Suspect(suspect.label, log_odds)


def sharpened(label: str, picture_class: str | None, caption_class: str | None, banks: Banks) -> str:
    """A narrower class, such as robbery for weapon, where the picture and the caption both name it."""
    if caption_class is None or caption_class != picture_class or banks[label].urgent:
        return label
    named = banks[caption_class]
    return caption_class if named.kind is Kind.ANOMALY and (named.looks_like == label or named.needs_time) else label


def sees_nobody(anyone_log_odds: float | None, caption: str) -> bool:
    """A man who walks in the rain can lie nearest the centroid of rain, so the words are read as well."""
    return anyone_log_odds is not None and anyone_log_odds < 0 and not _SOMEONE.search(caption)
