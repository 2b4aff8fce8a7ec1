"""The semantic memory's entries, by embedding space. They are on the server that persists."""

import uuid
from collections.abc import Collection, Mapping

from broker.connection import PREFIX, Broker

_SPACES = f"{PREFIX}memory:spaces"


def versions(broker: Broker) -> dict[str, bytes]:
    """Each space's changes whenever its entries do."""
    return {space.decode(): version for space, version in broker.main.hgetall(_SPACES).items()}


def entry_ids(broker: Broker, space: str) -> set[str]:
    return {entry_id.decode() for entry_id in broker.main.hkeys(_key(space))}


def fetch(broker: Broker, space: str, ids: Collection[str]) -> list[bytes]:
    return [data for data in broker.main.hmget(_key(space), list(ids)) if data] if ids else []


def change(broker: Broker, space: str, added: Mapping[str, bytes], removed: Collection[str]) -> None:
    pipeline = broker.main.pipeline().hset(_SPACES, space, uuid.uuid4().hex)
    if added:
        pipeline.hset(_key(space), mapping=added)
    if removed:
        pipeline.hdel(_key(space), *removed)
    pipeline.execute()


def _key(space: str) -> str:
    return f"{PREFIX}memory:entries:{space}"
