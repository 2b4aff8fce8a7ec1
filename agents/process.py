"""What every agent shares: its settings, its threads, its heartbeat, and a clean stop."""

import argparse
import os
import signal
import socket
import sys
import threading
import time
import uuid
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, NoReturn, get_args

import structlog
from redis import ConnectionError as RedisConnectionError
from redis import RedisError
from redis import TimeoutError as RedisTimeoutError

from agents.needs import Notices, missing
from broker.addresses import addresses
from broker.connection import Broker
from broker.presence import announce, present, withdraw
from broker.standing import standing_in
from configs.loading import load_settings
from configs.logs import configure_logs
from configs.settings import Profile, Settings
from domain.errors import NightporterError
from domain.presence import Presence, Role
from domain.standing import Standing

log = structlog.get_logger()

HEARTBEAT_S = 1.0
RETRY_S = 0.5
STOP_S = 3.0
"""How long threads get to finish. What they leave undone stays in Redis for the next process."""


class Process:
    def __init__(self, role: Role, settings: Settings, is_supervised: bool = False) -> None:
        self.settings = settings
        self.name = f"{role}-{socket.gethostname()}-{uuid.uuid4().hex[:6]}"
        self.broker = Broker(addresses(settings))
        self.stop = threading.Event()
        self.everyone: list[Presence] = []
        self.standing = Standing()
        """Both as of the last heartbeat."""
        self.describe: Callable[[], dict[str, Any]] = dict
        """Gives the fields of its `Presence`."""
        self._role = role
        self._is_supervised = is_supervised
        self._threads: list[threading.Thread] = []
        self._failure: NightporterError | None = None

    def keep(self, job: Callable[[], None], is_awaited: bool = True) -> None:
        """Runs a job in a thread, and again whenever it fails. A failure that the user must mend stops the process."""

        def run() -> None:
            last_failure = ""
            while not self.stop.is_set():
                try:
                    job()
                    break
                except NightporterError as error:
                    self._failure = error
                    self.stop.set()
                except RedisConnectionError, RedisTimeoutError:
                    pass  # the heartbeat reports it
                except Exception as error:
                    if repr(error) != last_failure:
                        log.error(
                            "A job failed, and starts again.",
                            cause=str(error),
                            exc_info=not isinstance(error, RedisError),
                        )
                    last_failure = repr(error)
                self.stop.wait(RETRY_S)

        (thread := threading.Thread(target=run, daemon=True)).start()
        self._threads = [it for it in self._threads if it.is_alive()] + [thread] * is_awaited

    def beat_until_stopped(self) -> None:
        notices = Notices()
        while not self.stop.is_set():
            try:
                self.broker.set_clock()
                announce(self.broker, Presence(name=self.name, role=self._role, pid=os.getpid(), **self.describe()))
                self.standing, self.everyone = standing_in(self.broker), present(self.broker)
                problems = [] if self._is_supervised else missing(self.everyone, self.settings)
            except RedisError as error:
                problems, self.everyone = [self.broker.how_to_start(error)], []
                self.broker.move_to(addresses(self.settings))
            for notice in notices.due(problems, time.monotonic()):
                log.warning(notice)
            self.stop.wait(HEARTBEAT_S)
        deadline_s = time.monotonic() + STOP_S
        for thread in self._threads:
            thread.join(max(deadline_s - time.monotonic(), 0))
        leaving = threading.Thread(target=self._withdraw, daemon=True)
        leaving.start()
        leaving.join(1)
        if self._failure:
            raise self._failure

    def _withdraw(self) -> None:
        with suppress(RedisError):
            withdraw(self.broker, self.name)


def options(role: Role, about: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog=f"python -m {role.module}", description=about)
    parser.add_argument("-c", "--config", type=Path, metavar="FILE", help="settings (default: ./nightporter.yaml)")
    parser.add_argument("--profile", choices=get_args(Profile), help="a set of defaults")
    parser.add_argument("--supervised", action="store_true", help=argparse.SUPPRESS)
    return parser


def run(role: Role, arguments: argparse.Namespace, start: Callable[[Process], object]) -> NoReturn:
    """The whole life of an agent. `start` sets its jobs going."""
    status = 0
    try:
        if arguments.supervised:
            settings = Settings.model_validate_json(sys.stdin.read())
        else:
            settings = load_settings(arguments.config, {"profile": arguments.profile})
        configure_logs(role, settings.log_level)
        process = Process(role, settings, arguments.supervised)
        for number in (signal.SIGINT, signal.SIGTERM):
            # From a thread, because the handler may have interrupted code that holds the event's lock.
            signal.signal(number, lambda *_: threading.Thread(target=process.stop.set).start())
        with suppress(RedisError):
            process.broker.set_clock()
        start(process)
        process.beat_until_stopped()
    except NightporterError as error:
        print(error, file=sys.stderr)
        status = 2
    sys.stderr.flush()
    os._exit(status)  # a thread may be deep in a model or a socket, and Python's own exit would wait or crash
