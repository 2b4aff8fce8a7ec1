"""The API for incidents and their evidence."""

from collections.abc import Iterable
from contextlib import suppress
from typing import Annotated, Any

from fastapi import APIRouter, Body, HTTPException, Query
from fastapi.responses import FileResponse, StreamingResponse
from pydantic import Field, model_validator
from redis import RedisError

from broker.phrases import embedding_of
from broker.presence import present
from broker.standing import have_obeyed
from dashboard import exports
from dashboard.desk import AtDesk, Desk
from dashboard.search import search
from domain.feedback import FALSE, REAL
from domain.incident import Incident
from domain.presence import Queue
from domain.standing import Action, Command
from incidents.queries import Filters, Page

router = APIRouter(tags=["incidents"])


class Listing(Filters):
    q: str = Field("", max_length=200, description="Plain words. The best matches come first, on one page.")
    limit: int = Field(50, ge=1, le=1000)
    after: str | None = Field(None, description="The `next` of the page before.")

    @model_validator(mode="before")
    @classmethod
    def _blank_is_absent(cls, fields: Any) -> Any:
        return {name: value for name, value in fields.items() if value != ""}


@router.get("/api/incidents")
def list_incidents(desk: AtDesk, listing: Annotated[Listing, Query()]) -> Page:
    """Newest first."""
    with desk.queries() as queries:
        if not listing.q.strip():
            return queries.page(listing.limit, listing.after, listing)
        phrase = None
        with suppress(RedisError):
            if any(Queue.SEMANTIC in it.queues for it in present(desk.broker)):
                phrase = embedding_of(desk.broker, listing.q)
        return Page(items=search(queries, desk.pictures, listing.q, phrase, listing, listing.limit))


@router.get("/api/incidents.csv", response_class=StreamingResponse)
def export_incidents(desk: AtDesk, listing: Annotated[Listing, Query()]) -> StreamingResponse:
    """All that pass the filters."""
    return _download(exports.spreadsheet(desk, listing), "incidents.csv", "text/csv")


@router.get("/api/feedback.zip", response_class=StreamingResponse)
def export_feedback(desk: AtDesk) -> StreamingResponse:
    """The marked incidents' clips, with lists for `eval alarms` and `eval clips`."""
    return _download(exports.cases(desk), "feedback.zip", "application/zip")


@router.post("/api/incidents/acknowledge")
def acknowledge_many(desk: AtDesk, ids: Annotated[list[str], Body(embed=True, max_length=1000)]) -> None:
    have_obeyed(desk.broker, Command(action=Action.ACKNOWLEDGE, incidents=tuple(ids)))


@router.get("/api/incidents/{incident_id}")
def get_incident(desk: AtDesk, incident_id: str) -> Incident:
    return desk.incident(incident_id)


@router.get("/api/incidents/{incident_id}/evidence.zip", response_class=StreamingResponse)
def download_evidence(desk: AtDesk, incident_id: str) -> StreamingResponse:
    incident = desk.incident(incident_id)
    return _download(exports.evidence(desk, incident), f"incident-{incident.id}.zip", "application/zip")


@router.post("/api/incidents/{incident_id}/acknowledge")
def acknowledge(desk: AtDesk, incident_id: str) -> Incident:
    return _ordered(desk, incident_id, Command(action=Action.ACKNOWLEDGE))


@router.post("/api/incidents/{incident_id}/mark")
def mark(desk: AtDesk, incident_id: str, mark: Annotated[str | None, Body(embed=True)] = None) -> Incident:
    """`real`, `false`, or the right label. Null undoes it. Marking also acknowledges."""
    if mark not in (None, REAL, FALSE, *desk.labels):
        raise HTTPException(422, f"mark: it must be real, false, null, or one of {', '.join(desk.labels)}.")
    return _ordered(desk, incident_id, Command(action=Action.MARK, mark=mark))


@router.get("/media/{name:path}", response_class=FileResponse)
def media(desk: AtDesk, name: str) -> FileResponse:
    """An incident's `snapshot` or `clip`."""
    if (path := desk.media(name)) is None:
        raise HTTPException(404, "There is no such picture or clip.")
    return FileResponse(path, headers={"Cache-Control": "private, max-age=86400"})


def _ordered(desk: Desk, incident_id: str, command: Command) -> Incident:
    have_obeyed(desk.broker, command.but(incidents=(desk.incident(incident_id).id,)))
    return desk.incident(incident_id)


def _download(content: Iterable[str] | Iterable[bytes], name: str, kind: str) -> StreamingResponse:
    return StreamingResponse(
        content, media_type=kind, headers={"Content-Disposition": f'attachment; filename="{name}"'}
    )
