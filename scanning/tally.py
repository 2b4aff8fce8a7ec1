"""Where the cascade's work ended, and what each stage cost."""

from collections import Counter

from domain.assessment import Assessment, Outcome, Stage
from domain.scan import Stats


class Tally:
    def __init__(self) -> None:
        self._exits: Counter[Stage] = Counter()
        self._runs: Counter[Stage] = Counter()
        self._ms = dict.fromkeys(Stage, 0.0)

    def count(self, final: Assessment) -> None:
        # Stage II runs on the way to Stage III, and ends nothing but what it clears.
        last = final.trace[-1].stage if final.trace else final.stage
        self._exits[
            last if last in (Stage.ROUTER, Stage.VLM) or final.outcome is Outcome.CANT_TELL else final.stage
        ] += 1
        for step in final.trace:
            self._runs[step.stage] += 1
            self._ms[step.stage] += step.ms

    @property
    def stats(self) -> Stats:
        return Stats(
            windows=self._exits.total(),
            vlm_calls=self._runs[Stage.VLM],
            exits={stage: self._exits[stage] for stage in Stage},
            runs={stage: self._runs[stage] for stage in Stage},
            mean_ms={stage: round(self._ms[stage] / max(self._runs[stage], 1), 1) for stage in Stage},
        )
