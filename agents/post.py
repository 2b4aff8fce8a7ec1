"""One camera in the event agent: its reader, the watch that is kept on it, and its bulletin for the monitor."""

import math
import threading

from agents.process import Process
from broker.cameras import Suspicion, load_state, pace_of, save_state, set_pace
from broker.tasks import send_task
from broker.video import put_clip
from cameras.latest import Latest
from cameras.lookout import Lookout
from cameras.looks import MAX_GAP_S
from cameras.picture import Picture
from cameras.reader import Reader
from cameras.stills import still
from configs.sites import rules_of
from domain.bulletin import Bulletin
from domain.pace import Pace
from domain.presence import CameraStatus, Link
from domain.rules import Area, Rules
from domain.task import Task, TaskKind
from domain.video import ClipRef, Span

WATCH_TTL_S = 45
BULLETIN_TTL_S = 5
LEAD_UP_S = 4.0
ROUNDS_TO_SETTLE = 4
"""After this many watch tasks a camera has a background, or is too busy to wait for."""


class Post:
    def __init__(self, process: Process, name: str) -> None:
        camera = process.settings.cameras[name]
        self.reader = Reader(
            name, camera.location(), process.settings.alarms.buffer_s, process.broker.now_s, camera.aspect
        )
        self.latest = Latest(self.reader.ring)
        self._name = name
        self._process = process
        self._broker = process.broker
        self._rules = rules_of(process.settings, name)
        self._lookout = Lookout(self._rules.area)
        self._still: ClipRef | None = None
        self._looked_s = self._stirred_s = 0.0
        self._rounds = 0
        self._basis: tuple[Area, float | None] | None = None
        """New zones, or an accepted view, void the background."""
        self._is_settled = False
        self.busy_until_s = 0.0
        self._closed = threading.Event()
        process.keep(lambda: self.reader.run(self._closed), is_awaited=False)
        process.keep(self._watch, is_awaited=False)

    @property
    def is_idle(self) -> bool:
        """No alarm is waiting for its video."""
        return self._broker.now_s() > self.busy_until_s

    def close(self) -> None:
        self._closed.set()

    def status(self) -> CameraStatus:
        link, span = self.reader.link, self.reader.ring.span
        has_pre_roll = span is not None and span.length_s >= self._process.settings.alarms.before_s
        is_ready = link is Link.OFFLINE or (has_pre_roll and self._is_settled)
        return CameraStatus(
            link=link,
            problem=self.reader.problem,
            is_ready=is_ready,
            gop_s=self.reader.plan.gop_s,
            shed_s=round(self._lookout.shed_s),
        )

    def rules(self) -> Rules:
        suspicion = load_state(self._broker, self._name, Suspicion)
        accepted_s = self._process.standing.decisions.accepted_s.get(self._name, 0)
        own = self._lookout.freeze.doubt or self.reader.lateness
        return self._rules.but(
            area=self._lookout.area, accepted_s=accepted_s, suspicion=suspicion.reason if suspicion else own
        )

    def _watch(self) -> None:
        while not self._closed.is_set():
            self.reader.is_look_due.wait(MAX_GAP_S + 0.3)
            self.reader.is_look_due.clear()
            bulletin = Bulletin(offline_because=self.reader.problem)
            if self.reader.link is Link.ONLINE and (picture := self.latest.picture()):
                if picture.time_s > self._looked_s:
                    self._look(picture)
                bulletin = bulletin.but(
                    facts=picture.facts,
                    picture=self._still,
                    looked_s=self._looked_s,
                    stirred_s=self._stirred_s,
                    frozen_since_s=self._lookout.freeze.since_s,
                )
            elif self.reader.problem:
                self._lookout.freeze.forget()
            save_state(self._broker, self._name, bulletin, ttl_s=BULLETIN_TTL_S)

    def _look(self, picture: Picture) -> None:
        self._looked_s = picture.time_s
        self._lookout.area = self._process.standing.decisions.areas.get(self._name, self._rules.area)
        age_s = picture.time_s - self._still.span.end_s if self._still else math.inf
        if self._lookout.look(picture):
            self._stirred_s = picture.time_s
        if self._stirred_s == picture.time_s or age_s > Pace.CALM.every_s + 2 * MAX_GAP_S:
            self._publish(picture)
        if (pace := pace_of(self._broker, self._name)) is Pace.IN_FLIGHT:
            return
        basis = self._lookout.area, self._process.standing.decisions.accepted_s.get(self._name)
        is_eager, self._basis = pace in (None, Pace.EAGER) or basis != self._basis, basis
        if pace and self._rounds >= (ROUNDS_TO_SETTLE if is_eager else 1):
            self._is_settled = True
        if span := self._lookout.take(pace if pace and not is_eager else Pace.EAGER):
            is_clip = span.length_s > 0 and self._rules.watch and pace is not Pace.FOLLOWING
            video = self._put(span) if is_clip else self._publish(picture)
            evidence = self._lead_up(span) if span.length_s > 0 or is_eager else None
            set_pace(self._broker, self._name, Pace.IN_FLIGHT)
            task = Task(kind=TaskKind.WATCH, camera=self._name, video=(video,), evidence=evidence, rules=self.rules())
            send_task(self._broker, task)
            self._rounds += 1

    def _publish(self, picture: Picture) -> ClipRef:
        if self._still is None or self._still.span.end_s != picture.time_s:
            self._still = put_clip(self._broker, still(picture), WATCH_TTL_S)
        return self._still

    def _put(self, span: Span) -> ClipRef:
        return put_clip(self._broker, self.reader.ring.clip(span), WATCH_TTL_S)

    def _lead_up(self, span: Span) -> ClipRef | None:
        wanted, held = Span(span.start_s - LEAD_UP_S, span.end_s), self.reader.ring.span
        return self._put(wanted) if held and held.length_s >= LEAD_UP_S else None
