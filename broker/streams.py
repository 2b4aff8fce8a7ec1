"""Reading streams through a consumer group: each entry goes to one reader, and stays until it is acknowledged."""

import time
from collections.abc import Collection, Sequence
from typing import Any, NamedTuple

from redis import ResponseError

from broker.connection import Broker

GRACE_S = 1.5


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
        self._missing_since_s: dict[str, float] = {}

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

    def inherit(self, living: Collection[str]) -> list[tuple[Entry, int]]:
        """Takes over what dead readers left unfinished, each with the number of readers that have died on it."""
        server, inherited, now_s = self._broker.main, [], time.monotonic()
        readers = [(stream, it) for stream in self._streams for it in server.xinfo_consumers(stream, self._group)]
        # After Redis was down everybody is missing for a moment, and nobody has died.
        missing = {reader["name"].decode() for _, reader in readers} - {*living, self._name}
        self._missing_since_s = {name: self._missing_since_s.get(name, now_s) for name in missing}
        for stream, reader in readers:
            if now_s - self._missing_since_s.get(name := reader["name"].decode(), now_s) < GRACE_S:
                continue
            if not reader["pending"] and reader["idle"] > 60_000:
                server.xgroup_delconsumer(stream, self._group, name)
            for pending in server.xpending_range(stream, self._group, "-", "+", 1, name):
                # Claiming resets the idle time, so of two heirs only the first succeeds.
                claimed = server.xclaim(stream, self._group, self._name, 1000, [pending["message_id"]])
                for entry in entries_of([(stream.encode(), claimed)]):
                    key = f"{stream}:deaths:{entry.id}"
                    inherited.append((entry, server.pipeline().incr(key).expire(key, 3600).execute()[0]))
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
