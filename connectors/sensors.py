"""A message from a door contact, a PIR sensor or a button, as an alarm."""

from pydantic import JsonValue, TypeAdapter

from configs.sources import Sensor
from domain.alarm import AlarmPayload

_ALL_CLEAR = {
    "",
    "0",
    "off",
    "false",
    "no",
    "none",
    "closed",
    "close",
    "clear",
    "idle",
    "inactive",
    "unavailable",
    "unknown",
}
_REPORT = TypeAdapter(dict[str, JsonValue])


def alarm_from(sensor: Sensor, payload: bytes) -> AlarmPayload | None:
    said = _REPORT.validate_json(payload).get(sensor.field) if sensor.field else payload.decode(errors="replace")
    state = str(said).strip().strip('"').lower()
    is_alarm = state in (it.lower() for it in sensor.when) if sensor.when else state not in _ALL_CLEAR
    return AlarmPayload.checked(camera=sensor.camera, type=sensor.type, source=sensor.topic) if is_alarm else None
