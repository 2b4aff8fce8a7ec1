"""Notifications that are owed. They are written in the incident's transaction, and stay until delivered."""

import math

from sqlalchemy import ColumnElement, Connection, delete, select

from configs.settings import Settings
from domain.incident import Incident, Priority
from domain.notice import Notice
from incidents.merging import weight
from incidents.news import RECOVERED, is_for, routes_of
from incidents.severity import is_life_at_risk
from incidents.store import Store, upsert
from incidents.tables import outbox

COOLDOWN_S = 60.0
MAX_RETRY_S = 15.0
MAX_LISTED = 10
REMINDER = "reminder"


class Outbox:
    def __init__(self, connection: Connection, settings: Settings) -> None:
        self._connection = connection
        self._settings = settings
        self._routes = routes_of(settings)
        self._posted_s: dict[tuple[str, str], float] = {}

    def post(self, before: Incident | None, after: Incident, news: str | None, snoozed_s: float, now_s: float) -> None:
        for name, route in self._routes.items():
            why = news if before and is_for(route, before, self._settings) else "new"
            if not why or not is_for(route, after, self._settings):
                continue
            cooldown_s = COOLDOWN_S * bool(route.url) if route.cooldown_s is None else route.cooldown_s
            is_urgent = after.priority is Priority.HIGH and why != "another person"
            cooled_s = now_s if is_urgent else self._posted_s.get((name, after.camera), -math.inf) + cooldown_s
            due_s = now_s if is_life_at_risk(after.alarm_types) else max(now_s, cooled_s, snoozed_s)
            notice = Notice(route=name, why=why, incident=after, due_s=due_s)
            if due_s > now_s and (held := self._held(after.camera, now_s, outbox.c.route == name)):
                notice = _summary(held[0], notice)
            self._posted_s[name, after.camera] = notice.due_s if notice.due_s <= cooled_s else now_s
            self._save(notice)

    def release(self, camera: str, now_s: float) -> None:
        """For a snooze that was ended early."""
        for notice in self._held(camera, now_s):
            self._save(notice.but(due_s=now_s))

    def next_for(self, route: str, now_s: float) -> Notice | None:
        while due := self._notices(outbox.c.route == route, outbox.c.due_s <= now_s, limit=1):
            incident = Store(self._connection).incident(due[0].incident.id)
            if due[0].why != REMINDER or (incident and not incident.acknowledged_at):
                return due[0]
            self._drop(due[0])
        return None

    def delivered(self, notice: Notice, now_s: float) -> None:
        self._drop(notice)
        repeat_s, incident = self._routes[notice.route].repeat_s, notice.incident
        if repeat_s and incident.priority is Priority.HIGH and notice.why != RECOVERED:
            self._connection.execute(
                delete(outbox).filter_by(route=notice.route, incident_id=incident.id, why=REMINDER, attempts=0)
            )
            self._save(Notice(route=notice.route, why=REMINDER, incident=incident, due_s=now_s + repeat_s))

    def failed(self, notice: Notice, now_s: float) -> None:
        wait_s = min(2 ** min(notice.attempts, 10), MAX_RETRY_S)
        self._save(notice.but(attempts=notice.attempts + 1, due_s=now_s + wait_s))

    def reroute(self) -> None:
        """What was owed to an address that has since been changed goes to the routes that take it now."""
        for notice in self._notices(outbox.c.route.not_in(self._routes)):
            self._drop(notice)
            for name, route in self._routes.items():
                if notice.why != REMINDER and is_for(route, notice.incident, self._settings):
                    self._save(notice.but(id=f"{notice.id[:36]}_{name}", route=name))

    def _held(self, camera: str, now_s: float, *more: ColumnElement[bool]) -> list[Notice]:
        is_held = (outbox.c.due_s > now_s) & (outbox.c.attempts == 0) & (outbox.c.why != REMINDER)
        return self._notices(outbox.c.camera == camera, is_held, *more)

    def _notices(self, *conditions: ColumnElement[bool], limit: int | None = None) -> list[Notice]:
        query = select(outbox.c.body).where(*conditions).order_by(outbox.c.due_s).limit(limit)
        return [Notice.model_validate_json(body) for body in self._connection.scalars(query)]

    def _save(self, notice: Notice) -> None:
        row = notice.model_dump(include={"route", "why", "due_s", "attempts"}) | {"body": notice.model_dump_json()}
        upsert(
            self._connection,
            outbox,
            {"id": notice.id},
            row | {"camera": notice.incident.camera, "incident_id": notice.incident.id},
        )

    def _drop(self, notice: Notice) -> None:
        self._connection.execute(delete(outbox).where(outbox.c.id == notice.id))


def _summary(held: Notice, news: Notice) -> Notice:
    """The gravest leads it, and of equals the newest."""
    lead, other = sorted((news, held), key=lambda it: (it.incident.priority.rank, weight(it.incident)[0]), reverse=True)
    also = [it for it in (*held.also, other.incident) if it.id != lead.incident.id]
    return held.but(why=lead.why, incident=lead.incident, also=tuple(also[-MAX_LISTED:]), count=held.count + 1)
