"""Frigate's review items, from `frigate/reviews`. Each that is or becomes an alert is one alarm."""

from collections import deque

from pydantic import BaseModel

from domain.alarm import AlarmPayload


class _Data(BaseModel):
    objects: list[str] = []
    audio: list[str] = []


class _Review(BaseModel):
    id: str
    camera: str
    severity: str
    start_time: float
    data: _Data = _Data()


class _Message(BaseModel):
    after: _Review


class Reviews:
    def __init__(self) -> None:
        self._alerted: deque[str] = deque(maxlen=1000)

    def alarm_in(self, payload: bytes) -> AlarmPayload | None:
        review = _Message.model_validate_json(payload).after
        if review.severity != "alert" or review.id in self._alerted:
            return None
        self._alerted.append(review.id)
        return AlarmPayload.checked(
            camera=review.camera,
            id=review.id,
            type="audio" if review.data.audio else None,  # video can't rule out what was heard
            time=review.start_time,
            source="Frigate",
            note=", ".join([*review.data.objects, *review.data.audio]) or None,
        )
