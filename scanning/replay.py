"""A recording played to the cascade as the live system would see it, with alarms raised along the way."""

import math
from collections import deque
from collections.abc import Iterable, Iterator, Sequence

from cameras.decoding import sampled
from cameras.lookout import LOOK_EVERY_S, MAX_WINDOW_S, Lookout
from cameras.picture import Picture
from cascade.fast import ALARM_LOOKS_HZ, WATCH_LOOKS_HZ
from configs.settings import AlarmSettings
from domain.alarm import Alarm
from domain.assessment import Assessment, Outcome
from domain.task import Finding
from domain.video import Span
from scanning.watcher import Stages, Watcher


class Replay:
    def __init__(self, stages: Stages, timing: AlarmSettings, camera: str) -> None:
        self._stages = stages
        self._timing = timing
        self._camera = camera
        self._watcher = Watcher(stages)
        self._lookout = Lookout()
        self._recent: deque[Picture] = deque()
        self._look_s = -math.inf

    def play(
        self, pictures: Iterable[Picture], alarms: Sequence[Alarm] = ()
    ) -> Iterator[tuple[Finding, Picture | None]]:
        """One finding for each alarm, and whatever the watch has to record, each with its most telling picture."""
        timing = self._timing
        waiting = deque(sorted(alarms, key=lambda alarm: alarm.arrived_s))
        for picture in sampled(pictures, ALARM_LOOKS_HZ):
            while waiting and waiting[0].arrived_s + timing.after_s < picture.time_s:
                yield self._verify(waiting.popleft())
            self._recent.append(picture)
            while self._recent[0].time_s < picture.time_s - max(timing.before_s + timing.after_s, MAX_WINDOW_S) - 2:
                self._recent.popleft()
            if picture.time_s // LOOK_EVERY_S > self._look_s // LOOK_EVERY_S or math.isinf(self._look_s):
                self._look_s = picture.time_s
                yield from self._look(picture)
        yield from map(self._verify, waiting)

    def _look(self, picture: Picture) -> Iterator[tuple[Finding, Picture]]:
        self._lookout.look(picture)
        if span := self._lookout.take(is_eager=self._watcher.state.is_settling):
            result, final = self._watcher.watch(list(sampled(self._within(span), WATCH_LOOKS_HZ)))
            if result.is_news(final):
                yield Finding(camera=self._camera, span=span, assessment=final), result.pictures[0]

    def _verify(self, alarm: Alarm) -> tuple[Finding, Picture | None]:
        (span,) = alarm.spans(self._timing.before_s, self._timing.after_s)
        pictures = self._within(span)
        if not pictures:
            return Finding.about(alarm, Assessment(reason="There is no video of the alarm's time.")), None
        fast, semantic = self._stages.fast, self._stages.semantic
        result = fast.glance(min(pictures, key=lambda picture: abs(picture.time_s - alarm.arrived_s)))
        if result.assessment.outcome is not Outcome.FOUND:
            result = fast.verify(pictures, [span], self._watcher.state, self._watcher.fitted)
        final = result.assessment
        if final.outcome is Outcome.CANT_TELL and result.cues and semantic:
            final = semantic.assess([picture.image for picture in result.pictures], result.cues, final)
        return Finding.about(alarm, final), result.pictures[0]

    def _within(self, span: Span) -> list[Picture]:
        return [picture for picture in self._recent if span.holds(picture.time_s)]
