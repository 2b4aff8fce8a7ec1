"""Tables for people. Text from cameras, senders and models is shown as text, never as markup or control codes."""

import sys
from collections.abc import Iterable, Sequence

from rich.console import Console
from rich.table import Table
from rich.text import Text

UNFOLDED = 1000
"""Columns for a pipe or a file, where a row should stay one line."""


def plain(text: object) -> str:
    return "".join(character if character.isprintable() else " " for character in str(text))


def print_table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    table = Table(box=None, pad_edge=False)
    for heading in headings:
        table.add_column(heading, overflow="fold")
    for row in rows:
        table.add_row(*(Text(plain(cell)) for cell in row))
    Console(width=None if sys.stdout.isatty() else UNFOLDED).print(table)
