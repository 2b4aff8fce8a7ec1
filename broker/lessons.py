"""Each camera's ordinary pictures, by day and by night, and the autoencoders that were fitted to them."""

from typing import NamedTuple

from broker.connection import PREFIX, Broker
from domain.presence import Light

MAX_PICTURES = 120
TTL_S = 30 * 24 * 3600
_DUE = f"{PREFIX}lessons:due"


class Progress(NamedTuple):
    pictures: int
    fits: int


def add_picture(broker: Broker, subject: str, png: bytes) -> int:
    """Returns how many have been added since the last fit."""
    pictures, fresh = _key(subject, "pictures"), _key(subject, "fresh")
    pipeline = broker.video.pipeline().lpush(pictures, png).ltrim(pictures, 0, MAX_PICTURES - 1).expire(pictures, TTL_S)
    return int(pipeline.incr(fresh).expire(fresh, TTL_S).execute()[3])


def subject_of(camera: str, light: Light) -> str:
    return f"{light}:{camera}"


def is_turn_to_collect(broker: Broker, camera: str, every_s: float) -> bool:
    return bool(broker.video.set(_key(camera, "collected"), 1, nx=True, px=round(every_s * 1000)))


def ask_for_fit(broker: Broker, subject: str) -> None:
    broker.video.zadd(_DUE, {subject: broker.now_s()}, nx=True)


def next_to_fit(broker: Broker) -> tuple[str, list[bytes]] | None:
    """The one that has waited longest, with its pictures. Only one caller gets it."""
    for name, _ in broker.video.zpopmin(_DUE):
        subject = name.decode()
        broker.video.delete(_key(subject, "fresh"))
        return subject, broker.video.lrange(_key(subject, "pictures"), 0, -1)
    return None


def count_fit(broker: Broker, subject: str) -> None:
    broker.main.incr(_key(subject, "fits"))


def progress(broker: Broker, subject: str) -> Progress:
    return Progress(broker.video.llen(_key(subject, "pictures")), int(broker.main.get(_key(subject, "fits")) or 0))


def _key(subject: str, what: str) -> str:
    return f"{PREFIX}lessons:{what}:{subject}"
