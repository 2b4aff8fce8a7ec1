"""Notices edits to the settings while `up` runs, and takes over the valid ones."""

from collections.abc import Callable
from pathlib import Path

import structlog

from configs.settings import Settings
from domain.errors import SettingsError
from nightporter.system import System

log = structlog.get_logger()

FIXED = ("data_dir", "redis_url", "video_redis_url")
SETTLED_POLLS = 3
"""An editor may empty a file before it fills it."""


class Reloader:
    def __init__(self, system: System, file: Path, settings: Settings, load: Callable[[], Settings]) -> None:
        self._system = system
        self._file = file
        self._settings = settings
        self._load = load
        self._taken = self._seen = self._stamp()
        self._steady = 0

    def poll(self) -> None:
        stamp = self._stamp()
        self._seen, self._steady = stamp, self._steady + 1 if stamp == self._seen else 0
        if stamp and stamp != self._taken and self._steady >= SETTLED_POLLS:
            self._taken = stamp
            try:
                self._take(self._load())
            except SettingsError as error:
                log.error("The edit was refused, and the old settings keep running.", cause=str(error))

    def _take(self, edited: Settings) -> None:
        for key in FIXED:
            if getattr(edited, key) != getattr(self._settings, key):
                raise SettingsError(f"{self._file}: {key}: to change this, stop `up` and start it again.")
        restarted = self._system.change_to(edited.model_copy(update=self._system.settings.model_dump(include={*FIXED})))
        log.warning("The edited settings are in use.", restarted=", ".join(restarted) or "nothing")

    def _stamp(self) -> tuple[int, int] | None:
        try:
            facts = self._file.stat()
        except OSError:
            return None
        return (facts.st_mtime_ns, facts.st_size) if facts.st_size else None
