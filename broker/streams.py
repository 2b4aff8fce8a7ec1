"""Reading streams through a consumer group: each entry goes to one reader, and stays until it is acknowledged."""

from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

from redis import ResponseError

from broker.connection import Broker

MAX_DELIVERIES = 3
"""An entry that has killed this many readers is given up."""


class Entry(NamedTuple):
    stream: str
    id: str
    fields: dict[bytes, bytes]

    @property
    def time_s(self) -> float:
        return int(self.id.partition("-")[0]) / 1000


def entries_of(reply: Any) -> list[Entry]:
    return [
        Entry(stream.decode(), entry_id.decode(), fields or {})
        for stream, entries in reply or []
        for entry_id, fields in entries
    ]


class Consumer:
    def __init__(self, broker: Broker, group: str, name: str, streams: Sequence[str]) -> None:
        """`streams` are in order of precedence."""
        self._broker = broker
        self._group = group
        self._name = name
        self._streams = streams

    def join(self) -> None:
        """Makes the group if Redis is new or has lost it. It starts at the oldest entry, so none is missed."""
        for stream in self._streams:
            try:
                self._broker.main.xgroup_create(stream, self._group, id="0", mkstream=True)
            except ResponseError as error:
                if "BUSYGROUP" not in str(error):
                    raise

    def unfinished(self) -> list[Entry]:
        """What was given to this name and never acknowledged."""
        return self._read(self._streams, "0", None, None)

    def read(self, wait_s: float, count: int = 1) -> list[Entry]:
        """Up to `count` new entries from each stream, waiting for the first."""
        return self._read(self._streams, ">", count, max(1, round(wait_s * 1000)))

    def read_by_precedence(self, wait_s: float) -> list[Entry]:
        """Takes from a later stream only while the earlier ones are empty."""
        for stream in self._streams[:-1]:
            if entries := self._read([stream], ">", 1, None):
                return entries
        return self.read(wait_s)

    def inherit(self, living: Collection[str]) -> list[Entry]:
        """Takes over what readers that are no longer among the living left unfinished."""
        inherited = []
        for stream in self._streams:
            for reader in self._broker.main.xinfo_consumers(stream, self._group):
                name = reader["name"].decode()
                if name in living or name == self._name:
                    continue
                if not reader["pending"] and reader["idle"] > 60_000:
                    self._broker.main.xgroup_delconsumer(stream, self._group, name)
                for pending in self._broker.main.xpending_range(stream, self._group, "-", "+", 10, name):
                    # Claiming resets the idle time, so of two heirs only the first succeeds.
                    claimed = self._broker.main.xclaim(stream, self._group, self._name, 1000, [pending["message_id"]])
                    for entry in entries_of([(stream.encode(), claimed)]):
                        if pending["times_delivered"] < MAX_DELIVERIES:
                            inherited.append(entry)
                        else:
                            self.finish([entry])
        return inherited

    def acknowledge(self, entries: Sequence[Entry], delete: bool = False) -> None:
        pipeline = self._broker.main.pipeline()
        for entry in entries:
            pipeline.xack(entry.stream, self._group, entry.id)
            if delete:
                pipeline.xdel(entry.stream, entry.id)
        pipeline.execute()

    def finish(self, entries: Sequence[Entry]) -> None:
        """Acknowledges them and deletes them, for a stream that nobody else reads."""
        self.acknowledge(entries, delete=True)

    def _read(self, streams: Sequence[str], start: str, count: int | None, block_ms: int | None) -> list[Entry]:
        reply = self._broker.main.xreadgroup(self._group, self._name, dict.fromkeys(streams, start), count, block_ms)
        return entries_of(reply)
