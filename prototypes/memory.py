"""MemoVAD's dynamic semantic memory: what the teacher said, under the student's key (Eqs. 7, 14 and 15)."""

import random
import uuid
from collections.abc import Iterator
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray
from pydantic import ConfigDict, Field, SkipValidation

from configs.memovad import MemorySettings
from domain.scene import Opinion
from domain.value import Message

Vector = NDArray[np.float32]
NEAREST = 8
SHARED_FROM = 0.85
"""The cosine from which another camera's anomaly bears on a clip."""


class Entry(Message):
    model_config = ConfigDict(arbitrary_types_allowed=True)

    id: str = Field(default_factory=lambda: uuid.uuid4().hex[:12])
    key: SkipValidation[Vector]
    value: SkipValidation[Vector]
    camera: str
    is_anomalous: bool
    opinion: Opinion
    made_s: float
    source: Literal["teacher", "operator"] = "teacher"


class Match(NamedTuple):
    entry: Entry
    similarity: float


class SemanticMemory:
    def __init__(self, settings: MemorySettings, seed: int = 0) -> None:
        self.settings = settings
        self._chance = random.Random(seed)
        slots = settings.size + 1
        self._entries: dict[int, Entry] = {}
        """By slot, oldest first."""
        self._keys = np.zeros((slots, 0), np.float32)
        self._is_taken, self._is_shared = np.zeros((2, slots), bool)
        self._expires_s, self._used = np.zeros((2, slots))
        self._cameras = np.zeros(slots, np.int64)
        self._redundancy = np.full(slots, -np.inf, np.float32)
        self._neighbour = np.full(slots, -1)
        self._uses = 0

    def __iter__(self) -> Iterator[Entry]:
        return iter(list(self._entries.values()))

    def __len__(self) -> int:
        return len(self._entries)

    def recall(self, key: Vector, camera: str, now_s: float, centre: Vector | None = None) -> list[Match]:
        """The nearest first, by cosine about `centre`. A normal verdict holds only on its camera, for a time."""
        if not self._entries:
            return []
        centre = np.zeros_like(key) if centre is None else centre
        query = _unit(key) - centre
        along_query, along_centre = self._keys @ query, self._keys @ centre
        lengths = np.sqrt(np.maximum(1 - 2 * along_centre + centre @ centre, 0) * (query @ query))
        cosines = (along_query - centre @ query) / (lengths + 1e-6)
        is_own = self._cameras == hash(camera)
        counts = (is_own | (self._is_shared & (cosines >= SHARED_FROM))) & (now_s < self._expires_s)
        slots = np.flatnonzero(counts & self._is_taken)
        slots = slots[np.argsort(-cosines[slots], kind="stable")[:NEAREST]]
        self._uses += 1
        self._used[slots[:1]] = self._uses
        return [Match(self._entries[slot], float(cosines[slot])) for slot in slots.tolist()]

    def add(self, entry: Entry) -> None:
        if not (entry.is_anomalous or self.settings.normal_life_s):
            return
        if not self._entries:
            self._keys = np.zeros((len(self._keys), len(entry.key)), np.float32)
        slot = int(self._is_taken.argmin())
        self._entries[slot], self._keys[slot], self._is_taken[slot] = entry, _unit(entry.key), True
        self._is_shared[slot], self._cameras[slot] = entry.is_anomalous, hash(entry.camera)
        self._expires_s[slot] = np.inf if entry.is_anomalous else entry.made_s + self.settings.normal_life_s
        self._used[slot] = self._uses = self._uses + 1
        cosines = self._refresh(slot)
        is_nearer = cosines > self._redundancy
        self._redundancy[is_nearer], self._neighbour[is_nearer] = cosines[is_nearer], slot
        if len(self) > self.settings.size:
            self._free(self._victim(entry.made_s))

    def forget(self, entry_id: str) -> None:
        for slot in [slot for slot, entry in self._entries.items() if entry.id == entry_id]:
            self._free(slot)

    def _victim(self, now_s: float) -> int:
        slots = np.array(list(self._entries))
        if self._expires_s[slots].min() <= now_s:
            return int(slots[self._expires_s[slots].argmin()])
        match self.settings.eviction:
            case "diversity":
                return int(slots[self._redundancy[slots].argmax()])
            case "lru":
                return int(slots[self._used[slots].argmin()])
            case "random":
                return int(self._chance.choice(slots))
            case "fifo":
                return int(slots[0])

    def _free(self, slot: int) -> None:
        del self._entries[slot]
        self._is_taken[slot], self._redundancy[slot], self._neighbour[slot] = False, -np.inf, -1
        for widow in np.flatnonzero(self._neighbour == slot):
            self._refresh(int(widow))

    def _refresh(self, slot: int) -> Vector:
        """Sets its ρ, and returns its cosine with each of the others."""
        cosines = np.where(self._is_taken, self._keys @ self._keys[slot], -np.inf).astype(np.float32)
        cosines[slot] = -np.inf
        self._redundancy[slot], self._neighbour[slot] = cosines.max(), cosines.argmax() if len(self) > 1 else -1
        return cosines


def _unit(key: Vector) -> Vector:
    return key / np.float32(np.linalg.norm(key) + 1e-9)
