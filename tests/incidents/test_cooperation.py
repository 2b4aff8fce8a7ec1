"""Faults, neighbours and arming."""

import pytest

from configs.settings import Settings
from domain.assessment import Outcome
from domain.labels import Category
from domain.standing import Command
from domain.task import Finding
from incidents.ledger import Ledger
from incidents.queries import Queries
from tests.rigs.findings import DOUBT, FIGHT, NOTHING, PERSON, T, alarm, no_snapshot, watched

BLOCKED = PERSON.but(label="camera_blocked", category=Category.FAULT, reason="Something covers the lens.")
OFFLINE = BLOCKED.but(label="camera_offline", reason="The camera is offline.")
SETTINGS = Settings(
    # T is a Friday, 08:00 UTC.
    sites={"shop": {"timezone": "UTC", "armed": ["20:00-06:00"]}},
    cameras={
        "gate": {"url": "a.mp4", "neighbours": ["yard"]},
        "yard": {"url": "a.mp4"},
        "far": {"url": "a.mp4", "labels": ["vehicle"]},
        **{name: {"url": "a.mp4", "site": "shop"} for name in ("till", "door")},
    },
)


@pytest.fixture
def file(store):
    def with_a_new_ledger(*findings, now_s=T):
        ledger = Ledger(store, SETTINGS)
        for finding in findings:
            if isinstance(finding, Command):
                ledger.obey(finding, now_s)
            else:
                ledger.file(finding, no_snapshot, finding.span.end_s)
        return Queries(store._connection).page(100).items[::-1]

    return with_a_new_ledger


def alarmed(assessment, at_s, camera):
    return Finding.about(alarm(f"{camera}{at_s}", at_s, camera), assessment)


@pytest.mark.parametrize("seen", [PERSON, DOUBT, NOTHING])
@pytest.mark.parametrize("order", [1, -1])
def test_a_blind_camera_and_an_alarm_next_door_are_one_urgent_incident(file, seen, order):
    (incident,) = file(*[watched(BLOCKED, 4), alarmed(seen, 4 + order, "yard")][::order])
    assert (incident.label, incident.priority, incident.alarm_ids) == ("camera_blocked", "high", (f"yard{4 + order}",))
    assert (set(incident.cameras), incident.ended_at) == ({"gate", "yard"}, None)


def test_an_alarm_beside_an_old_fault_is_urgent_in_its_own_right_and_one_far_away_is_not(file):
    fault, near, far = file(watched(BLOCKED), alarmed(NOTHING, 5000, "yard"), alarmed(NOTHING, 5001, "far"))
    assert (near.status, near.priority, near.linked) == ("unverified", "high", (fault.id,))
    assert (fault.priority, far.status, far.priority) == ("normal", "dismissed", "low")


def test_a_site_that_goes_offline_is_one_incident_until_its_last_camera_is_back(file):
    back = OFFLINE.but(outcome=Outcome.NORMAL)
    file(
        watched(OFFLINE, 0, "till"),
        watched(OFFLINE, 1, "door"),
        watched(OFFLINE, 2, "till"),
        watched(OFFLINE, 2, "far"),
    )
    site, _ = file(watched(back, 900, "till"))
    assert (site.cameras, site.faulty, site.ended_at) == (("till", "door"), ("door",), None)
    assert file(watched(back, 950, "door"))[0].ended_at.timestamp() == T + 950


def test_a_visit_that_passes_to_a_neighbour_is_one_incident(file):
    incidents = file(watched(PERSON, 0), watched(PERSON, 10, "yard"), watched(PERSON, 11, "far"))
    assert [(it.cameras, it.priority) for it in incidents] == [(("gate", "yard"), "normal"), (("far",), "low")]


def test_outside_armed_hours_only_anomalies_faults_and_panic_alert(file):
    panic = Finding.about(alarm("p", 900, "till", type="panic"), NOTHING)
    findings = watched(PERSON, 0, "till"), alarmed(DOUBT, 100, "till"), watched(FIGHT, 200, "till"), panic
    priorities = [it.priority for it in file(*findings, watched(BLOCKED, 2000, "till"))]
    assert priorities == ["low", "low", "high", "high", "normal"]


def test_an_override_outlives_a_restart_and_ends_when_the_schedule_turns(file):
    tonight_s, tomorrow_s = 14 * 3600, 38 * 3600
    file(Command(action="arm", cameras=("door",), for_s=60))
    file(Command(action="disarm", cameras=("till", "gate")), now_s=T + tonight_s - 60)
    moments = [("door", 30), ("door", 200), ("till", tonight_s), ("till", tomorrow_s), ("gate", tomorrow_s + 1)]
    incidents = file(*(watched(PERSON, at_s, camera) for camera, at_s in moments))
    assert [it.priority for it in incidents] == ["normal", "low", "low", "normal", "low"]
