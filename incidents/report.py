"""A scan as one HTML page that needs no other file."""

import base64
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from domain.labels import in_words
from domain.scan import Scan, ScannedFile


def write_report(scan: Scan, folder: Path) -> Path:
    def embedded(snapshot: str) -> str:
        return "data:image/jpeg;base64," + base64.b64encode((folder / snapshot).read_bytes()).decode()

    pages = Environment(loader=PackageLoader("incidents"), autoescape=True, undefined=StrictUndefined, trim_blocks=True)
    pages.filters.update(embedded=embedded, in_words=in_words, clock=clock, name=lambda path: Path(path).name)
    report = folder / "report.html"
    pages.get_template("report.html").stream(scan=scan, files=sorted(scan.files, key=_urgency)).dump(str(report))
    return report


def clock(seconds: float) -> str:
    minutes, seconds = divmod(round(seconds), 60)
    return f"{minutes // 60}:{minutes % 60:02}:{seconds:02}" if minutes >= 60 else f"{minutes}:{seconds:02}"


def _urgency(file: ScannedFile) -> tuple[bool, bool, bool]:
    """What could not be read comes first, then anomalies and faults, and last the files with nothing in them."""
    return not file.error, all(found.category == "activity" for found in file.incidents), not file.incidents
