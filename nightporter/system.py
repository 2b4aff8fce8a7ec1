"""The whole system on one machine: its private Redis servers, and each agent in a process."""

import math
import shutil
import signal
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from pathlib import Path

from filelock import FileLock, Timeout
from pydantic import SecretStr
from redis import Redis, RedisError
from redis.backoff import NoBackoff
from redis.retry import Retry

from agents.overview import Overview, overview
from broker.addresses import addresses, is_listening, private_addresses, private_sockets
from broker.connection import Broker
from broker.presence import present
from configs.settings import Settings
from domain.errors import NightporterError, SettingsError
from domain.presence import Queue
from nightporter.crew import Hand, crew_for
from nightporter.supervisor import Child, stop_all

STOP_S = 5
RESTART_S = 120
VIDEO_MEMORY = "1gb"
_DURABLE = ["--appendonly", "yes", "--appendfsync", "always", "--maxmemory-policy", "noeviction"]
_FORGETFUL = ["--appendonly", "no", "--maxmemory", VIDEO_MEMORY, "--maxmemory-policy", "allkeys-lru"]


class System:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self._servers: list[Child] = []
        self._agents: dict[str, tuple[Hand, Child]] = {}

    @property
    def broker(self) -> Broker:
        return Broker(addresses(self.settings))

    def start(self) -> None:
        if not self.settings.redis_url:
            self.start_servers()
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
            for child in (*self._servers, *self._children):
                child.tend()

    def stop(self) -> None:
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, signal.SIG_IGN)
        stop_all(self._children, STOP_S)
        stop_all(self._servers, within_s=3)

    def start_servers(self) -> None:
        program, folder = redis_program(), self.settings.data_dir / "redis"
        folder.mkdir(exist_ok=True)
        private, sockets = private_addresses(self.settings.data_dir), private_sockets(self.settings.data_dir)
        self._start_server(program, folder, sockets[0], _DURABLE)
        if not self.settings.video_redis_url:
            self._start_server(program, folder, sockets[1], _FORGETFUL)
        video_url = self.settings.video_redis_url or SecretStr(private.video)
        self.settings = self.settings.model_copy(
            update={"redis_url": SecretStr(private.main), "video_redis_url": video_url}
        )

    def _start_server(self, program: str, folder: Path, socket: Path, options: list[str]) -> None:
        socket.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        log_file = folder / f"{socket.stem}.log"
        place = ["--port", "0", "--unixsocket", str(socket), "--unixsocketperm", "700", "--dir", str(folder)]
        logging = ["--logfile", str(log_file), "--loglevel", "warning"]
        server = Child(socket.stem, [program, *place, *logging, "--save", "", *options])
        self._servers.append(server)
        self.tend_until(lambda: _answers(socket) or server.last_status is not None)
        if server.last_status is not None:
            raise NightporterError(f"Redis did not start. Its log is {log_file}.")


def redis_program() -> str:
    if program := shutil.which("redis-server") or shutil.which("valkey-server"):
        return program
    raise SettingsError(
        "redis-server is not installed. Install it (`apt install redis-server`, `brew install redis`), "
        "or name a running server in `redis_url`."
    )


def _answers(socket: Path) -> bool:
    """Redis listens while it is still loading its data."""
    with suppress(RedisError), Redis(unix_socket_path=str(socket), retry=Retry(NoBackoff(), 0)) as client:
        return is_listening(socket) and bool(client.ping())
    return False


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


@contextmanager
def joined_or_started(settings: Settings) -> Iterator[Broker]:
    """Redis: the one that is running, or else the private one for this moment."""
    system = System(settings)
    try:
        if not settings.redis_url and not is_listening(private_sockets(settings.made_data_dir())[0]):
            system.start_servers()
        yield system.broker
    except RedisError as error:
        raise NightporterError(system.broker.how_to_start(error)) from None
    finally:
        system.stop()
