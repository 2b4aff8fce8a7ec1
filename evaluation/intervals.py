"""A figure with its 95 % bootstrap interval. Whole groups are drawn, because clips of one camera are alike."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Protocol

import numpy as np

from domain.value import Value

DRAWS = 300


class Grouped(Protocol):
    @property
    def group(self) -> str: ...


class Figure(Value):
    value: float | None
    """None where the cases can't give it."""
    low: float | None = None
    high: float | None = None

    def __str__(self) -> str:
        if self.value is None:
            return "none"
        return f"{self.value:.3f}" + ("" if self.low is None else f" ({self.low:.3f} to {self.high:.3f})")


def figure[G: Grouped](cases: Sequence[G], measure: Callable[[Sequence[G]], float | None]) -> Figure:
    by_group: defaultdict[str, list[G]] = defaultdict(list)
    for case in cases:
        by_group[case.group].append(case)
    groups, value = list(by_group.values()), measure(cases) if cases else None
    if value is None or len(groups) < 2:
        return Figure(value=value)
    draws = np.random.default_rng(0).integers(len(groups), size=(DRAWS, len(groups)))
    values = [measure([case for index in draw for case in groups[index]]) for draw in draws]
    low, high = np.quantile([it for it in values if it is not None], (0.025, 0.975))
    return Figure(value=value, low=low, high=high)


def share(flags: Sequence[bool]) -> float | None:
    return sum(flags) / len(flags) if flags else None
