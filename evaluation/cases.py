"""What an evaluation is asked about, from a CSV or from a data set's own annotation file."""

import re
from collections.abc import Callable, Collection, Iterable
from functools import partial
from pathlib import Path
from typing import Literal, NamedTuple

from domain.errors import SettingsError
from domain.value import Value
from domain.video import Span
from evaluation.annotations import FOUND_AT, annotation_rows
from evaluation.tables import Row, rows_in, seconds, snake_case, text_of

NORMAL = "normal"


class Listed(Value):
    line: int
    file: str
    """As it was given."""
    path: Path
    group: str


class AlarmCase(Listed):
    at_s: float
    truth: Literal["real", "false"]


class ClipCase(Listed):
    label: str
    spans: tuple[Span, ...]


class Cases[C: Listed](NamedTuple):
    cases: list[C]
    errors: list[str]
    """One for each row that was left out."""


def alarm_cases(path: Path, videos: Path | None = None) -> Cases[AlarmCase]:
    def case(row: Row) -> AlarmCase:
        if (truth := snake_case(row.cells["truth"])) not in ("real", "false"):
            raise ValueError(f"truth is `{row.cells['truth']}`, and must be real or false")
        listed = _listed(row, videos or path.parent)
        return AlarmCase.model_validate(dict(listed) | {"at_s": seconds(row.cells["at_s"]), "truth": truth})

    return _each(path, rows_in(text_of(path), ("file", "at_s", "truth")), "file,at_s,truth", case)


def clip_cases(path: Path, labels: Collection[str], videos: Path | None = None) -> Cases[ClipCase]:
    text, folder = text_of(path), videos or path.parent
    rows = rows_in(text, ("file", "label"))
    if rows is None:
        rows = annotation_rows(text, folder)
    return _each(path, rows, "file,label,spans_s", partial(_clip_case, folder=folder, labels=labels))


def _clip_case(row: Row, folder: Path, labels: Collection[str]) -> ClipCase:
    if (label := snake_case(row.cells["label"])) not in (NORMAL, *labels):
        raise ValueError(f"`{row.cells['label']}` is not a known label")
    spans = []
    for part in filter(str.strip, row.cells.get("spans_s", "").split(";")):
        ends = re.split(r"[-\N{EN DASH}]", part)
        if len(ends) != 2 or seconds(ends[0]) > seconds(ends[1]):
            raise ValueError(f"`{part}` is no span, such as 1-2.5")
        spans.append(Span(*map(seconds, ends)))
    return ClipCase(**dict(_listed(row, folder)), label=label, spans=tuple(spans))


def _listed(row: Row, folder: Path) -> Listed:
    file = row.cells["file"]
    path = folder / row.cells.get(FOUND_AT, file).strip().replace("\\", "/")
    if not path.is_file():
        raise ValueError(f"there is no file {path}")
    return Listed(line=row.line, file=file, path=path.absolute(), group=row.cells.get("group", "").strip() or file)


def _each[C: Listed](path: Path, rows: Iterable[Row] | None, header: str, case: Callable[[Row], C]) -> Cases[C]:
    if rows is None:
        raise SettingsError(f"{path}: no line names the columns {header}.")
    read = Cases[C]([], [])
    for row in rows:
        try:
            read.cases.append(case(row))
        except (ValueError, OSError) as error:
            read.errors.append(f"{path}, line {row.line}: {error}.")
    return read
