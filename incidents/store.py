"""Reads and writes cases and incidents, within one transaction."""

from typing import Any

from sqlalchemy import Connection, Select, Table, func, select, tuple_, update
from sqlalchemy.dialects.sqlite import insert

from domain.alarm import Alarm
from domain.case import Case
from domain.errors import SettingsError
from domain.incident import Incident
from domain.standing import Decisions
from domain.value import Value
from incidents.tables import alarms, decisions, incidents

REPEAT_S = 24 * 3600
"""An id counts once for this long. Senders that count from 1 start again when they reboot."""


class Page(Value):
    items: list[Incident]
    next: str | None
    """Asks for the page after this one."""


class Store:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    def case_of(self, alarm: Alarm) -> Case | None:
        """Its own, or that of the alarm which it repeats."""
        near = alarms.c.arrived_s.between(alarm.arrived_s - REPEAT_S, alarm.arrived_s + REPEAT_S)
        body = self._connection.scalar(
            select(alarms.c.body).where(alarms.c.key == alarm.key, near).order_by(alarms.c.arrived_s.desc())
        )
        return Case.model_validate_json(body) if body else None

    def unpublished_cases(self, decided: bool) -> list[Case]:
        """Those with a verdict that has not gone out, or else those with none yet."""
        has_verdict = func.json_extract(alarms.c.body, "$.verdict").is_not(None)
        query = select(alarms.c.body).where(~alarms.c.is_published, has_verdict if decided else ~has_verdict)
        return [Case.model_validate_json(body) for body in self._connection.scalars(query)]

    def save_case(self, case: Case, is_published: bool = False) -> None:
        """A case that was published stays so."""
        place = {"key": case.alarm.key, "arrived_s": case.alarm.arrived_s}
        changes: dict[str, Any] = {"body": case.model_dump_json()} | ({"is_published": True} if is_published else {})
        self._upsert(alarms, place | {"is_published": False}, changes)

    def incident(self, incident_id: str) -> Incident | None:
        return next(iter(self._incidents(select(incidents.c.body).where(incidents.c.id == incident_id))), None)

    def open_incidents(self) -> list[Incident]:
        return self._incidents(select(incidents.c.body).where(incidents.c.is_open))

    def unpublished_incidents(self) -> list[Incident]:
        return self._incidents(select(incidents.c.body).where(~incidents.c.is_published))

    def save_incident(self, incident: Incident) -> None:
        row = {
            "camera": incident.camera,
            "started_s": incident.started_at.timestamp(),
            "is_open": incident.ended_at is None,
            "is_published": False,
            "body": incident.model_dump_json(),
        }
        self._upsert(incidents, {"id": incident.id}, row)

    def mark_published(self, incident: Incident) -> None:
        self._connection.execute(update(incidents).where(incidents.c.id == incident.id).values(is_published=True))

    def decisions(self) -> Decisions:
        return Decisions.model_validate_json(self._connection.scalar(select(decisions.c.body)) or "{}")

    def save_decisions(self, made: Decisions) -> None:
        self._upsert(decisions, {"id": 1}, {"body": made.model_dump_json()})

    def page(self, limit: int, after: str | None = None, camera: str | None = None) -> Page:
        """Newest first."""
        query = select(incidents.c.body).order_by(incidents.c.started_s.desc(), incidents.c.id.desc())
        if camera:
            query = query.where(incidents.c.camera == camera)
        if after:
            query = query.where(tuple_(incidents.c.started_s, incidents.c.id) < _place_of(after))
        items = self._incidents(query.limit(limit + 1))
        last = items[limit - 1] if len(items) > limit else None
        return Page(items=items[:limit], next=last and f"{last.started_at.timestamp()}_{last.id}")

    def _incidents(self, query: Select[Any]) -> list[Incident]:
        return [Incident.model_validate_json(body) for body in self._connection.scalars(query)]

    def _upsert(self, table: Table, if_new: dict[str, Any], changes: dict[str, Any]) -> None:
        statement = insert(table).values(if_new | changes)
        self._connection.execute(statement.on_conflict_do_update(list(table.primary_key), set_=changes))


def _place_of(cursor: str) -> tuple[float, str]:
    started_s, _, incident_id = cursor.partition("_")
    try:
        return float(started_s), incident_id
    except ValueError:
        raise SettingsError("after: give the `next` of the page before.") from None
