"""Lets threads share one call of a network. Nothing waits to fill a batch: it is whatever came during the last."""

import threading
from collections import deque
from collections.abc import Callable
from concurrent.futures import Future

import numpy as np
from numpy.typing import NDArray

from domain.boxes import Image

MAX_BATCH = 32

Output = NDArray[np.float32]


class Batcher:
    def __init__(self, run: Callable[[Image], Output]) -> None:
        """`run` takes a stack of pictures, and is never called twice at once."""
        self._run = run
        self._running = threading.Lock()
        self._waiting: deque[tuple[Image, Future[Output]]] = deque()

    def __call__(self, image: Image) -> Output:
        own: Future[Output] = Future()
        self._waiting.append((image, own))
        while not own.done():
            with self._running:
                if not own.done():
                    self._run_oldest()
        return own.result()

    def _run_oldest(self) -> None:
        waiting = [self._waiting.popleft() for _ in range(min(len(self._waiting), MAX_BATCH))]
        shape = waiting[0][0].shape
        self._waiting.extendleft(reversed([it for it in waiting if it[0].shape != shape]))
        images, futures = zip(*(it for it in waiting if it[0].shape == shape), strict=True)
        try:
            for future, output in zip(futures, self._run(np.stack(images)), strict=True):
                future.set_result(output)
        except Exception as error:
            for future in futures:
                future.set_exception(error)
