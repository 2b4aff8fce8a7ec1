"""One camera's watch and health, in one process and on media time: what the agents do with Redis between them."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from cameras.checkup import Baseline, Checkup, needs_second_opinion
from cameras.lookout import Lookout
from cameras.picture import Picture
from cameras.source import READ_TIMEOUT_S
from cascade import reconstruction, watching
from cascade.budget import Budget, Visit, assess_within
from cascade.conclusion import Result
from cascade.stages import Stages
from cascade.state import CameraState
from domain.assessment import Outcome
from domain.boxes import Image
from domain.presence import MIN_PICTURES, Light
from domain.rules import Rules
from domain.task import Finding

FIT_STEPS = 300
MAX_PICTURES = 120
OUTAGE_S = READ_TIMEOUT_S + 1.5
"""A hole this long in a recording is what the live system would report as offline."""


class Watcher:
    def __init__(self, stages: Stages, camera: str, rules: Rules) -> None:
        self.state = CameraState()
        self.lookout = Lookout(rules.area)
        self.checkup = Checkup(camera, Baseline())
        self._stages = stages
        self._camera = camera
        self._rules = rules
        self._budget = Budget()
        self._faults: set[str] = set()
        self._looked_s: float | None = None
        self._ordinary: defaultdict[Light, list[Image]] = defaultdict(list)
        self._fitted: dict[Light, reconstruction.Fitted] = {}

    def look(self, picture: Picture) -> Iterator[Finding]:
        """Once a second. Gives the faults that begin and end."""
        checkup, now_s, last_s = self.checkup, picture.time_s, self._looked_s
        self._looked_s = now_s
        if last_s is not None and now_s - last_s > max(OUTAGE_S, 3 / picture.facts.rate_hz):
            self.lookout.freeze.forget()
            for moment_s in (last_s, now_s):
                checkup.note_link("the recording has no video for this time", moment_s)
            yield from self._changes(picture)
        checkup.note_link(None, now_s)
        if self.lookout.look(picture) or int(now_s) % 5 == 0:
            checkup.see(picture.grey, now_s)
        else:
            checkup.see_again(now_s)
        checkup.note_freeze(self.lookout.freeze.since_s, now_s)
        checkup.note_facts(picture.facts, now_s)
        yield from self._changes(picture)

    def watch(self, pictures: Sequence[Picture]) -> Result:
        """With the cascade's last word as its assessment."""
        result, self.state = self._stages.fast.watch(pictures, self.state, self.fitted_for, self._rules)
        result = self.through_stage_three(result, pictures)
        if result.is_ordinary and result.assessment.outcome is not Outcome.FOUND:
            small = reconstruction.thumbnail(pictures[-1])
            kept = self._ordinary[reconstruction.light_of(small)]
            kept[:] = [*kept[1 - MAX_PICTURES :], small]
        return result

    def through_stage_three(self, result: Result, video: Sequence[Picture], is_alarm: bool = False) -> Result:
        if not (self._stages.semantic and (cues := (shown := result.for_stage_three(video, self._rules)).cues)):
            return result
        images = [picture.image for picture in shown.pictures]
        visit = Visit(self._camera, self._rules.router, video[-1].time_s, is_alarm)
        final, budget = assess_within(self._budget, self._stages.semantic, images, cues, result.assessment, visit)
        self._budget = self._budget if is_alarm else budget
        return replace(result, assessment=final)

    def fitted_for(self, picture: Picture) -> reconstruction.Fitted | None:
        """Fitting takes seconds, so it waits until something has come as far as Stage II."""
        light = reconstruction.light_of(reconstruction.thumbnail(picture))
        if light not in self._fitted and len(self._ordinary[light]) >= MIN_PICTURES:
            self._fitted[light] = reconstruction.fit(self._ordinary[light], FIT_STEPS)
        return self._fitted.get(light)

    def _changes(self, picture: Picture) -> Iterator[Finding]:
        for finding in list(self.checkup.changes(self._faults)):
            if not (needs_second_opinion(finding) and watching.somebody_is_close(self._stages.fast.detection, picture)):
                self._faults ^= {finding.assessment.label}
                yield finding
