"""Keeps child processes running, and takes them along when it goes."""

import ctypes
import signal
import subprocess
import sys
import time
from collections.abc import Sequence
from contextlib import suppress

import structlog

log = structlog.get_logger()

STEADY_S = 30
MAX_WAIT_S = 10
_PR_SET_PDEATHSIG = 1


class Child:
    def __init__(self, name: str, command: Sequence[str], stdin: str = "") -> None:
        self.name = name
        self.last_status: int | None = None
        """How it ended, if it ever has."""
        self._command = command
        self._stdin = stdin
        self._deaths = 0
        self._restart_s: float | None = None
        self._start()

    @property
    def pid(self) -> int:
        return self._process.pid

    def tend(self) -> None:
        """Starts it again if it has died: at once the first time, and ever later if it goes on dying."""
        now_s = time.monotonic()
        if self._restart_s is None and (status := self._process.poll()) is not None:
            self.last_status = status
            self._deaths = 1 if now_s - self._started_s > STEADY_S else self._deaths + 1
            self._restart_s = now_s + min(0.25 * 2 ** min(self._deaths - 1, 10), MAX_WAIT_S)
        elif self._restart_s is not None and now_s >= self._restart_s:
            log.warning("A process ended, and is started again.", process=self.name, status=self.last_status)
            self._start()

    def ask_to_stop(self) -> None:
        self._process.terminate()

    def end_by(self, deadline_s: float) -> None:
        try:
            self._process.wait(max(deadline_s - time.monotonic(), 0))
        except subprocess.TimeoutExpired:
            self._process.kill()
            self._process.wait()

    def _start(self) -> None:
        self._started_s, self._restart_s = time.monotonic(), None
        # A group of its own, so that Ctrl-C reaches only the parent, which stops Redis last.
        self._process = subprocess.Popen(
            self._command, stdin=subprocess.PIPE, stdout=sys.stderr, process_group=0, preexec_fn=_die_with_parent
        )
        with suppress(BrokenPipeError):
            if self._process.stdin:
                with self._process.stdin as stdin:
                    stdin.write(self._stdin.encode())


def stop_all(children: Sequence[Child], within_s: float) -> None:
    for child in children:
        child.ask_to_stop()
    deadline_s = time.monotonic() + within_s
    for child in children:
        child.end_by(deadline_s)


def _die_with_parent() -> None:
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGTERM)
