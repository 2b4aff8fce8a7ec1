"""Who is running. A process that stops saying so is gone within seconds."""

from broker.codec import decode, encode
from broker.connection import PREFIX, Broker
from domain.presence import Presence

TTL_S = 4
_NAMES = f"{PREFIX}processes"

# Presence lives on the video server: it changes every second, and is worth nothing after a restart.


def announce(broker: Broker, presence: Presence) -> None:
    broker.video.pipeline().set(_key(presence.name), encode(presence), ex=TTL_S).sadd(_NAMES, presence.name).execute()


def withdraw(broker: Broker, name: str) -> None:
    broker.video.pipeline().delete(_key(name)).srem(_NAMES, name).execute()


def present(broker: Broker) -> list[Presence]:
    names = sorted(name.decode() for name in broker.video.smembers(_NAMES))
    stored = broker.video.mget([_key(name) for name in names]) if names else []
    if gone := [name for name, data in zip(names, stored, strict=True) if data is None]:
        broker.video.srem(_NAMES, *gone)
    return [decode(Presence, data) for data in stored if data]


def _key(name: str) -> str:
    return f"{PREFIX}process:{name}"
