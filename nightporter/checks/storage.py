"""Redis, and the disk."""

from collections.abc import Iterator

from redis import RedisError, ResponseError

from broker.addresses import addresses, shown
from broker.connection import Broker
from configs.settings import Settings
from domain.errors import SettingsError
from nightporter.checks.check import Check, advice, failed
from nightporter.private_redis import DURABLE, redis_program

MIN_VERSION = 7


def check_redis(settings: Settings) -> Iterator[Check]:
    broker = Broker(addresses(settings))
    try:
        version = str(broker.main.info("server")["redis_version"])
        broker.video.ping()
    except RedisError as error:
        yield failed("redis", "It can't be used.", broker.how_to_start(error)) if settings.redis_url else _private()
        return
    where = f"{version} at {shown(broker.addresses.main)}."
    if not settings.redis_url and not broker.addresses.main.startswith("unix:"):
        yield _private()
        where += " Agents that are started by hand would use it."
    # Only a server that the settings name is sure to be used.
    wrong = failed if settings.redis_url else advice
    try:
        own = broker.main.config_get(*DURABLE)
    except ResponseError:
        own = {}
    if int(version.partition(".")[0]) < MIN_VERSION:
        yield wrong("redis", where, f"Upgrade it to Redis {MIN_VERSION} or later, or to Valkey.")
    elif lines := ", ".join(f"`{key} {value}`" for key, value in DURABLE.items() if own.get(key) != value):
        detail = "It can lose an alarm that it has accepted." if own else "It does not tell its settings."
        yield (wrong if own else advice)("redis", f"{where} {detail}", f"Set {lines} in its redis.conf.")
    else:
        yield Check(name="redis", detail=where)
    if settings.redis_url and not settings.video_redis_url:
        fix = "Run a second server with `save ''` and a `maxmemory`, and name it in `video_redis_url`."
        yield advice("redis", "Video goes through the same server, and so is written to its disk.", fix)


def _private() -> Check:
    try:
        return Check(name="redis", detail=f"`up` will run its own, with {redis_program()}.")
    except SettingsError as error:
        return failed("redis", "`up` can't run its own.", str(error))


def check_disk(settings: Settings) -> Iterator[Check]:
    try:
        settings.made_data_dir()
    except SettingsError as error:
        yield failed("disk", str(error), "Name a folder that you may write in `data_dir`.")
        return
    detail = f"{settings.free_mb() / 1000:.1f} GB are free in {settings.data_dir}."
    if settings.free_mb() < settings.monitor.min_free_mb:
        yield failed("disk", detail, "Free some space, or move `data_dir`.")
    else:
        yield Check(name="disk", detail=detail)
