"""Repairs a stream's timestamps, which may be missing, jump, or run backwards."""

import math

MAX_REORDER_S = 2.0
"""Streams without decoding times step back a little at each B-frame. That is no jump."""


class Timeline:
    """One clock across any number of connections, or loops of a file."""

    def __init__(self) -> None:
        self.position_s = -math.inf
        """The latest decoding time so far."""
        self._shift_s = 0.0
        self._step_s = 0.04
        self._max_gap_s = math.inf
        self._spliced = False

    def splice(self, step_s: float, max_gap_s: float) -> None:
        """What follows is a new stream, to be joined on one frame after the last."""
        self._step_s, self._max_gap_s, self._spliced = step_s, max_gap_s, True

    def place(self, shown_s: float | None, decoded_s: float | None) -> float:
        """When a packet with these timestamps is shown."""
        is_first = self.position_s == -math.inf
        next_s = 0.0 if is_first else self.position_s + self._step_s
        stamp_s = shown_s if decoded_s is None else decoded_s
        if stamp_s is None:
            self.position_s = next_s
            return next_s
        gap_s = stamp_s + self._shift_s - self.position_s
        if not is_first and (self._spliced or not -MAX_REORDER_S <= gap_s <= self._max_gap_s):
            self._shift_s = next_s - stamp_s
        self._spliced = False
        self.position_s = max(self.position_s, stamp_s + self._shift_s)
        return (stamp_s if shown_s is None else shown_s) + self._shift_s
