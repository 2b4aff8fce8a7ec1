"""Stage III's cheap half: scores a picture against the sentence banks, and picks what the VLM is asked about."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from domain.boxes import Image
from domain.labels import FAULTS
from domain.scene import Cues, Opinion
from models.encoders import Vectors
from prototypes.banks import Banks, Kind
from prototypes.image_bank import Likeness

LOG_ODDS_PER_MARGIN = 200
LOG_ODDS_PER_AGITATION = 1.2
CALM, EVEN, WILD = -4.5, -2.25, -1.0
UNMEASURED = -3.5
"""Levels of agitation, for the classes that move."""
UPRIGHT_LOG_ODDS = 2.5
NAMING_MARGIN = 0.005
MAX_SUSPECTS = 3


class Suspect(NamedTuple):
    label: str
    log_odds: float

    @property
    def score(self) -> float:
        return (1 + math.tanh(self.log_odds / 2)) / 2


class Weighed(NamedTuple):
    ranked: list[Suspect]
    doubted: list[Suspect]
    """Those that want the VLM's opinion."""


NO_SUSPECT = Suspect("", -math.inf)


def suspects(likeness: Likeness, cues: Cues, banks: Banks) -> list[Suspect]:
    """The anomalies that a still picture can show, likeliest first. Arson counts as fire, assault as fighting."""
    calm = max((likeness[label] for label, bank in banks.items() if bank.kind is not Kind.ANOMALY), default=0)
    # Flames move wildly too.
    urgent = max((likeness[label] for label, bank in banks.items() if bank.urgent), default=0)
    agitation = UNMEASURED if cues.agitation is None else min(max(cues.agitation, CALM), WILD)
    motion = LOG_ODDS_PER_AGITATION * (agitation - EVEN)
    best: dict[str, float] = {}
    for label, bank in banks.items():
        if bank.kind is Kind.ANOMALY and not bank.needs_time and (label in FAULTS) == cues.suspects_fault:
            seen_as = bank.looks_like or label
            lead = likeness[label] - (max(calm, urgent) if banks[seen_as].moves else calm) - banks[seen_as].margin
            log_odds = LOG_ODDS_PER_MARGIN * lead + (motion if banks[seen_as].moves else 0)
            log_odds -= UPRIGHT_LOG_ODDS * (banks[seen_as].lies and cues.all_upright)
            best[seen_as] = max(best.get(seen_as, -math.inf), log_odds)
    return sorted(map(Suspect._make, best.items()), key=lambda suspect: -suspect.log_odds) or [NO_SUSPECT]


class Router(Protocol):
    def weigh(self, ranked: list[Suspect], embedding: Vectors, images: Sequence[Image]) -> Weighed: ...

    def recall(self, subject: str) -> Opinion | None:
        """An earlier answer about this class, that can stand in for a new one."""

    def remember(self, opinion: Opinion, embedding: Vectors, is_anomalous: bool) -> None: ...


@dataclass(frozen=True)
class CascadeRouter:
    """Sends on the uncertain and the alarming, every time."""

    ask_score: float

    def weigh(self, ranked: list[Suspect], embedding: Vectors, images: Sequence[Image]) -> Weighed:
        return Weighed(ranked, [it for it in ranked[:MAX_SUSPECTS] if it.label and it.score >= self.ask_score])

    def recall(self, subject: str) -> Opinion | None:
        return None

    def remember(self, opinion: Opinion, embedding: Vectors, is_anomalous: bool) -> None:
        pass


def plainly_shown(likeness: Likeness, banks: Banks) -> str | None:
    """The nearest class, if it is clearly nearer than every class of another kind."""
    nearest = max(likeness, key=likeness.__getitem__)
    rival = max((likeness[label] for label, bank in banks.items() if bank.kind is not banks[nearest].kind), default=0)
    return nearest if likeness[nearest] - rival >= NAMING_MARGIN else None


def prevailing(found: list[Suspect], banks: Banks) -> Suspect:
    return max(found, key=lambda suspect: (banks[suspect.label].urgent, suspect.log_odds))
