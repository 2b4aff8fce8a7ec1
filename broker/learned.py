"""All that has been learned and is kept in Redis, as bytes for a backup: views, autoencoders and the memory."""

import msgpack

from broker.connection import PREFIX, Broker

_PATTERNS = "camera:baseline:*", "camera:fitted:*", "lessons:fits:*", "memory:*"


def dump(broker: Broker) -> bytes:
    server = broker.main
    keys = [key for pattern in _PATTERNS for key in server.scan_iter(PREFIX + pattern, 1000)]
    return bytes(
        msgpack.packb({it: server.hgetall(it) if server.type(it) == b"hash" else server.get(it) for it in keys})
    )


def restore(broker: Broker, data: bytes) -> None:
    pipeline = broker.main.pipeline()
    for key, value in msgpack.unpackb(data).items():
        if value and key.startswith(PREFIX.encode()):
            pipeline.delete(key).hset(key, mapping=value) if isinstance(value, dict) else pipeline.set(key, value)
    pipeline.execute()
