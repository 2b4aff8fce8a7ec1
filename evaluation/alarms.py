"""Replays labelled alarms through the production code, and counts the verdicts."""

import itertools
from collections import Counter
from collections.abc import Callable, Iterator, Sequence

from cameras.picture import Picture
from cascade.stages import Stages
from configs.settings import Settings
from configs.sites import rules_of
from domain.alarm import Alarm
from domain.assessment import Stage
from domain.scan import Stats
from domain.value import Message
from domain.verdict import Status
from evaluation.cases import AlarmCase
from evaluation.intervals import Figure, figure, share
from evaluation.mistakes import Mistake, picture_of
from incidents.judging import incident_of
from scanning.playback import Playback
from scanning.replay import Replay
from scanning.tally import Tally


class JudgedAlarm(AlarmCase):
    verdict: Status
    label: str
    stage: Stage
    reason: str

    @property
    def harm(self) -> int:
        """0 for a right verdict. A real alarm dismissed is the worst there is."""
        wrong = {
            "real": (Status.UNVERIFIED, None, None, Status.DISMISSED),
            "false": (None, Status.UNVERIFIED, Status.CONFIRMED),
        }
        return wrong[self.truth].index(self.verdict) + 1 if self.verdict in wrong[self.truth] else 0


class AlarmReport(Message):
    cases: list[JudgedAlarm]
    errors: list[str]
    counts: dict[str, dict[Status, int]]
    figures: dict[str, Figure]
    stats: Stats


def evaluate_alarms(
    cases: Sequence[AlarmCase], errors: list[str], stages: Stages, settings: Settings, on_case: Callable[[], None]
) -> tuple[AlarmReport, list[Mistake]]:
    judged, mistakes, tally = [], [], Tally()
    for path, group in itertools.groupby(sorted(cases, key=lambda case: case.path), lambda case: case.path):
        asked, playback = {str(number): case for number, case in enumerate(group)}, Playback(path)
        alarms = [Alarm(id=key, camera="", time_s=case.at_s, arrived_s=case.at_s) for key, case in asked.items()]
        pictures = _until(playback.pictures(), max(alarm.arrived_s for alarm in alarms) + settings.alarms.after_s + 1)
        for finding, picture in Replay(stages, settings.alarms, "", rules_of(settings, "")).play(pictures, alarms):
            if finding.alarm:
                incident, seen = incident_of(finding, settings), finding.assessment
                answer = {"verdict": incident.status, "label": incident.label, "reason": incident.description}
                judged.append(
                    case := JudgedAlarm.model_validate(dict(asked[finding.alarm.id]) | answer | {"stage": seen.stage})
                )
                tally.count(seen)
                if case.harm:
                    title = f"A {case.truth} alarm was {case.verdict}: {case.file} at {case.at_s:g} s"
                    mistakes.append(Mistake(case.harm, title, case.reason, picture_of(picture, seen.detections)))
                on_case()
        if playback.error:
            errors = [*errors, f"line {asked['0'].line}: {path}: {playback.error}"]
    judged.sort(key=lambda case: case.line)
    return AlarmReport(
        cases=judged, errors=errors, counts=_counts(judged), figures=_figures(judged), stats=tally.stats
    ), mistakes


def _until(pictures: Iterator[Picture], end_s: float) -> Iterator[Picture]:
    return itertools.takewhile(lambda picture: picture.time_s <= end_s, pictures)


def _counts(judged: Sequence[JudgedAlarm]) -> dict[str, dict[Status, int]]:
    counted = Counter((case.truth, case.verdict) for case in judged)
    return {truth: {verdict: counted[truth, verdict] for verdict in Status} for truth in ("real", "false")}


def _figures(judged: Sequence[JudgedAlarm]) -> dict[str, Figure]:
    def rate(truth: str, verdict: Status) -> Figure:
        cases = [case for case in judged if case.truth == truth]
        return figure(cases, lambda drawn: share([case.verdict is verdict for case in drawn]))

    asked = ("real", Status.DISMISSED), ("real", Status.CONFIRMED), ("false", Status.DISMISSED)
    return {f"{truth}_{verdict}": rate(truth, verdict) for truth, verdict in asked}
