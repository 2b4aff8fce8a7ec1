"""An alarm, from the JSON that a sender wrote to the moment that it asks about."""

import hashlib
import json
from datetime import UTC, datetime
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, StringConstraints, TypeAdapter, ValidationError, field_validator

from domain.errors import MessageError
from domain.value import Value
from domain.video import Span

MOTION = "motion"
UNKNOWN_TIME = "unknown"
"""For an alarm that was held up on its way. Like any time that can't be read, it rules out a dismissal."""
MAX_ALARM_BYTES = 64 * 1024

Name = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=256)]


class AlarmPayload(BaseModel):
    """What a sender writes. Other keys are ignored: nothing in an alarm can name a URL or a path."""

    model_config = ConfigDict(coerce_numbers_to_str=True)

    camera: Name
    id: Name | None = None
    type: Name | None = None
    time: Any = None
    source: str | None = None
    note: str | None = None

    @classmethod
    def read(cls, payload: bytes) -> AlarmPayload:
        if len(payload) > MAX_ALARM_BYTES:
            raise MessageError(f"An alarm may have {MAX_ALARM_BYTES} bytes, and this one has more.")
        try:
            return cls.model_validate_json(payload.decode("utf-8-sig", errors="replace"))
        except ValidationError as error:
            problem = error.errors()[0]
            raise MessageError(f"{'.'.join(map(str, problem['loc'])) or 'alarm'}: {problem['msg']}.") from None

    @classmethod
    def checked(cls, **fields: object) -> AlarmPayload:
        return cls.read(json.dumps(fields).encode())

    def as_json(self) -> bytes:
        return self.model_dump_json(exclude_none=True).encode()

    @field_validator("id", "type", mode="before")
    @classmethod
    def _blank_is_absent(cls, value: Any) -> Any:
        return None if isinstance(value, str) and not value.strip() else value

    @field_validator("source", "note", mode="before")
    @classmethod
    def _anything_is_text(cls, value: Any) -> Any:
        # A remark in an odd shape is no reason to lose the alarm.
        return value if value is None or isinstance(value, str) else json.dumps(value)


class Alarm(Value):
    id: str
    camera: str
    type: str = MOTION
    time_s: float | None
    """When the sender says it happened, in epoch seconds. None if what it said can't be read as one instant."""
    arrived_s: float
    source: str | None = None
    note: str | None = None

    @classmethod
    def parse(cls, payload: bytes, default_id: str, arrived_s: float) -> Alarm:
        sent = AlarmPayload.read(payload)
        return cls(
            id=sent.id or default_id,
            camera=sent.camera,
            type=(sent.type or MOTION).lower(),
            time_s=arrived_s if sent.time in (None, "") else _epoch_s(sent.time),
            arrived_s=arrived_s,
            source=sent.source,
            note=sent.note,
        )

    @property
    def key(self) -> str:
        return alarm_key(self.camera, self.id)

    def spans(self, before_s: float, after_s: float) -> tuple[Span, ...]:
        """The stretches of video that bear on it, in order and not overlapping."""
        claimed_s = self.arrived_s if self.time_s is None else self.time_s
        first_s, last_s = sorted((claimed_s, self.arrived_s))
        if last_s - first_s <= before_s + after_s:
            return (Span(first_s - before_s, last_s + after_s),)
        return Span(first_s - before_s, first_s + after_s), Span(last_s - before_s, last_s + after_s)


_DATETIME = TypeAdapter(datetime)


def _epoch_s(value: Any) -> float | None:
    try:
        moment = _DATETIME.validate_python(value)
        return moment.astimezone(UTC).timestamp() if moment.tzinfo else None
    except ValidationError, OverflowError:
        return None


def alarm_key(camera: str, alarm_id: str) -> str:
    """The same for repeats, and safe in file names. Two cameras' senders may well choose the same id."""
    return hashlib.sha256(json.dumps([camera, alarm_id]).encode()).hexdigest()[:20]
