from domain import labels
from domain.alarm import Alarm
from domain.assessment import Assessment, Outcome, Stage
from domain.labels import Category
from domain.task import Finding
from domain.video import Span

T = 1_800_000_000.0
PERSON = Assessment(outcome=Outcome.FOUND, stage=Stage.DETECTOR, label=labels.PERSON, visual=0.5, reason="A person.")
ANIMAL = PERSON.but(label=labels.ANIMAL, visual=0.95, reason="A cat.")
FIGHT = PERSON.but(label="fighting", category=Category.ANOMALY, stage=Stage.VLM, visual=0.92, contextual=0.84)
NOTHING = Assessment(outcome=Outcome.NORMAL, reason="Nothing changed.")
DOUBT = Assessment(reason="Something changed.")


def alarm(alarm_id="a", at_s=0.0, camera="gate", **fields):
    return Alarm(**{"id": alarm_id, "camera": camera, "time_s": T + at_s, "arrived_s": T + at_s} | fields)


def watched(assessment, at_s=0.0, camera="gate"):
    return Finding(camera=camera, span=Span(T + at_s - 2, T + at_s), assessment=assessment)


def no_snapshot():
    return None
