"""A scan as one HTML page that needs no other file."""

import base64
from pathlib import Path

from jinja2 import ChoiceLoader, Environment, PackageLoader, StrictUndefined

from domain.labels import in_words
from domain.scan import Scan, ScannedFile


def templates(package: str) -> Environment:
    """That package's, which may extend `page.html`."""
    loader = ChoiceLoader([PackageLoader(package), PackageLoader("incidents")])
    pages = Environment(loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True)
    pages.filters.update(
        embedded=lambda jpeg: "data:image/jpeg;base64," + base64.b64encode(jpeg).decode(),
        in_words=in_words,
        clock=clock,
        name=lambda path: Path(path).name,
    )
    return pages


def write_report(scan: Scan, folder: Path) -> Path:
    page, report = templates("incidents").get_template("report.html"), folder / "report.html"
    page.stream(files=sorted(scan.files, key=_urgency), read=lambda path: (folder / path).read_bytes()).dump(
        str(report)
    )
    return report


def clock(seconds: float) -> str:
    minutes, seconds = divmod(round(seconds), 60)
    return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}" if minutes >= 60 else f"{minutes}:{seconds:02}"


def _urgency(file: ScannedFile) -> tuple[bool, bool, bool]:
    """What could not be read comes first, then anomalies and faults, and last the files with nothing in them."""
    return not file.error, all(found.category == "activity" for found in file.incidents), not file.incidents
