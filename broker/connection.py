"""The connections to Redis, and its clock."""

import time
from functools import cache
from typing import Any

from redis import AuthenticationError, Redis, RedisError, ResponseError
from redis.backoff import NoBackoff
from redis.retry import Retry

from broker.addresses import Addresses, shown
from domain.errors import SettingsError

PREFIX = "nightporter:"
TIMEOUT_S = 5.0
"""Longer than any blocking read."""


class Broker:
    def __init__(self, addresses: Addresses) -> None:
        self._offset_s = time.time() - time.monotonic()
        self.move_to(addresses)

    def move_to(self, addresses: Addresses) -> None:
        self.addresses = addresses
        self.main = _client(addresses.main)
        self.video = _client(addresses.video)
        """Never persisted, and free to forget."""

    def now_s(self) -> float:
        """Epoch seconds on Redis's clock, which stamps the alarms, so that machines need not agree on the time."""
        return time.monotonic() + self._offset_s

    def set_clock(self) -> None:
        before_s = time.monotonic()
        seconds, microseconds = self.main.time()
        after_s = time.monotonic()
        # Redis read its clock between those two moments. An estimate that allows this is as good as a new one.
        server_s = seconds + microseconds / 1e6
        self._offset_s = min(max(self._offset_s, server_s - after_s), server_s - before_s)

    def how_to_start(self, error: RedisError) -> str:
        places = " or ".join(dict.fromkeys(map(shown, self.addresses)))
        if isinstance(error, AuthenticationError):
            return f"Redis at {places} refused the login. Give it in `redis_url`, as redis://:PASSWORD@HOST."
        if isinstance(error, ResponseError):
            return f"Redis at {places} answered: {error}"
        return (
            f"Redis does not answer at {places}. Start it with `redis-server`, "
            "name another in `redis_url`, or run everything with `nightporter up`."
        )


@cache
def _client(url: str) -> Any:
    try:
        # One quick retry mends a connection that a restart of Redis left dead. Callers wait out anything longer.
        return Redis.from_url(
            url, protocol=2, socket_timeout=TIMEOUT_S, socket_connect_timeout=2, retry=Retry(NoBackoff(), 1)
        )
    except ValueError:
        raise SettingsError(
            "redis_url: this is no Redis URL. In a password, write @ # / ? as %40 %23 %2F %3F."
        ) from None
