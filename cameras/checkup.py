"""Turns what the probes see from moment to moment into faults that begin and end."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass

from cameras.freeze import STUCK_REASON
from cameras.view import Symptom, View
from domain import labels
from domain.assessment import Assessment, Outcome, Stage, Step
from domain.boxes import Image
from domain.bulletin import Facts
from domain.task import Finding
from domain.value import Message
from domain.video import Span

CONFIDENCE = 0.7
"""A convention: a fault alone is of normal priority, and Stage III's agreement can raise it."""
RECOVERY_S = 2.5
RENAME_S = 15.0
INSIST_S = 6.5
"""A hand over the lens passes for a person, so a person excuses a bad picture no longer than this."""
RATE_FACTOR = 1.5
STUCK = Symptom(labels.CAMERA_FROZEN, STUCK_REASON)


@dataclass(frozen=True)
class Probe:
    labels: tuple[str, ...]
    patience_s: float
    """How long its symptom must last to be a fault."""


LINK = Probe((labels.CAMERA_OFFLINE,), 1.5)
PICTURE = Probe((labels.CAMERA_BLOCKED, labels.CAMERA_BLURRED, labels.CAMERA_MOVED), 3.5)
FREEZE = Probe((labels.CAMERA_FROZEN,), 0)
STREAM = Probe((labels.CONFIG_CHANGED,), 3)


@dataclass
class _Reading:
    symptom: Symptom | None
    since_s: float
    """Since when there has been a symptom, or none."""
    named_s: float
    last_s: float


class Baseline(Message):
    """What was first seen of a camera, or last accepted."""

    view: View = View()
    facts: Facts | None = None
    accepted_s: float = 0.0


class Checkup:
    def __init__(self, camera: str, baseline: Baseline) -> None:
        self.baseline = baseline
        self._camera = camera
        self._readings: dict[Probe, _Reading] = {}

    @property
    def suspicion(self) -> str | None:
        """Why the picture can't be trusted, fault or not yet."""
        return next((symptom.reason for probe in (PICTURE, FREEZE) if (symptom := self._symptom(probe))), None)

    @property
    def is_uneasy(self) -> bool:
        return not self.baseline.view.is_settled or any(reading.symptom for reading in self._readings.values())

    def see(self, grey: Image, time_s: float) -> None:
        symptom, view = self.baseline.view.examined(grey, time_s)
        if view is not self.baseline.view:
            self.baseline = self.baseline.but(view=view)
        self.note(PICTURE, symptom, time_s)

    def see_again(self, time_s: float) -> None:
        """The picture is as it was."""
        view = self.baseline.view
        if view.references and not view.is_settled:
            self.see(view.references[0].grey, time_s)
        elif PICTURE in self._readings:
            self.note(PICTURE, self._symptom(PICTURE), time_s)

    def note_link(self, offline_because: str | None, time_s: float) -> None:
        reason = f"The camera is offline: {offline_because}."
        self.note(LINK, Symptom(labels.CAMERA_OFFLINE, reason) if offline_because else None, time_s)

    def note_freeze(self, since_s: float | None, time_s: float) -> None:
        # Under a cover nothing moves either, and that is one outage, not two.
        if since_s is None or self._symptom(PICTURE):
            self.note(FREEZE, None, time_s)
            return
        for moment_s in (since_s, time_s):
            self.note(FREEZE, STUCK, moment_s)

    def note_facts(self, facts: Facts, time_s: float) -> None:
        if self.baseline.facts is None:
            self.baseline = self.baseline.but(facts=facts)
        known = self.baseline.facts or facts
        is_same = (
            facts.but(rate_hz=known.rate_hz) == known and 1 / RATE_FACTOR < facts.rate_hz / known.rate_hz < RATE_FACTOR
        )
        self.note(
            STREAM,
            None if is_same else Symptom(labels.CONFIG_CHANGED, f"The stream was {known}, and is now {facts}."),
            time_s,
        )

    def note(self, probe: Probe, symptom: Symptom | None, time_s: float) -> None:
        last = self._readings.get(probe)
        if last is None or (last.symptom is None) != (symptom is None):
            self._readings[probe] = _Reading(symptom, time_s, time_s, time_s)
        else:
            is_renamed = symptom and last.symptom and symptom.label != last.symptom.label
            self._readings[probe] = _Reading(symptom, last.since_s, time_s if is_renamed else last.named_s, time_s)

    def changes(self, open_faults: Collection[str]) -> Iterator[Finding]:
        """What it would take for the open faults to match what is seen: *found* begins one, and *normal* ends it."""
        for probe, reading in self._readings.items():
            symptom, lasted_s = reading.symptom, reading.last_s - reading.since_s
            are_open = [label for label in probe.labels if label in open_faults]
            if symptom and not are_open and lasted_s >= probe.patience_s:
                yield self._finding(Outcome.FOUND, symptom, Span(reading.since_s, reading.last_s))
            for label in are_open:
                if symptom is None and lasted_s >= RECOVERY_S:
                    yield self._finding(Outcome.NORMAL, Symptom(label, ""), Span(reading.since_s, reading.since_s))
                elif symptom and symptom.label != label and reading.last_s - reading.named_s >= RENAME_S:
                    yield self._finding(Outcome.NORMAL, Symptom(label, ""), Span(reading.last_s, reading.last_s))

    def discharge(self, open_faults: Collection[str], time_s: float) -> Iterator[Finding]:
        """Ends them, for a camera that is no longer there."""
        return (self._finding(Outcome.NORMAL, Symptom(label, ""), Span(time_s, time_s)) for label in open_faults)

    def _symptom(self, probe: Probe) -> Symptom | None:
        return self._readings[probe].symptom if probe in self._readings else None

    def _finding(self, outcome: Outcome, symptom: Symptom, span: Span) -> Finding:
        step = Step(stage=Stage.GATE, outcome=outcome, confidence=CONFIDENCE, reason=symptom.reason)
        assessment = Assessment(label=symptom.label, category=labels.Category.FAULT, visual=CONFIDENCE).decided_by(step)
        return Finding(camera=self._camera, span=span, assessment=assessment)


def needs_second_opinion(finding: Finding) -> bool:
    """Whether somebody close to the lens could be all that it is."""
    seen = finding.assessment
    return seen.outcome is Outcome.FOUND and seen.label in PICTURE.labels and finding.span.length_s < INSIST_S
