"""Holds the one connection to each camera, and turns alarms into tasks with their video."""

import heapq
from dataclasses import dataclass, field

from agents.post import Post
from agents.process import Process, options, run
from broker.alarms import alarm_in, alarms_after, claim
from broker.tasks import send_report, send_task
from broker.video import put_clip
from cameras.stills import still
from connectors.channel import ChannelCopier
from domain.alarm import Alarm
from domain.assessment import Assessment
from domain.errors import MessageError
from domain.presence import Link, Role
from domain.task import Finding, Recording, Task, TaskKind
from domain.video import ClipRef, Span

IN_TRANSIT_S = 0.15
"""How much longer than its span a clip is waited for, so that its last packets have arrived."""


@dataclass(order=True)
class _Awaited:
    due_s: float
    alarm: Alarm = field(compare=False)
    snapshot: ClipRef | None = field(default=None, compare=False)


class EventAgent:
    def __init__(self, process: Process) -> None:
        self._process = process
        self._broker = process.broker
        self._timing = process.settings.alarms
        self._posts = {name: Post(process, name) for name in process.settings.cameras}
        self._awaited: list[_Awaited] = []
        self._last_id = f"{round((self._broker.now_s() - self._timing.deadline_s) * 1000)}-0"
        copier = ChannelCopier(self._broker)
        process.describe = lambda: {
            "is_ready": copier.is_listening,
            "cameras": {name: post.status() for name, post in self._posts.items()},
        }
        process.keep(lambda: copier.run(process.stop))
        process.keep(self._serve)

    def _serve(self) -> None:
        while not self._process.stop.is_set():
            wait_s = min(self._awaited[0].due_s - self._broker.now_s(), 1) if self._awaited else 1
            for entry in alarms_after(self._broker, self._last_id, wait_s):
                self._last_id = entry.id
                try:
                    alarm = alarm_in(entry)
                except MessageError:
                    continue  # the coordinator logs and counts it
                if alarm.camera in self._posts and claim(self._broker, alarm):
                    self._send_glance(alarm)
            while self._awaited and self._awaited[0].due_s <= self._broker.now_s():
                self._send_clip(heapq.heappop(self._awaited))

    def _send_glance(self, alarm: Alarm) -> None:
        spans = self._spans(alarm)
        # A sender's clock may run ahead. Its moment is waited for as long as the deadline leaves time to look.
        latest_s = alarm.arrived_s + max(self._timing.after_s, self._timing.deadline_s - 3)
        last_s = spans[-1].end_s if spans[-1].end_s <= latest_s else alarm.arrived_s + self._timing.after_s
        awaited = _Awaited(last_s + IN_TRANSIT_S, alarm)
        heapq.heappush(self._awaited, awaited)
        post = self._posts[alarm.camera]
        picture = post.latest.picture()
        if picture and any(span.holds(picture.time_s) for span in spans):
            awaited.snapshot = put_clip(self._broker, still(picture))
            task = Task(
                kind=TaskKind.GLANCE, camera=alarm.camera, alarm=alarm, video=(awaited.snapshot,), rules=post.rules()
            )
            send_task(self._broker, task)

    def _send_clip(self, awaited: _Awaited) -> None:
        alarm = awaited.alarm
        post = self._posts[alarm.camera]
        reader = post.reader
        clips = [reader.ring.clip(span) for span in self._spans(alarm)]
        video = tuple(put_clip(self._broker, clip) for clip in clips)
        if any(clip.pieces for clip in clips):
            send_report(self._broker, Recording(alarm=alarm, video=video, snapshot=awaited.snapshot))
            send_task(
                self._broker,
                Task(kind=TaskKind.ALARM, camera=alarm.camera, alarm=alarm, video=video, rules=post.rules()),
            )
            return
        reason = {
            Link.OFFLINE: f"The camera is offline: {reader.problem}.",
            Link.CONNECTING: "The camera is not connected yet.",
            Link.WAITING_FOR_KEYFRAME: "The camera is connected, but has not sent a keyframe yet.",
            Link.ONLINE: "There is no video of the alarm's time.",
        }[reader.link]
        send_report(self._broker, Finding.about(alarm, Assessment(reason=reason)))

    def _spans(self, alarm: Alarm) -> tuple[Span, ...]:
        return alarm.spans(self._timing.before_s, self._timing.after_s)


if __name__ == "__main__":
    run(Role.EVENT, options(Role.EVENT, __doc__).parse_args(), EventAgent)
