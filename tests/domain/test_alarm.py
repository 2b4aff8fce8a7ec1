import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from domain.alarm import Alarm
from domain.errors import MessageError

NOW = 1_800_000_000.0


def parsed(**fields):
    return Alarm.parse(json.dumps({"camera": "gate"} | fields).encode(), "entry-1", NOW)


def test_a_camera_is_enough():
    assert parsed() == Alarm(id="entry-1", camera="gate", type="motion", time_s=NOW, arrived_s=NOW)


@pytest.mark.parametrize(
    "time", [NOW, str(NOW), NOW * 1000, "2027-01-15T08:00:00Z", "2027-01-15t09:00:00+01:00", "2027-01-15 08:00:00z"]
)
def test_times_are_read_in_any_usual_spelling(time):
    assert parsed(time=time).time_s == NOW


@pytest.mark.parametrize("time", ["2027-01-15T08:00:00", "yesterday", [], 1e300])
def test_a_time_that_is_no_one_instant_loses_no_alarm(time):
    assert parsed(time=time).time_s is None


def test_a_byte_order_mark_numbers_and_capitals_are_understood():
    alarm = Alarm.parse(b'\xef\xbb\xbf{"camera": 7, "id": 12, "type": " Motion ", "note": {"a": 1}}\r\n', "x", NOW)
    assert (alarm.camera, alarm.id, alarm.type, alarm.note) == ("7", "12", "motion", '{"a": 1}')


@given(st.floats(-1e6, 1e6))
def test_both_the_claimed_time_and_the_arrival_are_covered(offset_s):
    spans = parsed(time=NOW + offset_s).spans(3, 3)
    for moment_s in (NOW, NOW + offset_s):
        assert any(span.holds(moment_s - 2.99) and span.holds(moment_s + 2.99) for span in spans)


@given(st.binary() | st.dictionaries(st.sampled_from(["camera", "id", "type", "time"]), st.text() | st.floats()))
def test_any_payload_is_an_alarm_or_a_clear_error(payload):
    try:
        alarm = Alarm.parse(payload if isinstance(payload, bytes) else json.dumps(payload).encode(), "x", NOW)
    except MessageError as error:
        assert str(error).endswith(".")
    else:
        assert Alarm.model_validate_json(alarm.model_dump_json()) == alarm
