"""The whole system on one machine: its private Redis servers, and each agent in a process."""

import shutil
import signal
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout
from pydantic import SecretStr
from redis import Redis, RedisError
from redis.backoff import NoBackoff
from redis.retry import Retry

from agents.overview import Overview, overview
from broker.addresses import addresses, is_listening, private_addresses, private_sockets
from broker.connection import Broker
from configs.settings import Settings
from domain.errors import NightporterError, SettingsError
from domain.presence import Role
from nightporter.supervisor import Child, stop_all

VIDEO_MEMORY = "1gb"
_DURABLE = ["--appendonly", "yes", "--appendfsync", "always", "--maxmemory-policy", "noeviction"]
_FORGETFUL = ["--appendonly", "no", "--maxmemory", VIDEO_MEMORY, "--maxmemory-policy", "allkeys-lru"]


class System:
    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self._servers: list[Child] = []
        self._agents: list[Child] = []

    @property
    def broker(self) -> Broker:
        return Broker(addresses(self.settings))

    def start(self) -> None:
        if not self.settings.redis_url:
            self.start_servers()
        settings = self.settings.with_secrets_as_json()
        roles = [["coordinator"], ["event"], ["monitor"], ["dashboard"]]
        roles += [["worker", "--queues", "fast"]] * self.settings.workers
        if self.settings.semantic.enabled:
            roles.append(["worker", "--queues", "semantic"])
        for role, *options in roles:
            command = [sys.executable, "-P", "-m", Role(role).module, *options, "--supervised"]
            self._agents.append(Child(" ".join([role, *options[1:]]), command, settings))

    def wait_until_ready(self) -> Overview:
        def is_ready() -> bool:
            if failed := next((agent for agent in self._agents if agent.last_status == 2), None):
                raise SettingsError(f"The {failed.name} could not start, for the reason above.")
            now = overview(self.broker, self.settings)
            return now.ready and {process.pid for process in now.processes} >= {agent.pid for agent in self._agents}

        self.tend_until(is_ready)
        return overview(self.broker, self.settings)

    def tend_until(self, is_done: Callable[[], bool]) -> None:
        while not is_done():
            time.sleep(0.2)
            for child in (*self._servers, *self._agents):
                child.tend()

    def stop(self) -> None:
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, signal.SIG_IGN)
        stop_all(self._agents, within_s=5)
        stop_all(self._servers, within_s=3)

    def start_servers(self) -> None:
        program = shutil.which("redis-server") or shutil.which("valkey-server")
        if program is None:
            raise SettingsError(
                "redis-server is not installed. Install it (`apt install redis-server`, `brew install redis`), "
                "or name a running server in `redis_url`."
            )
        folder = self.settings.data_dir / "redis"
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
