"""Keeps what the models answered on disk, so that a second run with other thresholds asks them next to nothing."""

import hashlib
from pathlib import Path
from typing import Any, cast

import numpy as np
from diskcache import Cache

from configs.models import ModelSettings, cache_dir

VERSION = 1
"""Raise it when a model's wrapper comes to answer differently."""
_ASKED = ("detect", "embed_images", "ask")


class Memory:
    def __init__(self, models: ModelSettings) -> None:
        self._cache = Cache(cache_dir() / "answers", size_limit=2**30)
        weights = Path(models.detector)
        self._models = f"{VERSION} {models.model_dump_json()} {weights.stat().st_mtime_ns if weights.exists() else ''}"

    def __call__[Model](self, model: Model) -> Model:
        return cast(Model, _Remembering(model, self))

    def answer(self, method: Any, arguments: tuple[Any, ...]) -> Any:
        digest = hashlib.sha1(f"{self._models} {method.__name__}".encode(), usedforsecurity=False)
        for part in (
            item for argument in arguments for item in (argument if isinstance(argument, list) else [argument])
        ):
            is_image = isinstance(part, np.ndarray)
            digest.update(repr(part.shape if is_image else part).encode())
            digest.update(np.ascontiguousarray(part).data if is_image else b"")
        if (known := self._cache.get(key := digest.digest())) is None:
            known = self._cache[key] = method(*arguments)
        return known


class _Remembering:
    def __init__(self, model: object, memory: Memory) -> None:
        self._model = model
        self._memory = memory

    def __getattr__(self, name: str) -> Any:
        member = getattr(self._model, name)
        return (lambda *arguments: self._memory.answer(member, arguments)) if name in _ASKED else member
