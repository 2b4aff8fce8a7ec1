"""Gives every alarm one verdict by its deadline, and keeps the incidents. It alone writes the database."""

import socket
import threading
import time
from collections import Counter, deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cache, partial

import structlog
from filelock import FileLock, Timeout
from redis import RedisError
from sqlalchemy import Connection
from sqlalchemy.exc import DatabaseError

from agents.archivist import Archivist
from agents.courier import Courier
from agents.housekeeping import beat_outward, prune_for_ever
from agents.listeners import start_listening
from agents.needs import why_no_answer
from agents.process import RETRY_S, Process, options, run
from broker.alarms import ALARMS, alarm_in, trim_alarms
from broker.leases import LEASE_S, hold
from broker.outputs import count, publish
from broker.standing import COMMANDS, command_in, proclaim, teach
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
from incidents.judging import incident_of
from incidents.ledger import Ledger
from incidents.outbox import Outbox
from incidents.retention import DAY_S, spend_reserve
from incidents.store import Store

log = structlog.get_logger()

GROUP = "coordinator"
BATCH = 250
TRIM_EVERY_S = 20
_READERS: dict[str, tuple[str, Callable[[Entry], object]]] = {
    ALARMS: ("alarm", alarm_in),
    REPORTS: ("finding", report_in),
    COMMANDS: ("command", command_in),
}


