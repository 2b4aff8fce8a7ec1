"""A worker's copy of the semantic memory, kept the same as the one in Redis."""

from collections.abc import Iterator
from contextlib import contextmanager

from broker import memory as stored
from broker.codec import decode, encode
from broker.connection import Broker
from prototypes.memory import Entry, SemanticMemory


def entries_in(broker: Broker, space: str, ids: set[str] | None = None) -> list[Entry]:
    """Oldest first."""
    found = stored.fetch(broker, space, stored.entry_ids(broker, space) if ids is None else ids)
    return sorted((decode(Entry, data) for data in found), key=lambda entry: entry.made_s)


class SharedMemory:
    def __init__(self, broker: Broker, space: str, memory: SemanticMemory) -> None:
        self._broker = broker
        self._space = space
        self._memory = memory
        self._version: bytes | None = None
        self._stored_ids: set[str] = set()

    @contextmanager
    def in_step(self) -> Iterator[None]:
        """Takes in what others have changed, and afterwards gives back what was added and evicted here."""
        if (version := stored.versions(self._broker).get(self._space)) != self._version:
            ids, own = stored.entry_ids(self._broker, self._space), {entry.id for entry in self._memory}
            for forgotten in own - ids:
                self._memory.forget(forgotten)
            for entry in entries_in(self._broker, self._space, ids - own):
                self._memory.add(entry)
            self._version, self._stored_ids = version, ids
        yield
        entries = {entry.id: entry for entry in self._memory}
        if entries.keys() != self._stored_ids:
            added = {key: encode(entry) for key, entry in entries.items() if key not in self._stored_ids}
            stored.change(self._broker, self._space, added, self._stored_ids - entries.keys())
