"""Puts off loading a model until it is needed."""

import threading
import time
from collections.abc import Callable

from domain.errors import ModelError

RELOAD_AFTER_S = 60


class OnDemand[Model]:
    """A model that is loaded at first need. After a failure it rests, so that each task does not wait for another."""

    def __init__(self, load: Callable[[], Model]) -> None:
        self._load = load
        self._model: Model | None = None
        self._failure = ""
        self._retry_at_s = 0.0
        self._lock = threading.Lock()

    def __call__(self) -> Model:
        with self._lock:
            if self._model is None:
                if time.monotonic() < self._retry_at_s:
                    raise ModelError(self._failure)
                try:
                    self._model = self._load()
                except ModelError as error:
                    self._failure, self._retry_at_s = str(error), time.monotonic() + RELOAD_AFTER_S
                    raise
            return self._model
