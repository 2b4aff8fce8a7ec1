"""Gives every alarm one verdict by its deadline, and keeps the incidents. It alone writes the database."""

import time
from collections.abc import Callable, Sequence
from functools import partial

import structlog
from filelock import FileLock, Timeout
from sqlalchemy import Connection

from agents.archivist import Archivist
from agents.needs import why_no_answer
from agents.process import Process, options, run
from broker.alarms import ALARMS, alarm_in, trim_alarms
from broker.outputs import count, publish
from broker.standing import COMMANDS, command_in, proclaim
from broker.streams import Consumer, Entry
from broker.tasks import REPORTS, report_in
from connectors.channel import ChannelCopier
from domain.alarm import Alarm
from domain.assessment import Assessment
from domain.errors import MessageError, SettingsError
from domain.labels import Category
from domain.presence import Role
from domain.standing import Command, Standing
from domain.task import Finding, Recording
from incidents import database
from incidents.ledger import Ledger
from incidents.store import Store

log = structlog.get_logger()

GROUP = "coordinator"
BATCH = 50
TRIM_EVERY_S = 60
_READERS: dict[str, tuple[str, Callable[[Entry], object]]] = {
    ALARMS: ("alarm", alarm_in),
    REPORTS: ("finding", report_in),
    COMMANDS: ("command", command_in),
}


class Coordinator:
    def __init__(self, process: Process) -> None:
        data_dir = process.settings.made_data_dir()
        try:
            self._lock = FileLock(data_dir / "coordinator.lock", timeout=2)
            self._lock.acquire()
        except Timeout:
            raise SettingsError(f"Another coordinator is already running on {data_dir}.") from None
        self._engine = database.connect(data_dir)
        database.migrate(self._engine)
        self._process = process
        self._broker = process.broker
        self._archivist = Archivist(self._broker, data_dir)
        self._consumer = Consumer(self._broker, GROUP, GROUP, [ALARMS, REPORTS, COMMANDS])
        self._is_serving = False
        self._proclaimed: Standing | None = None
        copier = ChannelCopier(self._broker)
        process.describe = lambda: {"is_ready": self._is_serving and copier.is_listening}
        process.keep(lambda: copier.run(process.stop))
        process.keep(self._serve)

    def _serve(self) -> None:
        self._is_serving, self._proclaimed = False, None
        self._consumer.join()
        with self._engine.connect() as connection:
            ledger = Ledger(Store(connection), self._process.settings)
            entries, trim_s = self._consumer.unfinished(), 0.0
            while not self._process.stop.is_set():
                self._round(ledger, connection, entries)
                self._is_serving = True
                if time.monotonic() >= trim_s:
                    trim_s = time.monotonic() + TRIM_EVERY_S
                    trim_alarms(self._broker, GROUP)
                wait_s = min(ledger.next_deadline_s() - self._broker.now_s(), 0.05 if self._archivist.is_busy else 1)
                entries = self._consumer.read(wait_s, BATCH)

    def _round(self, ledger: Ledger, connection: Connection, entries: Sequence[Entry]) -> None:
        """Nothing is acknowledged or published before it is on disk."""
        done = []
        for entry, owner, clip in self._archivist.finished_clips():
            if isinstance(owner, Recording):
                ledger.attach(owner.alarm, clip, partial(self._archivist.snapshot, owner.snapshot))
            else:
                ledger.attach_to(owner.id, clip)
            done.append(entry)
        done += [entry for entry in entries if self._take(ledger, entry)]
        ledger.settle(self._broker.now_s(), lambda alarm: why_no_answer(alarm, self._process.everyone))
        connection.commit()
        self._publish(Store(connection))
        if (standing := ledger.standing) != self._proclaimed:
            proclaim(self._broker, standing)
            self._proclaimed = standing
        connection.commit()
        for entry in done:
            (self._consumer.acknowledge if entry.stream == ALARMS else self._consumer.finish)(entry)

    def _take(self, ledger: Ledger, entry: Entry) -> bool:
        """Whether that is all there is to do for it."""
        what, read = _READERS[entry.stream]
        try:
            message = read(entry)
        except MessageError as error:
            log.warning(f"A malformed {what} was dropped.", cause=str(error))
            count(self._broker, f"malformed_{what}s")
            return True
        match message:
            case Command():
                ledger.obey(message, entry.time_s)
            case Alarm():
                ledger.accept(message)
                if unknown := self._if_unknown(message):
                    ledger.file(unknown, lambda: None, self._broker.now_s())
            case Recording():
                return not self._archivist.begin_clip(entry, message, message.video)
            case Finding():
                snapshot = partial(self._archivist.snapshot, message.snapshot, message.assessment.detections)
                if (incident := ledger.file(message, snapshot, self._broker.now_s())) and message.evidence:
                    return not self._archivist.begin_clip(entry, incident, [message.evidence])
        return True

    def _if_unknown(self, alarm: Alarm) -> Finding | None:
        held = {name for process in self._process.everyone for name in process.cameras}
        if not held or alarm.camera in held or alarm.camera in self._process.settings.cameras:
            return None
        return Finding.about(alarm, Assessment(reason=why_no_answer(alarm, self._process.everyone)))

    def _publish(self, store: Store) -> None:
        for incident in store.unpublished_incidents():
            publish(self._broker, incident)
            store.mark_published(incident)
            if incident.category is Category.FAULT:
                news = "A fault has ended." if incident.ended_at else incident.description
                log.warning("Fault.", camera=incident.camera, label=incident.label, news=news)
        for case in store.unpublished_cases(decided=True):
            if verdict := case.verdict:
                publish(self._broker, verdict)
                count(self._broker, f"{verdict.verdict}_alarms")
                log.info(
                    f"Alarm {verdict.verdict}.", camera=verdict.camera, reason=verdict.reason, after_s=verdict.latency_s
                )
            store.save_case(case, is_published=True)


if __name__ == "__main__":
    run(Role.COORDINATOR, options(Role.COORDINATOR, __doc__).parse_args(), Coordinator)
