"""Notices that work is being shed or refused, which the monitor reports as a fault of the system."""

from collections import deque

from agents.overview import Overview
from cameras.lookout import WINDOW_S

PERIOD_S = 60.0
MAX_SHED_S = 20.0
"""Of video with movement in it, in that period. A moment's hitch is no fault."""
MAX_UNSCORED_S = 90.0
HOLD_S = 300.0


class Strain:
    def __init__(self) -> None:
        self._totals: deque[tuple[float, tuple[float, float, int]]] = deque()
        self._last: tuple[str, float] = "", 0.0

    def trouble(self, now: Overview, now_s: float) -> str | None:
        shed_s, counted = sum(camera.shed_s for camera in now.cameras.values()), now.counters.get
        self._totals.append(
            (now_s, totals := (shed_s, WINDOW_S * counted("shed_semantic_tasks", 0), counted("refused_alarms", 0)))
        )
        while len(self._totals) > 2 and self._totals[1][0] < now_s - PERIOD_S:
            self._totals.popleft()
        unwatched_s, unscored_s, refused = (it - before for it, before in zip(totals, self._totals[0][1], strict=True))
        if refused > 0:
            self._last = "Alarms are being refused, because too many are waiting.", now_s
        elif not now.ready:
            self._totals = deque([self._totals[-1]])  # what is shed while models load says nothing of the machine
        elif unwatched_s > MAX_SHED_S or unscored_s > MAX_UNSCORED_S:
            lost = "watched" if unwatched_s > MAX_SHED_S else "checked for anomalies"
            self._last = f"The workers are behind, so some video is not {lost}. Alarms come first.", now_s
        return self._last[0] if self._last[0] and now_s - self._last[1] < HOLD_S else None
