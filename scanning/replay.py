"""A recording played to the cascade as the live system would see it, with alarms raised along the way."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from cameras.decoding import sampled
from cameras.lookout import LOOK_EVERY_S, MAX_WINDOW_S
from cameras.picture import Picture
from cascade import verifying
from cascade.stages import Stages
from configs.settings import AlarmSettings
from domain.alarm import Alarm
from domain.assessment import Assessment, Outcome
from domain.rules import Rules
from domain.task import Finding
from domain.video import Span
from scanning.watcher import Watcher


class Seen(NamedTuple):
    finding: Finding
    picture: Picture | None
    """The most telling one."""


class Replay:
    def __init__(self, stages: Stages, timing: AlarmSettings, camera: str, rules: Rules) -> None:
        self.watcher = Watcher(stages, camera, rules)
        self._stages = stages
        self._timing = timing
        self._camera = camera
        self._rules = rules
        self._recent: deque[Picture] = deque()

    def play(self, pictures: Iterable[Picture], alarms: Sequence[Alarm] = ()) -> Iterator[Seen]:
        """One finding for each alarm, and whatever the watch and the monitor have to record."""
        timing, look = self._timing, -1.0
        waiting = deque(sorted(alarms, key=lambda alarm: alarm.arrived_s))
        for picture in sampled(pictures, verifying.LOOKS_HZ):
            while waiting and waiting[0].arrived_s + timing.after_s < picture.time_s:
                yield self._verify(waiting.popleft())
            self._recent.append(picture)
            while self._recent[0].time_s < picture.time_s - max(timing.before_s + timing.after_s, MAX_WINDOW_S) - 1:
                self._recent.popleft()
            if picture.time_s // LOOK_EVERY_S > look:
                look = picture.time_s // LOOK_EVERY_S
                yield from self._look(picture)
        yield from map(self._verify, waiting)

    def _look(self, picture: Picture) -> Iterator[Seen]:
        yield from (Seen(finding, picture) for finding in self.watcher.look(picture))
        if span := self.watcher.lookout.take(self.watcher.state.pace):
            result = self.watcher.watch(self._within(span) or [picture])
            if result.assessment.outcome is not Outcome.NORMAL:
                yield Seen(Finding(camera=self._camera, span=span, assessment=result.assessment), result.pictures[0])

    def _verify(self, alarm: Alarm) -> Seen:
        (span,) = alarm.spans(self._timing.before_s, self._timing.after_s)
        if not (pictures := self._within(span)):
            return Seen(Finding.about(alarm, Assessment(reason="There is no video of the alarm's time.")), None)
        fast, watcher = self._stages.fast, self.watcher
        rules = self._rules.but(suspicion=watcher.checkup.suspicion or watcher.lookout.freeze.doubt)
        result = verifying.glance(fast.detection, min(pictures, key=lambda it: abs(it.time_s - alarm.arrived_s)), rules)
        if result.assessment.outcome is not Outcome.FOUND:
            result = fast.verify(pictures, [span], watcher.state, watcher.fitted_for, rules)
        if result.assessment.outcome is Outcome.CANT_TELL:
            result = watcher.through_stage_three(result, pictures, is_alarm=True)
        return Seen(Finding.about(alarm, result.assessment), result.pictures[0])

    def _within(self, span: Span) -> list[Picture]:
        return [picture for picture in self._recent if span.holds(picture.time_s)]
