"""An alarm's two tasks: the newest picture at once, and the clip when it is whole. Repeats share them."""

import math
from dataclasses import dataclass, field

from agents.post import Post
from broker.connection import Broker
from broker.tasks import send_report, send_task
from broker.video import put_clip
from cameras.stills import still
from configs.settings import AlarmSettings
from domain.alarm import Alarm
from domain.assessment import Assessment
from domain.presence import Link
from domain.task import Finding, Recording, Task, TaskKind
from domain.video import ClipRef, Span

IN_TRANSIT_S = 0.15
"""How much longer than its span a clip is waited for, so that its last packets have arrived."""
SHARED_S = 1.0
"""Alarms of one camera that are this close share a clip, all of which must be clear for any to be dismissed."""
GLANCE_EVERY_S = 0.5


@dataclass
class _Inquiry:
    post: Post
    spans: tuple[Span, ...]
    clip_s: float
    alarms: list[Alarm]
    glanced: int = 0
    glance_s: float = 0.0
    snapshot: ClipRef | None = None
    first: Span = field(init=False)

    def __post_init__(self) -> None:
        self.first = self.spans[0]

    @property
    def due_s(self) -> float:
        return min(self.clip_s, self.glance_s if self.glanced < len(self.alarms) else math.inf)


class Inquiries:
    def __init__(self, broker: Broker, timing: AlarmSettings) -> None:
        self._broker = broker
        self._timing = timing
        self._open: list[_Inquiry] = []

    @property
    def next_due_s(self) -> float:
        return min((inquiry.due_s for inquiry in self._open), default=math.inf)

    def open(self, post: Post, alarm: Alarm) -> None:
        timing = self._timing
        spans, slack_s = (
            alarm.spans(timing.before_s, timing.after_s),
            min(SHARED_S, timing.deadline_s - timing.after_s - 1),
        )
        # A sender's clock may run ahead. Its moment is waited for as long as the deadline leaves time to look.
        latest_s = alarm.arrived_s + max(timing.after_s, timing.deadline_s - 3)
        clip_s = (spans[-1].end_s if spans[-1].end_s <= latest_s else alarm.arrived_s + timing.after_s) + IN_TRANSIT_S
        post.busy_until_s = clip_s + 1
        for it in reversed(self._open):
            is_alike = (
                it.post is post
                and len(it.spans) == len(spans)
                and clip_s - it.alarms[0].arrived_s <= timing.after_s + IN_TRANSIT_S + slack_s
            )
            if is_alike and all(abs(one - other) <= slack_s for one, other in zip(it.first, spans[0], strict=True)):
                it.spans = tuple(
                    Span(min(a.start_s, b.start_s), max(a.end_s, b.end_s)) for a, b in zip(it.spans, spans, strict=True)
                )
                it.clip_s = max(it.clip_s, clip_s)
                it.alarms.append(alarm)
                return
        self._open.append(_Inquiry(post, spans, clip_s, [alarm]))

    def send_due(self) -> None:
        for inquiry in [it for it in self._open if it.due_s <= self._broker.now_s()]:
            if inquiry.clip_s <= self._broker.now_s():
                self._send_clip(inquiry)
                self._open.remove(inquiry)
            else:
                self._send_glance(inquiry)

    def _send_glance(self, inquiry: _Inquiry) -> None:
        post, waiting = inquiry.post, inquiry.alarms[inquiry.glanced :]
        picture = post.latest.picture()
        if picture is None and post.reader.link is not Link.OFFLINE:
            inquiry.glance_s = self._broker.now_s() + GLANCE_EVERY_S / 2
            return
        if picture and any(span.holds(picture.time_s) for span in inquiry.spans):
            inquiry.snapshot = put_clip(self._broker, still(picture))
            send_task(self._broker, _task(TaskKind.GLANCE, post, waiting, (inquiry.snapshot,)))
        inquiry.glanced, inquiry.glance_s = len(inquiry.alarms), self._broker.now_s() + GLANCE_EVERY_S

    def _send_clip(self, inquiry: _Inquiry) -> None:
        reader, (alarm, *repeats) = inquiry.post.reader, inquiry.alarms
        clips = [reader.ring.clip(span) for span in inquiry.spans]
        video = tuple(put_clip(self._broker, clip) for clip in clips)
        if any(clip.pieces for clip in clips):
            send_task(self._broker, _task(TaskKind.ALARM, inquiry.post, inquiry.alarms, video))
            send_report(
                self._broker, Recording(alarm=alarm, repeats=tuple(repeats), video=video, snapshot=inquiry.snapshot)
            )
            return
        reason = {
            Link.OFFLINE: f"The camera is offline: {reader.problem}.",
            Link.CONNECTING: "The camera is not connected yet.",
            Link.WAITING_FOR_KEYFRAME: "The camera is connected, but has not sent a keyframe yet.",
            Link.ONLINE: "There is no video of the alarm's time.",
        }[reader.link]
        send_report(self._broker, Finding.about(alarm, Assessment(reason=reason)).but(repeats=tuple(repeats)))


def _task(kind: TaskKind, post: Post, alarms: list[Alarm], video: tuple[ClipRef, ...]) -> Task:
    first, *repeats = alarms
    return Task(kind=kind, camera=first.camera, alarm=first, repeats=tuple(repeats), video=video, rules=post.rules())
