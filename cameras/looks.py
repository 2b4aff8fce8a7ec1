"""Which moments of a stream are looked at: early in a GOP, since a picture needs all from its keyframe on decoded."""

import math

from domain.video import Packet

MAX_GAP_S = 1.35
"""Often enough to catch somebody who crosses the view in a second and a half."""
MIN_GAP_S = 0.65
MAX_GOP_S = 60


def looks_within(gop_s: float) -> list[float]:
    """In seconds after its keyframe. All that follows the last one goes undecoded."""
    last_s = max(gop_s - MAX_GAP_S, 0)
    steps = math.ceil(last_s / MAX_GAP_S - 1e-6)
    return [last_s * step / steps for step in range(steps + 1)] if steps else [0.0]


class LookPlan:
    """For a live stream, whose next GOP is expected to be like its last."""

    def __init__(self) -> None:
        self._keyframe_s = self._looked_s = -math.inf
        self._planned_s: list[float] = []
        self.gop_s: float | None = None

    def is_due(self, packet: Packet) -> bool:
        now_s = packet.time_s
        if packet.is_keyframe:
            gop_s = min(max(now_s - self._keyframe_s, 0), MAX_GOP_S)
            self.gop_s, self._keyframe_s = gop_s if self._keyframe_s > -math.inf else None, now_s
            self._planned_s = [now_s + it for it in looks_within(gop_s)[1:]]
            is_due = now_s + gop_s - self._looked_s > MAX_GAP_S or gop_s >= MIN_GAP_S
        elif is_due := bool(self._planned_s) and now_s >= self._planned_s[0]:
            del self._planned_s[0]
        if is_due := is_due or now_s - self._looked_s > MAX_GAP_S + 0.1:
            self._looked_s = now_s
        return is_due
