"""Alarms by HTTP. Once one is answered with 202, it is on the stream."""

from fastapi import APIRouter, HTTPException, Request
from fastapi.concurrency import run_in_threadpool

from broker.alarms import append_alarm
from broker.outputs import count
from configs.secrets import camera_key
from connectors.pushes import alarm_in_push
from dashboard.access import is_same
from dashboard.desk import AtDesk
from domain.alarm import Alarm, AlarmPayload
from domain.errors import MessageError
from domain.value import Value

router = APIRouter(tags=["alarms"])
keyed_router = APIRouter(tags=["alarms"])
_BODY = {"required": True, "content": {"application/json": {"schema": AlarmPayload.model_json_schema()}}}


class Accepted(Value):
    id: str | None
    """The `alarm_id` of its verdict. Null for a heartbeat."""


@router.post("/api/alarms", status_code=202, openapi_extra={"requestBody": _BODY})
async def raise_alarm(request: Request, desk: AtDesk) -> Accepted:
    own_id = Alarm.parse(payload := await request.body(), "", 0).id
    entry_id = await run_in_threadpool(append_alarm, desk.broker, payload)
    return Accepted(id=own_id or entry_id)


@keyed_router.get("/api/alarms/{camera:path}")
@keyed_router.post("/api/alarms/{camera:path}")
async def push(request: Request, desk: AtDesk, camera: str, key: str = "", type: str = "") -> Accepted:
    """For cameras and recorders, many of which take only 200 for success. The key is good for this camera alone."""
    given = key or request.headers.get("authorization", "").removeprefix("Bearer ")
    if not (is_same(given, camera_key(desk.token, camera)) or is_same(given, desk.token)):
        raise HTTPException(401, "key: give this camera's, from `nightporter camera key NAME`.")
    try:
        alarm = alarm_in_push(camera, type, await request.body())
    except MessageError:
        await run_in_threadpool(count, desk.broker, "malformed_pushes")
        raise
    return Accepted(id=alarm and await run_in_threadpool(append_alarm, desk.broker, alarm.as_json()))
