"""The whole system on one machine: its private Redis servers, and each agent in a process."""

import math
import signal
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import partial

from filelock import FileLock, Timeout
from redis import RedisError

from agents.overview import Overview, overview
from broker.addresses import addresses
from broker.connection import Broker
from broker.presence import present
from configs.settings import Settings
from domain.errors import SettingsError
from domain.presence import Queue
from nightporter.crew import Hand, crew_for
from nightporter.private_redis import PrivateRedis
from nightporter.supervisor import Child, stop_all

STOP_S = 5
RESTART_S = 120


class System:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self._redis = PrivateRedis()
        self._agents: dict[str, tuple[Hand, Child]] = {}

    @property
    def broker(self) -> Broker:
        return Broker(addresses(self.settings))

    def start(self) -> None:
        if not self.settings.redis_url:
            self.settings = self._redis.start(self.settings)
        for key, hand in crew_for(self.settings).items():
            self._hire(key, hand)

    def wait_until_ready(self) -> Overview:
        self.tend_until(
            lambda: all(map(self._has_started, self._agents)) and overview(self.broker, self.settings).ready
        )
        return overview(self.broker, self.settings)

    def change_to(self, settings: Settings) -> list[str]:
        """Restarts the processes affected, and names them. If one can't start, all go back to the old settings."""
        before = self.settings
        try:
            return self._restart_for(settings)
        except SettingsError:
            self._restart_for(before)
            raise

    def _restart_for(self, settings: Settings) -> list[str]:
        """One at a time: the coordinator and the event agent each hear the alarm channel while the other is away."""
        self.settings, crew = settings, crew_for(settings)
        for key in self._agents.keys() - crew:
            stop_all([self._agents.pop(key)[1]], STOP_S)
        changed = {key: hand for key, hand in crew.items() if key not in self._agents or self._agents[key][0] != hand}
        for key, hand in changed.items():
            outgoing = [self._agents[key][1]] if key in self._agents else []
            if hand.queue is not Queue.FAST:  # which goes on serving until its successor does
                stop_all(outgoing, STOP_S)
            self._hire(key, hand)
            try:
                self.tend_until(partial(self._has_started, key), within_s=RESTART_S)
            finally:
                stop_all(outgoing, STOP_S)
        return [hand.name for hand in changed.values()]

    def _hire(self, key: str, hand: Hand) -> None:
        self._agents[key] = hand, Child(hand.name, hand.command, self.settings.with_secrets_as_json())

    def _has_started(self, key: str) -> bool:
        child = self._agents[key][1]
        if child.last_status == 2:
            raise SettingsError(f"The {child.name} could not start, for the reason above.")
        with suppress(RedisError):
            return any(it.pid == child.pid and it.is_ready for it in present(self.broker))
        return False

    @property
    def _children(self) -> list[Child]:
        return [child for _, child in self._agents.values()]

    def tend_until(self, is_done: Callable[[], object], within_s: float = math.inf) -> None:
        give_up_s = time.monotonic() + within_s
        while not is_done() and time.monotonic() < give_up_s:
            time.sleep(0.2)
            for child in (*self._redis.servers, *self._children):
                child.tend()

    def stop(self) -> None:
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, signal.SIG_IGN)
        stop_all(self._children, STOP_S)
        self._redis.stop()


@contextmanager
def running(settings: Settings) -> Iterator[System]:
    with ExitStack() as stack:
        try:
            stack.enter_context(FileLock(settings.made_data_dir() / "up.lock", timeout=0))
        except Timeout:
            raise SettingsError(f"Nightporter is already running on {settings.data_dir}.") from None
        system = System(settings)
        stack.callback(system.stop)
        system.start()
        yield system
