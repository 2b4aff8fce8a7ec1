"""The pages. Each is whole as it is sent; its script only fetches it again, and posts to the API."""

import statistics
from collections import Counter
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from typing import Annotated, Any

from fastapi import APIRouter, Query, Request, Response
from fastapi.responses import HTMLResponse
from jinja2 import Environment, PackageLoader, StrictUndefined
from redis import RedisError

from agents.overview import overview
from broker.standing import standing_in
from configs.sites import local_time, rules_of
from dashboard.desk import AtDesk, Desk
from dashboard.incidents_api import Listing, list_incidents
from domain.assessment import Stage
from domain.labels import Category, in_words
from domain.verdict import Status
from incidents.queries import Filters, Page

MAX_WAITING = 20

router = APIRouter(include_in_schema=False)
_pages = Environment(loader=PackageLoader("dashboard"), autoescape=True, undefined=StrictUndefined, trim_blocks=True)
_pages.filters["in_words"] = in_words


def render(request: Request, name: str, status: int = 200, **values: Any) -> Response:
    desk: Desk = request.app.state.desk

    def when(moment: datetime | float, camera: str = "") -> str:
        moment = moment if isinstance(moment, datetime) else datetime.fromtimestamp(moment, UTC)
        local, today = (local_time(desk.settings, camera, it) for it in (moment, datetime.now(UTC)))
        return f"{local:%H:%M:%S}" if local.date() == today.date() else f"{local:%a %d %b %H:%M}"

    return HTMLResponse(_pages.get_template(name).render(url=request.url, desk=desk, when=when, **values), status)


@router.get("/")
def incidents(request: Request, desk: AtDesk, listing: Annotated[Listing, Query()]) -> Response:
    listing, waiting = listing.but(dismissed=bool(listing.status or listing.q)), Page()
    if not (listing.after or listing.q):
        waiting = list_incidents(desk, listing.but(waiting=True, limit=MAX_WAITING))
    page, now = list_incidents(desk, listing), overview(desk.broker, desk.settings)
    others = [it for it in page.items if it.id not in {shown.id for shown in waiting.items}]
    return render(request, "incidents.html", listing=listing, waiting=waiting, others=others, next=page.next, now=now)


@router.get("/incidents/{incident_id}")
def incident(request: Request, desk: AtDesk, incident_id: str) -> Response:
    shown = desk.incident(incident_id)
    with desk.queries() as queries:
        return render(request, "incident.html", it=shown, linked=queries.these(shown.linked))


@router.get("/cameras")
def cameras(request: Request, desk: AtDesk) -> Response:
    with desk.queries() as queries:
        faults = queries.page(200, filters=Filters(category=Category.FAULT)).items
    snoozed_s = {}
    with suppress(RedisError):
        snoozed_s = {
            name: it for name, it in standing_in(desk.broker).decisions.snoozed_s.items() if it > desk.broker.now_s()
        }
    return render(request, "cameras.html", now=overview(desk.broker, desk.settings), faults=faults, snoozed_s=snoozed_s)


@router.get("/zones")
def zones(request: Request, desk: AtDesk, camera: str) -> Response:
    area = standing_in(desk.broker).decisions.areas.get(desk.known(camera), rules_of(desk.settings, camera).area)
    return render(request, "zones.html", camera=camera, area=area)


@router.get("/overview")
def summary(request: Request, desk: AtDesk) -> Response:
    since = datetime.now(UTC) - timedelta(days=1)
    with desk.queries() as queries:
        counts, latencies = queries.alarm_counts(since), queries.latencies_s(since)
    totals: dict[str, Counter[str]] = {
        "verdict": Counter(dict.fromkeys(Status, 0)),
        "stage": Counter(dict.fromkeys(Stage, 0)),
        "camera": Counter(),
    }
    for row in counts:
        for name, total in totals.items():
            total[getattr(row, name)] += row.count
    times_s = {verdict: sorted(it for own, it in latencies if own is verdict) for verdict in Status}
    spread_s = {verdict: (statistics.median(it), it[int(0.95 * len(it))]) for verdict, it in times_s.items() if it}
    return render(request, "overview.html", totals=totals, spread_s=spread_s, now=overview(desk.broker, desk.settings))
