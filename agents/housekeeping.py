"""The coordinator's slow chores, each on a thread of its own."""

from collections.abc import Callable

import httpx
import structlog

from agents.needs import absent_roles
from agents.process import Process
from incidents.database import reading
from incidents.queries import Queries
from incidents.retention import keep_reserve, prune_evidence

log = structlog.get_logger()

PRUNE_EVERY_S = 300
HEARTBEAT_EVERY_S = 60


def prune_for_ever(process: Process) -> None:
    settings = process.settings
    while not process.stop.is_set():
        with reading(settings.data_dir) as connection:
            real = {path for it in Queries(connection).marked() if it.mark != "false" for path in it.files}
        if deleted := prune_evidence(settings, real, process.broker.now_s()):
            log.info("Old evidence was deleted.", files=deleted)
        keep_reserve(settings.data_dir)
        process.stop.wait(PRUNE_EVERY_S)


def beat_outward(process: Process, url: str, is_serving: Callable[[], bool]) -> None:
    """Falls silent when alarms could go unchecked, which is what the outside monitor is there to notice."""
    wait_s = 1
    while not process.stop.wait(wait_s):
        wait_s = 1
        if is_serving() and not {"event agent", "worker"} & set(absent_roles(process.everyone, process.settings)):
            wait_s = HEARTBEAT_EVERY_S
            try:
                httpx.get(url, timeout=10).raise_for_status()
            except (httpx.HTTPError, httpx.InvalidURL) as error:
                log.warning("The heartbeat URL did not answer.", cause=type(error).__name__)
