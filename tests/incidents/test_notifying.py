"""When people are told, on a clock that the test turns."""

import os

import pytest

from configs.settings import Settings
from connectors.wording import words_for
from domain.boxes import WHOLE, Detection
from domain.labels import Category
from domain.standing import Action, Command
from domain.task import Finding
from incidents.ledger import Ledger
from incidents.news import routes_of
from incidents.outbox import Outbox
from incidents.queries import Queries
from incidents.retention import prune_evidence
from incidents.store import Store
from tests.rigs.findings import ANIMAL, DOUBT, FIGHT, NOTHING, PERSON, T, alarm, no_snapshot, watched

FAULT = PERSON.but(label="camera_blocked", category=Category.FAULT)
TWO = PERSON.but(detections=(Detection(name="person", confidence=0.9, box=WHOLE),) * 2)


class Night:
    def __init__(self, connection, **route):
        cameras = {"gate": {"url": "a", "site": "home"}, "shop": {"url": "b"}}
        self.settings = Settings(cameras=cameras, notify=[{"webhook": "http://127.0.0.1:1"} | route], timezone="UTC")
        self.outbox, self.queries = Outbox(connection, self.settings), Queries(connection)
        self.ledger = Ledger(Store(connection), self.settings, self.outbox)
        (self.route,) = routes_of(self.settings)

    def sees(self, seen, at_s, camera="gate"):
        self.ledger.settle(T + at_s, str)
        self.ledger.file(watched(seen, at_s, camera), no_snapshot, T + at_s)
        return self.sent(at_s)

    def hears(self, seen, at_s, alarm_id=None, raised_s=None, **fields):
        self.ledger.settle(T + at_s, str)
        raised = alarm(alarm_id or str(at_s), at_s if raised_s is None else raised_s, **fields)
        self.ledger.file(Finding.about(raised, seen), no_snapshot, T + at_s)
        return self.sent(at_s)

    def acknowledges(self, at_s):
        ids = tuple(it.id for it in self.queries.page(9).items)
        self.ledger.obey(Command(action=Action.ACKNOWLEDGE, incidents=ids), T + at_s)

    def sent(self, at_s):
        self.last = []
        while notice := self.outbox.next_for(self.route, T + at_s):
            self.outbox.delivered(notice, T + at_s)
            self.last.append(notice)
        return [notice.why for notice in self.last]


def test_dismissals_animals_disarmed_activity_and_a_puzzled_watch_wake_nobody(connection):
    night = Night(connection)
    assert night.hears(NOTHING, 0) + night.hears(ANIMAL, 100) + night.sees(DOUBT, 200) == []
    assert night.hears(DOUBT, 300) == ["new"]
    night.ledger.obey(Command(action=Action.DISARM, cameras=("gate",)), T)
    assert (night.hears(PERSON, 400), night.sees(FIGHT, 402)) == ([], ["new"])


def test_an_incident_notifies_once_and_again_only_for_news(connection):
    night = Night(connection)
    assert night.hears(DOUBT, 0) == ["new"]
    assert night.sees(PERSON, 2) == ["worse"]
    assert night.hears(PERSON, 4) + night.sees(PERSON, 6) == []
    assert night.sees(TWO, 8) == ["another person"]
    assert night.hears(PERSON, 9, type="panic") == ["another alarm"]
    night.acknowledges(10)
    assert (night.sees(PERSON, 11), night.hears(PERSON, 12)) == ([], ["another alarm"])
    assert night.queries.page(1).items[0].is_waiting
    assert [why for at_s in range(20, 320, 20) for why in night.sees(PERSON, at_s)] == []
    assert night.hears(PERSON, 320) == ["another alarm"]


def test_an_overturned_dismissal_and_a_recovery_notify(connection):
    night = Night(connection)
    assert (night.hears(NOTHING, 3, "a", 0), night.hears(PERSON, 5, "a", 0)) == ([], ["new"])
    assert (night.sees(FAULT, 100), night.sees(FAULT.but(outcome=NOTHING.outcome), 110)) == (["new"], ["recovered"])


@pytest.mark.parametrize(
    ("route", "told"),
    [
        ({"sites": "home"}, "1010"),
        ({"cameras": "shop"}, "0100"),
        ({"categories": "Anomaly"}, "0010"),
        ({"priority": "low"}, "1111"),
    ],
)
def test_routes(connection, route, told):
    night, seen = Night(connection, **route), ((PERSON, "gate"), (PERSON, "shop"), (FIGHT, "gate"), (ANIMAL, "shop"))
    assert "".join(str(len(night.sees(it, 100 * n, camera))) for n, (it, camera) in enumerate(seen)) == told


def test_a_flood_is_summarised_and_an_escalation_passes(connection):
    """F35."""
    night = Night(connection, cooldown_s=600)
    assert [why for n in range(10) for why in night.hears(PERSON, 40 * n)] == ["new"]
    assert night.sees(FIGHT, 500) == ["new"]
    assert (night.sent(599), night.sent(601)) == ([], ["new"])
    assert "8 more were held back" in words_for(night.last[0], night.settings).text


def test_a_snooze_holds_back_all_but_a_panic_and_ends(connection):
    night = Night(connection)
    night.ledger.obey(Command(action=Action.SNOOZE, cameras=("gate",), for_s=3600), T)
    assert (night.hears(PERSON, 10), night.hears(DOUBT, 100, type="panic"), night.sent(3601)) == ([], ["new"], ["new"])
    assert night.hears(PERSON, 3700) == ["new"]


def test_high_priority_repeats_until_it_is_acknowledged(connection):
    night = Night(connection, repeat_s=60)
    assert night.sees(FIGHT, 0) + night.sent(59) + night.sent(61) + night.sent(122) == ["new", "reminder", "reminder"]
    night.acknowledges(130)
    assert night.sent(999) == []


def test_what_was_marked_real_outlives_the_rest(connection, tmp_path):
    night = Night(connection)
    for at_s in (0, 100, 200):
        night.hears(PERSON, at_s)
    newest, real, _ = night.queries.page(9).items
    night.ledger.obey(Command(action=Action.MARK, incidents=(real.id,), mark="real"), T)
    Store(connection).expire(T + 150, T - 1)
    assert [it.id for it in night.queries.page(9).items] == [newest.id, real.id]
    (folder := tmp_path / "evidence/day").mkdir(parents=True)
    for name, days in (("old", 40), ("real", 50), ("recent", 2), ("new", 1)):
        (folder / name).write_bytes(bytes(1000))
        os.utime(folder / name, (T - days * 86400,) * 2)
    for max_gb, left in ((1, "new real recent"), (2e-6, "new real")):
        prune_evidence(Settings(data_dir=tmp_path, retention={"max_gb": max_gb}), {"evidence/day/real"}, T)
        assert sorted(path.name for path in folder.iterdir()) == left.split()


def test_a_notification_that_failed_is_owed_again_under_the_same_id(connection):
    night = Night(connection)
    night.ledger.file(watched(PERSON, 0), no_snapshot, T)
    first = night.outbox.next_for(night.route, T)
    night.outbox.failed(first, T)
    assert night.outbox.next_for(night.route, T) is None
    assert night.outbox.next_for(night.route, T + 15).id == first.id
