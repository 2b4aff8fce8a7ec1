import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from hypothesis import given, settings
from hypothesis import strategies as st

from configs.settings import Settings, SeveritySettings
from domain.task import Finding
from incidents.judging import incident_of
from incidents.ledger import Ledger
from incidents.queries import Queries
from incidents.severity import severity
from incidents.tables import metadata
from tests.rigs.findings import ANIMAL, DOUBT, FIGHT, NOTHING, PERSON, T, alarm, no_snapshot, watched


@pytest.fixture
def ledger(store):
    return Ledger(store, Settings())


def tell(ledger, about, assessment, is_final=True):
    ledger.file(Finding.about(about, assessment).but(is_final=is_final), no_snapshot, about.arrived_s + 1)


def verdicts(store):
    return [(it.alarm_id, it.verdict) for it in store.unpublished_verdicts()]


def listed(store):
    return Queries(store._connection).page(1000).items[::-1]


def test_the_migrations_make_the_tables_that_the_code_expects(connection):
    assert compare_metadata(MigrationContext.configure(connection), metadata) == []


def test_severity_is_the_papers_sum_and_one_source_can_stand_alone():
    assert severity(0.92, 0.84, SeveritySettings()) == pytest.approx(0.872)
    assert severity(0.9, None, SeveritySettings()) == pytest.approx(0.9)


@pytest.mark.parametrize(
    ("assessment", "kind", "expected"),
    [
        (NOTHING, "motion", ("dismissed", "low")),
        (NOTHING, "door", ("unverified", "normal")),
        (NOTHING, "hold-up", ("unverified", "high")),
        (ANIMAL, "motion", ("confirmed", "low")),
        (ANIMAL, "door", ("unverified", "normal")),
        (PERSON, "motion", ("confirmed", "normal")),
        (FIGHT, "motion", ("confirmed", "high")),
        (DOUBT, "motion", ("unverified", "normal")),
    ],
)
def test_status_and_priority_follow_the_type_and_the_label(assessment, kind, expected):
    incident = incident_of(Finding.about(alarm(type=kind), assessment), Settings())
    assert (incident.status, incident.priority) == expected


def test_stage_three_counts_until_the_deadline_and_then_only_updates_the_incident(ledger, store):
    tell(ledger, alarm(), DOUBT, is_final=False)
    ledger.settle(T + 9, str)
    assert verdicts(store) == []
    ledger.settle(T + 9.7, str)
    tell(ledger, alarm(), NOTHING)
    assert listed(store)[0].status == "unverified"
    tell(ledger, alarm(), FIGHT)
    assert verdicts(store) == [("a", "unverified")]
    assert [(it.label, it.status, it.priority) for it in listed(store)] == [("fighting", "confirmed", "high")]


def test_an_id_counts_once_a_camera_and_a_day(ledger, store):
    for each in (alarm(), alarm(at_s=60), alarm(camera="yard"), alarm(at_s=25 * 3600)):
        tell(ledger, each, PERSON)
    assert len(verdicts(store)) == 3


def test_one_visit_is_one_incident_which_ends_by_itself(ledger, store):
    for finding in (watched(DOUBT), watched(PERSON, 2), watched(PERSON, 20)):
        ledger.file(finding, no_snapshot, T)
    tell(ledger, alarm(at_s=21), PERSON)
    ledger.settle(T + 60, str)
    ledger.file(watched(PERSON, 70), no_snapshot, T + 70)
    first, second = listed(store)
    assert (first.label, first.alarm_ids, first.ended_at.timestamp()) == ("person_detected", ("a",), T + 21)
    assert second.ended_at is None


def test_pages_hold_every_incident_once(ledger, store):
    for number in range(7):
        tell(ledger, alarm(str(number), at_s=number // 2), NOTHING)
    page, seen = Queries(store._connection).page(3), []
    while page.next:
        seen, page = seen + page.items, Queries(store._connection).page(3, page.next)
    assert seen + page.items == Queries(store._connection).page(100).items


EVENTS = st.tuples(
    st.sampled_from("abc"), st.sampled_from([PERSON, ANIMAL, FIGHT, NOTHING, DOUBT, "restart", "wait"]), st.booleans()
)


@settings(max_examples=60)
@given(st.lists(EVENTS, max_size=12))
def test_whatever_happens_each_alarm_gets_one_verdict_and_one_incident(connection, store, events):
    connection.rollback()
    ledger, now_s, given_out = Ledger(store, Settings()), T, set()
    for alarm_id, event, is_final in [*events, ("a", "wait", True), ("a", "wait", True)]:
        ledger.accept(alarm(alarm_id))
        if event == "restart":
            ledger = Ledger(store, Settings())
        elif event == "wait":
            ledger.settle(now_s := now_s + 6, str)
        else:
            tell(ledger, alarm(alarm_id), event, is_final)
        given_out |= set(verdicts(store))
    raised = sorted({"a", *(alarm_id for alarm_id, _, _ in events)})
    assert sorted(alarm_id for alarm_id, _ in given_out) == raised
    assert sorted(alarm_id for incident in listed(store) for alarm_id in incident.alarm_ids) == raised
    assert all((alarm_id, NOTHING, True) in events for alarm_id, status in given_out if status == "dismissed")
