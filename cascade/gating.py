"""MemoVAD's uncertainty-aware gate: Eq. 13, and the other policies of the paper's Table 4."""

import math
import random

from configs.memovad import MemoVadSettings


class Gate:
    def __init__(
        self, settings: MemoVadSettings, uncertain: float = 0.25, similar: float = 0.85, seed: int | None = None
    ) -> None:
        """The settings' thresholds come before those given here, whose defaults are for no trained student."""
        self._settings = settings
        self._uncertain = uncertain if settings.uncertain is None else settings.uncertain
        self.similar = similar if settings.similar is None else settings.similar
        self._chance = random.Random(seed)

    def triggers(self, uncertainty: float, belief: float, similarity: float) -> bool:
        """`similarity` is -1 for an empty memory."""
        is_uncertain, is_novel = uncertainty > self._uncertain, similarity < self.similar
        entropy = -sum(share * math.log2(share) for share in (belief, 1 - belief) if share > 0)
        asks = {
            "hybrid": is_uncertain and is_novel,
            "either": is_uncertain or is_novel,
            "uncertainty": is_uncertain,
            "similarity": is_novel,
            "entropy": entropy > self._uncertain,
            "always": True,
        }
        policy = self._settings.gate
        return policy != "never" and (self._chance.random() < self._settings.audit or asks.get(policy, False))
