"""Which cameras this event agent holds. Several agents share them evenly, and take over from one that has died."""

import math
import threading
from contextlib import suppress

from redis import RedisError

from agents.post import Post
from agents.process import Process
from broker.leases import hold, release

RENEW_EVERY_S = 1.0
HANDOVER_S = 10.0
"""A camera that was given up is left this long for the other to take."""
_CAMERA = "camera:"


class Roster:
    def __init__(self, process: Process) -> None:
        self.posts: dict[str, Post] = {}
        """Replaced whole, so that other threads can read it."""
        self.has_tried = threading.Event()
        """It has taken what there was to take."""
        self._process = process
        self._names = list(process.settings.cameras)
        self._unheld_s: dict[str, float] = {}

    def run(self) -> None:
        """While Redis is down it keeps what it has."""
        process = self._process
        while not process.stop.is_set():
            self._renew()
            self.has_tried.set()
            process.stop.wait(RENEW_EVERY_S)
        for name, post in self.posts.items():
            post.close()
            with suppress(RedisError):
                release(process.broker, process.name, _CAMERA + name)

    def _renew(self) -> None:
        process = self._process
        others = [it for it in process.everyone if it.name != process.name and it.offers]
        held = self._hold(list(self.posts))
        elsewhere = {name for other in others for name in other.cameras}
        held += self._hold([name for name in self._names if name not in self.posts and name not in elsewhere])
        for other in others:
            # One at a time, and never in the middle of an alarm: the other starts with no video.
            spare = [name for name in held if name in other.offers and name in self.posts and self.posts[name].is_idle]
            if (
                spare
                and len(held) > len(other.cameras) + 1
                and all(name in (*held, *elsewhere) for name in other.offers)
            ):
                held.remove(spare[-1])
                release(process.broker, process.name, _CAMERA + spare[-1])
                self._unheld_s[spare[-1]] = process.broker.now_s()
                break
        for name in self.posts.keys() - held:
            self.posts[name].close()
        self.posts = {name: self.posts.get(name) or Post(process, name) for name in self._names if name in held}

    def _hold(self, names: list[str]) -> list[str]:
        broker = self._process.broker
        wanted = [_CAMERA + it for it in names if broker.now_s() - self._unheld_s.get(it, -math.inf) > HANDOVER_S]
        return [it.removeprefix(_CAMERA) for it in hold(broker, self._process.name, wanted)]
