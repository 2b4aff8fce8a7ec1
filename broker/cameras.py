"""What Redis holds about each camera. All of it can be learned again."""

from pydantic import BaseModel

from broker.codec import decode, encode
from broker.connection import PREFIX, Broker
from domain.errors import MessageError
from domain.pace import Pace
from domain.value import Message

STATE_TTL_S = 24 * 3600
IN_FLIGHT_TTL_S = 20
"""If a watch task is lost, its camera gets another after this long."""


class Suspicion(Message):
    """The monitor's, while it lasts."""

    reason: str


class Newest(Message):
    """The last watch that was sent to Stage III."""

    task_id: str


def load_state[M: BaseModel](broker: Broker, camera: str, kind: type[M], durable: bool = False) -> M | None:
    data = (broker.main if durable else broker.video).get(_key(camera, kind.__name__))
    try:
        return decode(kind, data) if data else None
    except MessageError:
        return None  # written by another version, and so to be learned again


def save_state(broker: Broker, camera: str, state: BaseModel, ttl_s: int = STATE_TTL_S, durable: bool = False) -> None:
    """What is durable outlives a restart, and so goes to disk at every change."""
    key, data = _key(camera, type(state).__name__), encode(state)
    if durable:
        broker.main.set(key, data)
    else:
        broker.video.set(key, data, ex=ttl_s)


def forget_state[M: BaseModel](broker: Broker, camera: str, kind: type[M]) -> None:
    broker.video.delete(_key(camera, kind.__name__))


def pace_of(broker: Broker, camera: str) -> Pace | None:
    stored = broker.video.get(_key(camera, "pace"))
    return Pace(stored.decode()) if stored else None


def set_pace(broker: Broker, camera: str, pace: Pace) -> None:
    broker.video.set(_key(camera, "pace"), pace.value, ex=IN_FLIGHT_TTL_S)


def _key(camera: str, what: str) -> str:
    return f"{PREFIX}camera:{what.lower()}:{camera}"
