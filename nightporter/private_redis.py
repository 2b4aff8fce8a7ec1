"""The two Redis servers that run on sockets in `data_dir`, where the settings name none."""

import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from pydantic import SecretStr
from redis import Redis, RedisError
from redis.backoff import NoBackoff
from redis.retry import Retry

from broker.addresses import addresses, is_listening, private_addresses, private_sockets
from broker.connection import Broker
from configs.settings import Settings
from domain.errors import NightporterError, SettingsError
from nightporter.supervisor import Child, stop_all

DURABLE = {"appendonly": "yes", "appendfsync": "always", "maxmemory-policy": "noeviction"}
FORGETFUL = {"appendonly": "no", "maxmemory": "1gb", "maxmemory-policy": "allkeys-lru"}


class PrivateRedis:
    def __init__(self) -> None:
        self.servers: list[Child] = []

    def start(self, settings: Settings) -> Settings:
        """Returns the settings with their addresses in them."""
        folder = settings.data_dir / "redis"
        folder.mkdir(exist_ok=True)
        private, sockets = private_addresses(settings.data_dir), private_sockets(settings.data_dir)
        self._start(folder, sockets[0], DURABLE)
        if not settings.video_redis_url:
            self._start(folder, sockets[1], FORGETFUL)
        video_url = settings.video_redis_url or SecretStr(private.video)
        return settings.model_copy(update={"redis_url": SecretStr(private.main), "video_redis_url": video_url})

    def stop(self) -> None:
        stop_all(self.servers, within_s=3)

    def _start(self, folder: Path, socket: Path, options: dict[str, str]) -> None:
        socket.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        log_file = folder / f"{socket.stem}.log"
        place = {"port": 0, "unixsocket": socket, "unixsocketperm": 700, "dir": folder}
        every = place | {"logfile": log_file, "loglevel": "warning", "save": ""} | options
        server = Child(socket.stem, [redis_program(), *(it for key in every for it in (f"--{key}", str(every[key])))])
        self.servers.append(server)
        while not _answers(socket):
            time.sleep(0.02)
            server.tend()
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
def joined_or_started(settings: Settings) -> Iterator[Broker]:
    """Redis: the one that is running, or else the private one for this moment."""
    private = PrivateRedis()
    try:
        if not settings.redis_url and not is_listening(private_sockets(settings.made_data_dir())[0]):
            settings = private.start(settings)
        yield Broker(addresses(settings))
    except RedisError as error:
        raise NightporterError(Broker(addresses(settings)).how_to_start(error)) from None
    finally:
        private.stop()
