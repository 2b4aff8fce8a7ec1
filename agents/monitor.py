"""Checks, on a schedule, that every camera can still see and that Nightporter itself is whole."""

import logging
import threading
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, datetime
from functools import partial

import structlog
from apscheduler.executors.pool import ThreadPoolExecutor
from apscheduler.schedulers.background import BackgroundScheduler
from redis import RedisError

from agents.needs import absent_roles
from agents.overview import overview
from agents.patient import Patient
from agents.process import Process, options, run
from agents.strain import Strain
from broker.cameras import load_state
from broker.tasks import send_report
from cameras.checkup import Baseline, Checkup, Probe
from cameras.view import Symptom
from domain import labels
from domain.bulletin import Bulletin
from domain.presence import Role

log = structlog.get_logger()

FOLLOW_UP_S = 0.5
JITTER = 0.1
DISK = Probe((labels.STORAGE_FAULT,), 0)
PROCESSES = Probe((labels.SYSTEM_DEGRADED,), 10)
START_S = 3.0
"""An event agent that was started at the same time gets this long to take its cameras."""


class Monitor:
    def __init__(self, process: Process) -> None:
        self._process = process
        self._broker = process.broker
        self._patients: dict[str, Patient] = {}
        self._locks: defaultdict[str, threading.Lock] = defaultdict(threading.Lock)
        self._system = Checkup(labels.SYSTEM, Baseline())
        self._strain = Strain()
        self._started_s = self._broker.now_s()
        logging.getLogger("apscheduler").setLevel(logging.ERROR)  # it warns of each run that it skips, as told to
        scheduler = BackgroundScheduler(
            executors={"default": ThreadPoolExecutor(2), "streams": ThreadPoolExecutor(16)},
            job_defaults={"max_instances": 1, "coalesce": True, "misfire_grace_time": None},
            timezone=UTC,
        )

        def every(seconds: float, job: Callable[[], None], executor: str = "default") -> None:
            timing = {
                "seconds": seconds * (1 - JITTER / 2),
                "jitter": seconds * JITTER,
                "next_run_time": datetime.now(UTC),
            }
            scheduler.add_job(
                partial(self._unless_redis_is_down, job), "interval", executor=executor, name="probe", **timing
            )

        interval_s = process.settings.monitor.interval_s
        every(interval_s, self._probe_system)
        every(interval_s, partial(self._probe_held, is_routine=True))
        every(FOLLOW_UP_S, partial(self._probe_held, is_routine=False))
        for name in process.settings.cameras:
            every(interval_s, partial(self._probe_unheld, name), "streams")
        scheduler.start()
        process.describe = lambda: {"is_ready": True}

    def _unless_redis_is_down(self, job: Callable[[], None]) -> None:
        with suppress(RedisError):  # the heartbeat reports it
            if self._process.everyone and not self._process.stop.is_set():
                job()

    def _held(self) -> set[str]:
        return {name for other in self._process.everyone for name in other.cameras}

    def _probe_held(self, is_routine: bool) -> None:
        for name in self._held():
            with self._locks[name]:
                patient, bulletin = self._patient(name), load_state(self._broker, name, Bulletin)
                if bulletin and (is_routine or patient.is_worth_a_look(bulletin)):
                    patient.examine(bulletin)

    def _probe_unheld(self, name: str) -> None:
        if (
            any(name in other.offers for other in self._process.everyone)
            or self._broker.now_s() - self._started_s < START_S
        ):
            return
        if bulletin := self._patient(name).peek():
            with self._locks[name]:
                self._patient(name).examine(bulletin)

    def _patient(self, name: str) -> Patient:
        return self._patients.get(name) or self._patients.setdefault(name, Patient(self._process, name))

    def _probe_system(self) -> None:
        settings, now_s = self._process.settings, self._broker.now_s()
        free_mb = settings.free_mb()
        is_full = free_mb < settings.monitor.min_free_mb
        full = Symptom(labels.STORAGE_FAULT, f"Only {free_mb:.0f} MB are free for incidents and their evidence.")
        self._system.note(DISK, full if is_full else None, now_s)
        absent = absent_roles(self._process.everyone, settings)
        troubles = [f"Not running: {', '.join(absent)}."] if absent else []
        troubles += filter(None, [self._strain.trouble(overview(self._broker, settings), now_s)])
        troubles += sorted({other.problem for other in self._process.everyone if other.problem})
        self._system.note(PROCESSES, Symptom(labels.SYSTEM_DEGRADED, " ".join(troubles)) if troubles else None, now_s)
        standing = self._process.standing
        for finding in self._system.changes(standing.faults.get(labels.SYSTEM, ())):
            send_report(self._broker, finding)
        if settings.cameras and Role.EVENT in {other.role for other in self._process.everyone}:
            for gone in set(standing.faults) - {labels.SYSTEM, *settings.cameras, *self._held()}:
                for finding in Checkup(gone, Baseline()).discharge(standing.faults[gone], now_s):
                    send_report(self._broker, finding)


if __name__ == "__main__":
    run(Role.MONITOR, options(Role.MONITOR, __doc__).parse_args(), Monitor)
