"""What every way in for alarms has in common: it listens, says how it is, and is started again when it fails."""

import threading
import time
from collections.abc import Callable
from typing import Protocol

import structlog

from cameras.reader import wait_before_retry_s
from domain.alarm import AlarmPayload
from domain.errors import MessageError, SourceError

log = structlog.get_logger()

PATIENCE_S = 30.0
"""A source that is down for this long is a fault."""


class Inlet:
    """Where one source hands in its alarms, and its health."""

    def __init__(self, name: str, append: Callable[[bytes], object], count: Callable[[str], None]) -> None:
        self.name = name
        self.problem: str | None = "it is connecting"
        self.failures = 0
        self._append = append
        self._count = count
        self._down_since_s = time.monotonic()

    @property
    def fault(self) -> str | None:
        is_lasting = self.problem and time.monotonic() - self._down_since_s >= PATIENCE_S
        return f"The alarm source {self.name} is down: {self.problem}." if is_lasting else None

    def take(self, read: Callable[[], AlarmPayload | None]) -> None:
        """Once this returns, the alarm is on the stream. A malformed one is counted and skipped."""
        try:
            if alarm := read():
                self._append(alarm.as_json())
        except (MessageError, ValueError) as error:
            log.warning("A malformed message was skipped.", source=self.name, cause=str(error).partition("\n")[0])
            self._count(f"malformed_{self.name.partition(' ')[0]}_messages")

    def up(self) -> None:
        self.problem, self.failures = None, 0

    def down(self, problem: str) -> None:
        if not self.failures:
            log.warning("An alarm source is down, and will be tried again.", source=self.name, cause=problem)
        if self.problem is None:
            self._down_since_s = time.monotonic()
        self.problem, self.failures = problem, self.failures + 1


class Source(Protocol):
    name: str

    def listen(self, inlet: Inlet, stop: threading.Event) -> None:
        """Until it is stopped. Raises SourceError when its peer is lost."""


def keep_listening(source: Source, inlet: Inlet, stop: threading.Event) -> None:
    while not stop.is_set():
        try:
            source.listen(inlet, stop)
        except SourceError as error:
            inlet.down(str(error))
            stop.wait(wait_before_retry_s(inlet.failures, error.is_login_refused))
