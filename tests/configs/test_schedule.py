from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest

from configs.schedule import Schedule, minutes_of

BERLIN = ZoneInfo("Europe/Berlin")


def at(text, zone=BERLIN):
    return datetime.fromisoformat(text).replace(tzinfo=zone).timestamp()


@pytest.mark.parametrize(
    ("moment", "is_armed"),
    [("2026-03-27 05:00", False), ("2026-03-27 23:00", True), ("2026-03-28 05:59", True), ("2026-03-28 06:00", False)],
)
def test_a_night_belongs_to_the_day_that_it_starts_on(moment, is_armed):
    """F29. That day is a Friday."""
    assert Schedule(("fri 22:00-06:00",), BERLIN).is_armed(at(moment)) == is_armed


@pytest.mark.parametrize(("evening", "hours"), [("2026-03-28 22:00", 7), ("2026-10-24 22:00", 9)])
def test_the_nights_on_which_the_clocks_change_are_armed_throughout(evening, hours):
    """F28."""
    schedule = Schedule(("sat 22:00-06:00",), BERLIN)
    assert schedule.is_armed(at(evening))
    assert schedule.next_change_s(at(evening)) == at(evening) + 3600 * hours


def test_sunday_night_runs_into_monday():
    assert Schedule(("sun 22:00-06:00",), ZoneInfo("UTC")).is_armed(at("2026-03-30 03:00", UTC))


@pytest.mark.parametrize(
    "text", ["Monday - Friday 18:00 \N{EN DASH} 8:00", "weekdays 18.00 to 08.00", "mo,tu,we, th,fr 18:00-08:00"]
)
def test_a_stretch_can_be_spelled_as_people_do(text):
    assert minutes_of(text) == minutes_of("mon-fri 18:00-08:00")
