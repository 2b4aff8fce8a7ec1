"""Notices a stream whose packets keep coming while its picture is stuck.

An encoder hides the sensor's noise between keyframes, so a still scene at a low bitrate stands as still as a frozen
one. Each keyframe, though, is a fresh picture of that noise, and only a frozen stream has none to show.
"""

import statistics
from collections import deque
from typing import NamedTuple

import cv2

from cameras.picture import Picture
from domain.boxes import Image

FROZEN_S = 45.0
MAX_STEP_LEVELS = 0.02
"""The mean difference from one look to the next, between keyframes."""
MAX_JUMP_LEVELS = 0.45
"""The same, across a keyframe. Live cameras measure 0.7 and more; a frozen one's encoder, at its best, 0.3 or less."""


LIVELY_JUMPS = 3
"""This many keyframes in a row with noise in them show that a camera has some."""
STUCK_REASON = "The picture is stuck, though video still arrives."


class _Step(NamedTuple):
    from_s: float
    levels: float
    is_jump: bool


class Freeze:
    def __init__(self) -> None:
        self._last: tuple[Image, Picture] | None = None
        self._steps: deque[_Step] = deque()
        self.since_s: float | None = None
        """Set once it has been stuck for long enough to be sure."""
        self._jumps: deque[float] = deque(maxlen=LIVELY_JUMPS)
        self._has_stalled = False

    @property
    def doubt(self) -> str | None:
        """Why its picture may not be of this moment. A dismissal can't wait for the fault to be sure."""
        if self.since_s is not None:
            return STUCK_REASON
        return "The picture has lost its sensor's noise, and may be stuck." if self._has_stalled else None

    def forget(self) -> None:
        self._steps.clear()
        self.since_s, self._has_stalled = None, False

    def look(self, picture: Picture, has_moved: bool) -> None:
        samples, last = picture.samples, self._last
        self._last = samples, picture
        if last is None or has_moved or last[0].shape != samples.shape:
            self.forget()
            return
        levels = cv2.norm(samples, last[0], cv2.NORM_L1) / samples.size
        self._steps.append(_Step(last[1].time_s, levels, picture.keyframe_s != last[1].keyframe_s))
        if self._steps[-1].is_jump:
            self._note_jump(levels)
        if picture.time_s - self._steps[0].from_s < FROZEN_S:
            return
        steps = [step.levels for step in self._steps if not step.is_jump] or [0]
        jumps = [step.levels for step in self._steps if step.is_jump]
        is_stuck = statistics.median(steps) < MAX_STEP_LEVELS and bool(jumps) and min(jumps) < MAX_JUMP_LEVELS
        # Noise that is plainly back ends it at once.
        if self.since_s is not None and min(step.levels for step in list(self._steps)[-4:]) > MAX_JUMP_LEVELS:
            is_stuck = False
            self._steps = deque([self._steps[-1]])
        self.since_s = (self._steps[0].from_s if self.since_s is None else self.since_s) if is_stuck else None
        self._steps.popleft()

    def _note_jump(self, levels: float) -> None:
        stalls = self._is_lively() and levels < min(MAX_JUMP_LEVELS, min(self._jumps) / 2)
        self._jumps.append(levels)
        self._has_stalled = stalls or (self._has_stalled and not self._is_lively())

    def _is_lively(self) -> bool:
        return len(self._jumps) == LIVELY_JUMPS and min(self._jumps) > MAX_JUMP_LEVELS
