"""Operators' marks move a camera's anomaly prototypes, by a bounded moving average. They touch nothing else."""

from collections.abc import Iterable

import numpy as np

from domain.feedback import Correction
from domain.labels import in_words
from domain.scene import Opinion
from models.encoders import Vectors, unit
from prototypes.banks import Banks, Kind
from prototypes.image_bank import Likeness, vector_of

RATE = 0.3
MAX_SHIFT = 0.015
"""Of cosine, which is 3 in log-odds: a plain fire is still reported after any number of false ones."""
ALIKE = 0.8
"""Pictures less alike than this are other scenes, and are not affected."""
SURE_LOG_ODDS = 5.0


class Feedback:
    """Worked out afresh from all the marks, oldest first, so that undoing one leaves no trace."""

    def __init__(self, corrections: Iterable[Correction], banks: Banks) -> None:
        self.corrections = [it for it in corrections if it.label in banks and banks[it.label].kind is Kind.ANOMALY]
        self._averages: dict[tuple[str, str], dict[tuple[str, bool], Vectors]] = {}
        for it in self.corrections:
            own = self._averages.setdefault((it.embedding.space, it.camera), {})
            broad = banks[it.label].looks_like or it.label
            for label in (label for label, bank in banks.items() if broad in (label, bank.looks_like)):
                own[label, it.is_there] = (1 - RATE) * own.get((label, it.is_there), 0) + RATE * vector_of(it.embedding)

    def moved(self, likeness: Likeness, picture: Vectors, space: str, camera: str) -> Likeness:
        moved = dict(likeness)
        for (label, is_there), average in self._averages.get((space, camera), {}).items():
            pull = float(np.linalg.norm(average)) * max(float(unit(average) @ picture) - ALIKE, 0) / (1 - ALIKE)
            moved[label] += MAX_SHIFT * min(pull, 1) * (1 if is_there else -1)
        return moved


def opinion_in(correction: Correction) -> Opinion:
    caption = f"An operator says that this is {'' if correction.is_there else 'no '}{in_words(correction.label)}."
    return Opinion(
        caption=caption, named=None, log_odds={correction.label: SURE_LOG_ODDS * (2 * correction.is_there - 1)}
    )
