"""One camera in the event agent: its reader, and the watch that is kept on it."""

from agents.process import Process
from broker.cameras import Pace, pace_of, set_pace
from broker.tasks import send_task
from broker.video import put_clip
from cameras.latest import Latest
from cameras.lookout import LOOK_EVERY_S, Lookout
from cameras.reader import Reader
from cameras.stills import still
from domain.presence import CameraStatus, Link
from domain.task import Task, TaskKind

WATCH_TTL_S = 45
ROUNDS_TO_SETTLE = 4
"""After this many watch tasks a camera has a background, or is too busy to wait for."""


class Post:
    def __init__(self, process: Process, name: str) -> None:
        self.name = name
        self.settings = process.settings.cameras[name]
        self.reader = Reader(name, self.settings.location(), process.settings.alarms.buffer_s, process.broker.now_s)
        self.latest = Latest(self.reader.ring)
        self._process = process
        self._lookout = Lookout()
        self._rounds = 0
        self._is_settled = False
        process.keep(lambda: self.reader.run(process.stop))
        process.keep(self._watch)

    def status(self) -> CameraStatus:
        link, span = self.reader.link, self.reader.ring.span
        has_pre_roll = span is not None and span.length_s >= self._process.settings.alarms.before_s
        is_ready = link is Link.OFFLINE or (has_pre_roll and self._is_settled)
        return CameraStatus(link=link, problem=self.reader.problem, is_ready=is_ready)

    def _watch(self) -> None:
        broker = self._process.broker
        while not self._process.stop.wait(LOOK_EVERY_S - broker.now_s() % LOOK_EVERY_S):
            if self.reader.link is not Link.ONLINE or (picture := self.latest.picture()) is None:
                continue
            self._lookout.look(picture)
            if (pace := pace_of(broker, self.name)) is Pace.IN_FLIGHT:
                continue
            if pace and self._rounds >= (1 if pace is Pace.CALM else ROUNDS_TO_SETTLE):
                self._is_settled = True
            if span := self._lookout.take(is_eager=pace is not Pace.CALM):
                clip = self.reader.ring.clip(span) if span.length_s and self.settings.watch else still(picture)
                task = Task(kind=TaskKind.WATCH, camera=self.name, video=(put_clip(broker, clip, WATCH_TTL_S),))
                set_pace(broker, self.name, Pace.IN_FLIGHT)
                send_task(broker, task)
                self._rounds += 1
