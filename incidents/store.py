"""Reads and writes cases and incidents, within one transaction."""

import itertools
from functools import cache
from typing import Any

from sqlalchemy import Connection, Select, Table, bindparam, delete, select, update
from sqlalchemy.dialects.sqlite import Insert, insert

from domain.alarm import Alarm
from domain.assessment import Embedding
from domain.case import Case
from domain.feedback import Corrections, corrections_in
from domain.incident import Incident
from domain.standing import Decisions
from domain.verdict import Verdict
from incidents.tables import alarms, decisions, embeddings, incidents

REPEAT_S = 24 * 3600
"""An id counts once for this long. Senders that count from 1 start again when they reboot."""
MAX_MARKS = 1000
EXPIRY_BATCH = 500

# Built once: in a burst, building a statement takes longer than running it.
_IS_NEAR = alarms.c.arrived_s.between(bindparam("from_s"), bindparam("to_s"))
_CASE = select(alarms.c.body).where(alarms.c.key == bindparam("key"), _IS_NEAR).order_by(alarms.c.arrived_s.desc())
_INCIDENT = select(incidents.c.body).where(incidents.c.id == bindparam("id"))
_IS_NEWS = ~alarms.c.is_published & alarms.c.verdict.is_not(None)


class Store:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    def case_of(self, alarm: Alarm) -> Case | None:
        """Its own, or that of the alarm which it repeats."""
        near = {"key": alarm.key, "from_s": alarm.arrived_s - REPEAT_S, "to_s": alarm.arrived_s + REPEAT_S}
        body = self._connection.scalar(_CASE, near)
        return Case.model_validate_json(body) if body else None

    def undecided_cases(self) -> list[Case]:
        query = select(alarms.c.body).where(~alarms.c.is_published, alarms.c.verdict.is_(None))
        return [Case.model_validate_json(body) for body in self._connection.scalars(query)]

    def unpublished_verdicts(self) -> list[Verdict]:
        cases = map(Case.model_validate_json, self._connection.scalars(select(alarms.c.body).where(_IS_NEWS)))
        return [case.verdict for case in cases if case.verdict]

    def save_case(self, case: Case) -> None:
        """A case that was published stays so."""
        place = {"key": case.alarm.key, "arrived_s": case.alarm.arrived_s, "is_published": False}
        counted = case.verdict.model_dump(include={"camera", "verdict", "stage", "latency_s"}) if case.verdict else {}
        upsert(self._connection, alarms, place, counted | {"body": case.model_dump_json()})

    def incident(self, incident_id: str) -> Incident | None:
        return next((map(Incident.model_validate_json, self._connection.scalars(_INCIDENT, {"id": incident_id}))), None)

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
            "waiting": incident.is_waiting,
            "words": " ".join((incident.headline, *incident.cameras, incident.description, *incident.notes)).lower()[
                :300
            ],
            **incident.model_dump(include={"category", "label", "status", "priority", "mark"}),
        }
        upsert(self._connection, incidents, {"id": incident.id}, row)

    def mark_published(self) -> None:
        self._connection.execute(update(incidents).where(~incidents.c.is_published).values(is_published=True))
        self._connection.execute(update(alarms).where(_IS_NEWS).values(is_published=True))

    def decisions(self) -> Decisions:
        return Decisions.model_validate_json(self._connection.scalar(select(decisions.c.body)) or "{}")

    def save_decisions(self, made: Decisions) -> None:
        upsert(self._connection, decisions, {"id": 1}, {"body": made.model_dump_json()})

    def save_embedding(self, incident_id: str, embedding: Embedding, replaces: bool) -> None:
        is_own = embeddings.c.incident_id == incident_id
        if replaces or not self._connection.scalar(select(embeddings.c.number).where(is_own)):
            self._connection.execute(delete(embeddings).where(is_own))
            self._connection.execute(insert(embeddings).values(incident_id=incident_id, **dict(embedding)))

    def corrections(self) -> Corrections:
        """What the newest marks teach, oldest first."""
        query = select(incidents.c.body, embeddings.c.space, embeddings.c.vector).where(incidents.c.mark.is_not(None))
        joined = query.join(embeddings, embeddings.c.incident_id == incidents.c.id)
        rows = self._connection.execute(joined.order_by(incidents.c.started_s.desc()).limit(MAX_MARKS)).all()
        taught = (
            corrections_in(Incident.model_validate_json(body), Embedding(space=space, vector=vector))
            for body, space, vector in reversed(rows)
        )
        return Corrections(items=tuple(itertools.chain.from_iterable(taught)))

    def expire(self, before_s: float, marked_before_s: float) -> None:
        """A batch at a time, so that no verdict waits for it. What was marked lives on: the cameras learn from it."""
        is_old = incidents.c.mark.is_(None) | (incidents.c.started_s < marked_before_s)
        old = select(incidents.c.id).where(incidents.c.started_s < before_s, is_old, ~incidents.c.is_open)
        ids = self._connection.scalars(old.limit(EXPIRY_BATCH)).all()
        self._connection.execute(delete(incidents).where(incidents.c.id.in_(ids)))
        self._connection.execute(delete(embeddings).where(embeddings.c.incident_id.in_(ids)))
        old = select(alarms.c.arrived_s).where(alarms.c.arrived_s < before_s - REPEAT_S).limit(EXPIRY_BATCH)
        self._connection.execute(delete(alarms).where(alarms.c.arrived_s.in_(old), alarms.c.is_published))

    def _incidents(self, query: Select[Any]) -> list[Incident]:
        return [Incident.model_validate_json(body) for body in self._connection.scalars(query)]


def upsert(connection: Connection, table: Table, if_new: dict[str, Any], changes: dict[str, Any]) -> None:
    connection.execute(_upsert(table, tuple(changes)), if_new | changes)


@cache
def _upsert(table: Table, changed: tuple[str, ...]) -> Insert:
    statement = insert(table)
    return statement.on_conflict_do_update(list(table.primary_key), set_={it: statement.excluded[it] for it in changed})
