"""What people ask of the database: lists, counts and words."""

from collections.abc import Iterator, Sequence
from datetime import datetime

from pydantic import AwareDatetime, Field
from sqlalchemy import ColumnElement, Connection, func, select, tuple_

from domain.errors import SettingsError
from domain.incident import Incident, Priority
from domain.labels import Category
from domain.value import Value
from domain.verdict import Status
from incidents.tables import alarms, embeddings, incidents

LATENCIES = 1000
MAX_WORDS = 12


class Filters(Value):
    camera: str | None = None
    category: Category | None = None
    label: str | None = None
    status: Status | None = None
    priority: Priority | None = None
    waiting: bool | None = Field(None, description="It alerts, and nobody has acknowledged it.")
    dismissed: bool = Field(True, description="False leaves dismissed alarms out.")
    since: AwareDatetime | None = None
    until: AwareDatetime | None = None

    def conditions(self) -> Iterator[ColumnElement[bool]]:
        for name in ("camera", "category", "label", "status", "priority", "waiting"):
            if (wanted := getattr(self, name)) is not None:
                yield incidents.c[name] == wanted
        if not self.dismissed:
            yield incidents.c.status != Status.DISMISSED
        if self.since:
            yield incidents.c.started_s >= self.since.timestamp()
        if self.until:
            yield incidents.c.started_s < self.until.timestamp()


class Page(Value):
    items: list[Incident] = []
    next: str | None = None
    """Asks for the page after this one."""


class AlarmCount(Value):
    camera: str
    verdict: Status
    stage: str
    count: int


class Queries:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    def page(self, limit: int, after: str | None = None, filters: Filters = Filters(), words: str = "") -> Page:  # noqa: B008
        """Newest first. The ids are found in an index alone, which is quick however rare the match."""
        query = select(incidents.c.id).where(*filters.conditions())
        query = query.where(
            *(incidents.c.words.contains(it, autoescape=True) for it in words.lower().split()[:MAX_WORDS])
        )
        if after:
            query = query.where(tuple_(incidents.c.started_s, incidents.c.id) < _place_of(after))
        newest = query.order_by(incidents.c.started_s.desc(), incidents.c.id.desc()).limit(limit + 1)
        items = self.these(self._connection.scalars(newest).all())
        last = items[limit - 1] if len(items) > limit else None
        return Page(items=items[:limit], next=last and f"{last.started_at.timestamp()}_{last.id}")

    def these(self, ids: Sequence[str], filters: Filters = Filters()) -> list[Incident]:  # noqa: B008
        """In the order given."""
        query = select(incidents.c.id, incidents.c.body).where(incidents.c.id.in_(ids), *filters.conditions())
        bodies = {row.id: row.body for row in self._connection.execute(query)}
        return [Incident.model_validate_json(bodies[it]) for it in ids if it in bodies]

    def marked(self) -> list[Incident]:
        query = select(incidents.c.body).where(incidents.c.mark.is_not(None))
        return [Incident.model_validate_json(body) for body in self._connection.scalars(query)]

    def alarm_counts(self, since: datetime) -> list[AlarmCount]:
        by = alarms.c.camera, alarms.c.verdict, alarms.c.stage
        query = select(*by, func.count().label("count")).where(alarms.c.arrived_s >= since.timestamp())
        return [AlarmCount(**row._asdict()) for row in self._connection.execute(query.group_by(*by)) if row.verdict]

    def latencies_s(self, since: datetime) -> list[tuple[Status, float]]:
        """Of the newest alarms."""
        query = select(alarms.c.verdict, alarms.c.latency_s).where(alarms.c.arrived_s >= since.timestamp())
        rows = self._connection.execute(query.order_by(alarms.c.arrived_s.desc()).limit(LATENCIES))
        return [(Status(verdict), latency_s) for verdict, latency_s in rows if verdict]

    def embeddings_after(self, number: int, space: str, limit: int) -> Sequence[tuple[int, str, bytes]]:
        query = select(embeddings.c.number, embeddings.c.incident_id, embeddings.c.vector)
        query = query.where(embeddings.c.number > number, embeddings.c.space == space)
        return self._connection.execute(query.order_by(embeddings.c.number).limit(limit)).all()


def _place_of(cursor: str) -> tuple[float, str]:
    started_s, _, incident_id = cursor.partition("_")
    try:
        return float(started_s), incident_id
    except ValueError:
        raise SettingsError("after: give the `next` of the page before.") from None
