"""Settings for the MemoVAD router."""

from pathlib import Path
from typing import Literal

from pydantic import Field

from configs.section import Section, Share

GatePolicy = Literal["hybrid", "either", "uncertainty", "similarity", "entropy", "always", "random", "never"]


class MemorySettings(Section):
    size: int = Field(2048, ge=1, le=100_000, description="N_max, in entries.")
    eviction: Literal["diversity", "fifo", "random", "lru"] = Field(
        "diversity", description="`diversity` evicts the most redundant key; or `fifo`, `random`, `lru`."
    )
    normal_life_s: float = Field(
        7 * 86400, ge=0, description="How long a normal verdict is kept. 0 keeps only anomalies, as in the paper."
    )


class MemoVadSettings(Section):
    weights: Path | None = Field(None, description="From `train memovad`. Left out, the sentence banks give evidence.")
    backbone: str | None = Field(None, description="A VideoMAE model. Left out: the image encoder's embedding.")
    gate: GatePolicy = Field(
        "hybrid",
        description="When the teacher is asked: `hybrid` (uncertain and novel), `either`, `uncertainty`, `similarity`, "
        "`entropy`, `always`, `random` (at the `audit` rate) or `never`.",
    )
    uncertain: Share | None = Field(None, description="τ_unc. Left out: what training chose, or 0.25.")
    similar: float | None = Field(None, ge=-1, le=1, description="τ_sim. Left out: what training chose, or 0.85.")
    audit: Share = Field(0.002, description="The share of clips that is asked about whatever the gate says.")
    memory: MemorySettings = MemorySettings()
