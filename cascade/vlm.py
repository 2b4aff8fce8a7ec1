"""Stage III's dear half: what the VLM is asked, and how its answer is fused with the cheap score."""

import re

from cascade.router import Suspect
from domain.labels import in_words
from prototypes.banks import Banks, Kind

ANYONE_QUESTION = "Is there a person in this picture?"

VLM_EVEN_LOG_ODDS = -1.25
"""Small models lean to no: they say it of nearly every fight, only less firmly."""
VLM_MAX_LOG_ODDS = 2.0
"""Large models are sure of everything; capped, none can overrule the picture alone."""
CAPTION_LOG_ODDS = 1.0

_SOMEONE = re.compile(
    r"\b(persons?|people|(wo)?m[ae]n|boys?|girls?|child(ren)?|kids?|some(one|body)|figures?|silhouettes?|humans?"
    r"|pedestrians?|individuals?|workers?|intruders?|cyclists?|crowds?|couple|guy|lady|s?he)\b",
    re.IGNORECASE,
)


def question_for(label: str, banks: Banks) -> str:
    return banks[label].question or f"Does this picture show {in_words(label)}?"


def agrees(caption_class: str | None, label: str, banks: Banks) -> bool:
    return caption_class is not None and label in (caption_class, banks[caption_class].looks_like)


def fused(suspect: Suspect, vlm_log_odds: float | None, caption_class: str | None, banks: Banks) -> Suspect:
    """The cheap score, the yes/no answer and the caption's class, added as log-odds. Silence adds nothing."""
    log_odds = suspect.log_odds
    if vlm_log_odds is not None:
        log_odds += max(min(vlm_log_odds - VLM_EVEN_LOG_ODDS, VLM_MAX_LOG_ODDS), -VLM_MAX_LOG_ODDS)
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
