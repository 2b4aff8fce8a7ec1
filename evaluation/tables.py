"""Reads a CSV as people save it: any usual encoding, separator and letter case, with titles and empty rows."""

import csv
import io
import math
import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from domain.errors import SettingsError

MAX_BYTES = 20 * 2**20


class Row(NamedTuple):
    line: int
    cells: dict[str, str]
    """By the column's name in snake case."""


def text_of(path: Path) -> str:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise SettingsError(f"{path}: a list of cases may have {MAX_BYTES // 2**20} MB at most.")
        data = path.read_bytes()
        return data.decode("utf-16" if data[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig")
    except OSError as error:
        raise SettingsError(f"{path}: {error.strerror}.") from None
    except UnicodeError:
        raise SettingsError(f"{path}: this is not text in UTF-8. Save it as CSV in UTF-8.") from None


def rows_in(text: str, columns: Sequence[str]) -> list[Row] | None:
    """Those under the first line that names these columns, or None if no line does."""
    for separator in ",;\t|":
        reader = csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=separator != "\t")
        try:
            for header in reader:
                names = [snake_case(cell) for cell in header]
                if set(columns) <= set(names):
                    return [_row(reader.line_num, names, cells) for cells in reader if "".join(cells).strip()]
        except csv.Error as error:
            raise SettingsError(f"line {reader.line_num}: {error}.") from None
    return None


def _row(line: int, names: list[str], cells: list[str]) -> Row:
    # Where the separator is a semicolon, unquoted spans spill into cells that have no column.
    spilled = ";".join(filter(None, cells[len(names) - 1 :]))
    return Row(line, dict.fromkeys(names, "") | dict(zip(names, [*cells[: len(names) - 1], spilled], strict=False)))


def snake_case(text: str) -> str:
    return re.sub(r"\W+", "_", text.lower()).strip("_")


def seconds(text: str) -> float:
    """From `75.5`, `75,5` or `1:15.5`. Raises ValueError."""
    try:
        value = sum(float(part) * 60**place for place, part in enumerate(text.replace(",", ".").split(":")[::-1]))
    except ValueError:
        value = math.nan
    if not 0 <= value < math.inf:
        raise ValueError(f"`{text}` is no time in seconds")
    return float(value)
