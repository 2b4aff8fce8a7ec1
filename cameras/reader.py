"""The one connection to a camera: fills its ring buffer, and reconnects for as long as it takes."""

import math
import random
import threading
import time
from collections.abc import Callable
from pathlib import Path

import structlog

from cameras.looks import LookPlan
from cameras.ring import Ring
from cameras.source import OPEN_TIMEOUT_S, READ_TIMEOUT_S, SILENCE, LoginRefusedError, Source, open_source
from cameras.timeline import Timeline
from domain.errors import VideoError
from domain.presence import Link

log = structlog.get_logger()

FIRST_WAIT_S = 0.5
MAX_WAIT_S = 10.0
LOGIN_WAIT_S = 60.0
MAX_LOGIN_WAIT_S = 900.0
"""Cameras lock a client out after a few quick failures."""
MAX_LAG_S = 1.5
HOPELESS_LAG_S = 30.0
"""A new connection drops what has queued up in the old one."""
CLOCK_DRIFT = 0.002
"""How much slower than ours a camera's clock may run."""
STEADY_S = 10.0
"""A connection that lasted this long was no part of the same outage."""


def wait_before_retry_s(failures: int, login_refused: bool) -> float:
    first_s, most_s = (LOGIN_WAIT_S, MAX_LOGIN_WAIT_S) if login_refused else (FIRST_WAIT_S, MAX_WAIT_S)
    return min(first_s * 2 ** min(failures - 1, 20), most_s) * random.uniform(0.6, 1)


class Reader:
    def __init__(
        self, name: str, location: str | Path, buffer_s: float, now_s: Callable[[], float], aspect: float | None = None
    ) -> None:
        self._aspect = aspect
        self.ring = Ring(buffer_s)
        self.is_look_due = threading.Event()
        self.plan = LookPlan()
        self._link = Link.CONNECTING
        self._problem: str | None = None
        self._heard_s = time.monotonic()
        self._log = log.bind(camera=name)
        self._location = location
        self._now_s = now_s
        self._timeline = Timeline()
        self._playing_since_s = math.nan
        self._failures = self._refusals = 0
        self._lag_s = 0.0

    @property
    def lateness(self) -> str | None:
        """Why its newest video may not be of this moment."""
        return "The video arrives late, so it may not show the alarm's time." if self._lag_s > MAX_LAG_S else None

    @property
    def link(self) -> Link:
        return Link.OFFLINE if self.problem else self._link

    @property
    def problem(self) -> str | None:
        """Why it is offline. Silence is timed here, because closing a stalled stream blocks as long as reading it."""
        patience_s = OPEN_TIMEOUT_S if self._link is Link.CONNECTING else READ_TIMEOUT_S
        return self._problem or (SILENCE if time.monotonic() - self._heard_s > patience_s else None)

    def run(self, stop: threading.Event) -> None:
        while not stop.is_set():
            try:
                with open_source(self._location) as source:
                    self._read(source, stop)
            except VideoError as error:
                self._fail(error, stop)

    def _read(self, source: Source, stop: threading.Event) -> None:
        video_format = source.format.shown_as(self._aspect)
        is_live, opened_s, has_keyframe = source.is_live, time.monotonic(), False
        self._lag_s, quickest_s = math.inf if source.is_delayed else 0.0, math.inf
        for packet in source.packets(self._timeline):
            if stop.is_set():
                return
            if not is_live:
                self._keep_pace()
            elif has_keyframe and self.problem:
                raise VideoError(SILENCE)  # this packet is no sign of life: the read timed out, and gave up its last
            self._heard_s = time.monotonic()
            if is_live and not source.is_raw:
                delay_s = (self._heard_s - opened_s) * (1 - CLOCK_DRIFT) - self._timeline.position_s
                self._lag_s = delay_s - (quickest_s := min(quickest_s, delay_s))
                if self._lag_s > HOPELESS_LAG_S:
                    raise VideoError("its video fell ever further behind")
            if not has_keyframe:
                has_keyframe = packet.is_keyframe
                self._link, self._problem = Link.ONLINE if has_keyframe else Link.WAITING_FOR_KEYFRAME, None
            if has_keyframe:
                self.ring.add(video_format, packet, self._now_s() - self._timeline.position_s)
                if self.plan.is_due(packet):
                    self.is_look_due.set()
            if self._failures and time.monotonic() - opened_s > STEADY_S:
                self._failures = self._refusals = 0
                self._log.info("The camera is back.")
        if is_live or not has_keyframe:
            raise VideoError("the stream ended" if has_keyframe else "it sent no picture")

    def _keep_pace(self) -> None:
        """Plays a recording in real time."""
        early_s = self._playing_since_s + self._timeline.position_s - time.monotonic()
        if early_s > 0:
            time.sleep(min(early_s, MAX_WAIT_S))
        elif not early_s > -1:
            self._playing_since_s = time.monotonic() - self._timeline.position_s

    def _fail(self, error: VideoError, stop: threading.Event) -> None:
        self._problem = str(error)
        is_refusal = isinstance(error, LoginRefusedError)
        if not self._failures or (is_refusal and not self._refusals):
            self._log.warning("The camera is offline, and will be tried again.", cause=self.problem)
        self._failures += 1
        self._refusals += is_refusal
        stop.wait(wait_before_retry_s(self._refusals if is_refusal else self._failures, is_refusal))