class Coordinator:
    def __init__(self, process: Process) -> None:
        data_dir = process.settings.made_data_dir()
        try:
            self._lock = FileLock(data_dir / database.COORDINATOR_LOCK, timeout=2)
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
        self._courier = Courier(process.settings)
        self._logged: deque[tuple[str, str]] = deque(maxlen=500)
        self._cried: set[str] = set()
        self._has_post = threading.Event()
        process.keep(partial(self._keep_post, f"{socket.gethostname()}:{data_dir.resolve()}"))
        copier, inlets = ChannelCopier(self._broker), start_listening(process, self._has_post)
        process.describe = lambda: {
            "is_ready": self._is_serving and copier.is_listening,
            "problem": " ".join(
                filter(None, [*self._courier.problems(self._broker.now_s()), *(it.fault for it in inlets)])
            )
            or None,
            "sources": {inlet.name: inlet.problem for inlet in inlets},
        }
        process.keep(lambda: copier.run(process.stop))
        process.keep(self._serve)
        process.keep(partial(prune_for_ever, process))
        if url := process.settings.heartbeat_url:
            process.keep(partial(beat_outward, process, url.get_secret_value(), lambda: self._is_serving))

    def _serve(self) -> None:
        self._is_serving, self._proclaimed = False, None
        while not self._has_post.wait(0.1):
            if self._process.stop.is_set():
                return
        self._consumer.join()
        while not self._process.stop.is_set():
            try:
                with self._engine.connect() as connection:
                    self._serve_on(connection)
            except DatabaseError as error:
                self._is_serving, self._proclaimed = False, None
                self._do_without_database(str(error.orig))
                self._process.stop.wait(RETRY_S)

    def _serve_on(self, connection: Connection) -> None:
        settings, store = self._process.settings, Store(connection)
        ledger = Ledger(store, settings, outbox := Outbox(connection, settings))
        outbox.reroute()
        entries, trim_s = self._consumer.unfinished(), 0.0
        while not self._process.stop.is_set():
            if time.monotonic() >= trim_s:
                trim_s, lives_days = (
                    time.monotonic() + TRIM_EVERY_S,
                    (settings.retention.days, settings.retention.real_days),
                )
                trim_alarms(self._broker, GROUP)
                store.expire(*(self._broker.now_s() - days * DAY_S for days in lives_days))
            self._round(ledger, outbox, connection, entries)
            self._is_serving = True
            self._cried.clear()
            is_busy = self._archivist.is_busy or self._courier.is_busy
            entries = self._consumer.read(
                min(ledger.next_deadline_s() - self._broker.now_s(), 0.02 if is_busy else 1), BATCH
            )

    def _round(self, ledger: Ledger, outbox: Outbox, connection: Connection, entries: Sequence[Entry]) -> None:
        """Nothing is acknowledged, published or sent before it is on disk."""
        done = []
        for entry, owner, clip in self._archivist.finished_clips():
            if isinstance(owner, Recording):
                ledger.attach(
                    (owner.alarm, *owner.repeats), clip, cache(partial(self._archivist.snapshot, owner.snapshot))
                )
            else:
                ledger.attach_to(owner.id, clip)
            done.append(entry)
        done += [entry for entry in entries if self._take(ledger, entry)]
        ledger.settle(self._broker.now_s(), lambda alarm: why_no_answer(alarm, self._process.everyone))
        self._courier.collect(outbox, self._broker.now_s())
        connection.commit()
        self._publish(store := Store(connection))
        self._courier.dispatch(outbox, self._broker.now_s())
        if (standing := ledger.standing) != self._proclaimed:
            if self._proclaimed is None or standing.feedback != self._proclaimed.feedback:
                teach(self._broker, store.corrections())
            proclaim(self._broker, standing)
            self._proclaimed = standing
        connection.commit()
        self._consumer.acknowledge([entry for entry in done if entry.stream == ALARMS])
        self._consumer.finish([entry for entry in done if entry.stream != ALARMS])

    def _do_without_database(self, cause: str) -> None:
        """All work stays in Redis until it can be written again. Meanwhile an overdue alarm is sent on unchecked."""
        if cause not in self._cried:
            log.error("The database can't be written, and is tried again.", cause=cause)
            spend_reserve(self._process.settings.data_dir)
            self._cried.add(cause)
        self._consumer.read(0, BATCH)
        seen = Assessment(reason=f"It could not be checked, because Nightporter's database can't be written: {cause}.")
        overdue_s = self._broker.now_s() - self._process.settings.alarms.deadline_s
        for entry in self._consumer.unfinished():
            with suppress(MessageError):
                if (
                    entry.stream == ALARMS
                    and entry.time_s < overdue_s
                    and (alarm := alarm_in(entry)).camera not in self._cried
                ):
                    self._cried.add(alarm.camera)
                    self._courier.cry_out(
                        incident_of(Finding.about(alarm, seen), self._process.settings).but(id=alarm.key)
                    )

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
                snapshot = cache(partial(self._archivist.snapshot, message.snapshot, message.assessment.detections))
                if (incident := ledger.file(message, snapshot, self._broker.now_s())) and message.evidence:
                    return not self._archivist.begin_clip(entry, incident, [message.evidence])
        return True

    def _if_unknown(self, alarm: Alarm) -> Finding | None:
        held = {name for process in self._process.everyone for name in process.offers}
        if not held or alarm.camera in held or alarm.camera in self._process.settings.cameras:
            return None
        return Finding.about(alarm, Assessment(reason=why_no_answer(alarm, self._process.everyone)))

    def _publish(self, store: Store) -> None:
        incidents, verdicts = store.unpublished_incidents(), store.unpublished_verdicts()
        publish(self._broker, incidents, verdicts)
        store.mark_published()
        for fault in (it for it in incidents if it.category is Category.FAULT):
            news = "A fault has ended." if fault.ended_at else fault.description
            if (fault.id, news) not in self._logged:
                self._logged.append((fault.id, news))
                log.warning("Fault.", camera=fault.camera, label=fault.label, news=news)
        for (verdict, camera, reason), number in Counter((it.verdict, it.camera, it.reason) for it in verdicts).items():
            log.info(f"Alarm {verdict}.", camera=camera, reason=reason, **{"alarms": number} if number > 1 else {})

    def _keep_post(self, holder: str) -> None:
        """The lock keeps out a second one on this data; the lease, one on other data with the same Redis."""
        give_up_s = time.monotonic() + LEASE_S + 1
        while not self._process.stop.is_set():
            try:
                is_held = bool(hold(self._broker, holder, [GROUP]))
            except RedisError:
                is_held = True  # alarms need their verdicts also while the video server is down
            if is_held:
                self._has_post.set()
                give_up_s = 0
            elif time.monotonic() > give_up_s:
                raise SettingsError("Another coordinator is already running on this Redis.")
            self._process.stop.wait(1)


if __name__ == "__main__":
    run(Role.COORDINATOR, options(Role.COORDINATOR, __doc__).parse_args(), Coordinator)
