"""`nightporter scan`."""

import sys
from pathlib import Path

from cascade.stages import Stages
from configs.settings import Settings
from domain.errors import NightporterError
from domain.scan import ScannedFile
from incidents.evidence import Evidence
from incidents.report import clock
from nightporter.outputs import check_writable
from nightporter.terminal import plain, progress_bar
from scanning.batch import scan_all
from scanning.files import videos_in
from scanning.scanner import Scanner


def scan(settings: Settings, paths: list[Path], out: Path, rate_hz: float | None, camera: str | None) -> None:
    videos = videos_in(paths)
    check_writable(out / "scan.json")
    scanner = Scanner(Stages.load(settings), settings, Evidence(out), rate_hz, camera)
    with progress_bar() as progress:
        bar = progress.add_task("", total=len(videos))

        def show(index: int, share: float) -> None:
            progress.update(bar, description=plain(videos[index].name)[:40], completed=index + share)

        files = scan_all(scanner, videos, out, show, _print).files
    print(f"Report: {out / 'report.html'}")
    if failed := sum(file.error is not None for file in files):
        raise NightporterError(f"{failed} of {len(files)} files could not be checked in full.")


def _print(file: ScannedFile) -> None:
    for remark in filter(None, (file.error, *file.notes)):
        print(plain(f"{file.path}: {remark}"), file=sys.stderr)
    for found in file.incidents:
        print(plain(f"{file.path}  {clock(found.start_s)}-{clock(found.end_s)}  {found.label}  {found.description}"))
    if not (file.incidents or file.error):
        print(plain(f"{file.path}  nothing found"))
