"""Where the two Redis servers are."""

import hashlib
import socket
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote, unquote, urlsplit

from configs.models import cache_dir
from configs.settings import Settings

DEFAULT_URL = "redis://127.0.0.1:6379/0"
MAX_SOCKET_PATH_BYTES = 100


class Addresses(NamedTuple):
    main: str
    video: str


def private_sockets(data_dir: Path) -> tuple[Path, Path]:
    """Those of the servers that `up` runs: in `data_dir`, unless its path is too long for a socket."""
    folder = data_dir.resolve()
    if len(bytes(folder / "video.sock")) > MAX_SOCKET_PATH_BYTES:
        folder = cache_dir() / "run" / hashlib.sha256(bytes(folder)).hexdigest()[:12]
    return folder / "redis.sock", folder / "video.sock"


def private_addresses(data_dir: Path) -> Addresses:
    return Addresses(*(f"unix://{quote(str(path))}" for path in private_sockets(data_dir)))


def addresses(settings: Settings) -> Addresses:
    """The configured servers; else the private ones, if they run; else Redis's usual place."""
    if settings.redis_url:
        found = Addresses(*[settings.redis_url.get_secret_value()] * 2)
    elif is_listening(private_sockets(settings.data_dir)[0]):
        found = private_addresses(settings.data_dir)
    else:
        found = Addresses(DEFAULT_URL, DEFAULT_URL)
    return found._replace(video=settings.video_redis_url.get_secret_value()) if settings.video_redis_url else found


def is_listening(path: Path) -> bool:
    with socket.socket(socket.AF_UNIX) as probe:
        return probe.connect_ex(str(path)) == 0


def shown(url: str) -> str:
    """Without its login and options, which may hold a password."""
    scheme, _, rest = url.partition("://")
    place, _, options = rest.partition("?")
    return f"{scheme}://{'…' if '@' in options else unquote(place.rpartition('@')[2])}"


def cli_options(url: str) -> list[str]:
    """How `redis-cli` reaches that server. It takes a password from REDISCLI_AUTH."""
    return ["-s", unquote(urlsplit(url).path)] if url.startswith("unix://") else ["-u", shown(url)]
