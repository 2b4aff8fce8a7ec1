"""Incidents as files: a spreadsheet, one incident's evidence, and the marked ones as cases for `eval`."""

import csv
import io
import tempfile
import zipfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path

from cameras.source import open_source
from dashboard.desk import Desk
from domain.errors import VideoError
from domain.feedback import FALSE, REAL
from domain.incident import Incident
from domain.labels import Category
from incidents.queries import Filters

COLUMNS = "id", "started_at", "ended_at", "camera", "category", "label", "status", "priority", "severity"
MORE_COLUMNS = "description", "notes", "acknowledged_at", "mark"


def spreadsheet(desk: Desk, filters: Filters) -> Iterator[str]:
    yield "\ufeff" + _csv([COLUMNS + MORE_COLUMNS])
    after = None
    while True:
        with desk.queries() as queries:
            page = queries.page(1000, after, filters)
        rows = (it.model_dump(mode="json", exclude={"trace"}) | {"notes": "; ".join(it.notes)} for it in page.items)
        yield _csv([_as_text(row[name]) for name in COLUMNS + MORE_COLUMNS] for row in rows)
        if not (after := page.next):
            return


def evidence(desk: Desk, incident: Incident) -> Iterator[bytes]:
    files = {name: path for name in incident.files if (path := desk.media(name))}
    return _zipped({"incident.json": incident.model_dump_json(indent=1)}, files)


def cases(desk: Desk) -> Iterator[bytes]:
    alarms: list[tuple[object, ...]] = [("file", "at_s", "truth", "group")]
    clips: list[tuple[object, ...]] = [("file", "label", "spans_s", "group")]
    files = {}
    with desk.queries() as queries:
        marked = [it for it in queries.marked() if it.category is not Category.FAULT]
    for incident in marked:
        with suppress(VideoError):
            if path := desk.media(incident.clip):
                with open_source(path) as source:
                    at_s = max((source.duration_s or 0) - desk.settings.alarms.after_s, 0)
                files[str(incident.clip)], group = path, _as_text(incident.camera)
                label = {REAL: incident.label, FALSE: "normal"}.get(incident.mark or "", incident.mark)
                clips.append((incident.clip, label, "", group))
                alarms += [(incident.clip, f"{at_s:.1f}", FALSE if incident.mark == FALSE else REAL, group)] * bool(
                    incident.alarm_ids
                )
    return _zipped({"alarms.csv": _csv(alarms), "clips.csv": _csv(clips)}, files)


def _as_text(cell: object) -> object:
    """A spreadsheet would run a cell that starts like a formula."""
    return f"'{cell}" if isinstance(cell, str) and cell.lstrip().startswith(("=", "+", "-", "@")) else cell


def _csv(rows: Iterable[Iterable[object]]) -> str:
    csv.writer(text := io.StringIO(), quoting=csv.QUOTE_ALL).writerows(rows)
    return text.getvalue()


def _zipped(texts: Mapping[str, str], files: Mapping[str, Path]) -> Iterator[bytes]:
    with tempfile.TemporaryFile() as stored:
        with zipfile.ZipFile(stored, "w") as archive:
            for name, text in texts.items():
                archive.writestr(name, text)
            for name, path in files.items():
                archive.write(path, name)
        stored.seek(0)
        yield from iter(partial(stored.read, 2**20), b"")
