"""`nightporter scan`."""

import sys
from pathlib import Path

from cascade.stages import Stages
from configs.settings import Settings
from domain.errors import NightporterError
from domain.scan import Scan, ScannedFile
from incidents.evidence import Evidence
from incidents.report import clock, write_report
from nightporter.outputs import check_writable
from nightporter.terminal import plain, progress_bar
from scanning.files import videos_in
from scanning.scanner import Scanner


def scan(settings: Settings, paths: list[Path], out: Path, rate_hz: float | None, camera: str | None) -> None:
    videos = videos_in(paths)
    check_writable(out / "scan.json")
    scanner = Scanner(Stages.load(settings), settings, Evidence(out), rate_hz, camera)
    files: list[ScannedFile] = []
    try:
        with progress_bar() as progress:
            bar = progress.add_task("", total=len(videos))
            for video in videos:
                progress.update(bar, description=plain(video.name)[:40])
                files.append(scanner.scan(video, lambda share: progress.update(bar, completed=len(files) + share)))
                progress.update(bar, completed=len(files))
                _print(files[-1])
    finally:
        # What was done is kept, also after Ctrl-C, and what was not is named.
        files += [
            ScannedFile.unread(video, "The scan was stopped before it was done.") for video in videos[len(files) :]
        ]
        result = Scan(files=tuple(files), stats=scanner.stats)
        (out / "scan.json").write_text(result.model_dump_json(indent=1), encoding="utf-8")
        print(f"Report: {write_report(result, out)}")
    if failed := sum(file.error is not None for file in files):
        raise NightporterError(f"{failed} of {len(files)} files could not be checked in full.")


def _print(file: ScannedFile) -> None:
    for remark in filter(None, (file.error, *file.notes)):
        print(plain(f"{file.path}: {remark}"), file=sys.stderr)
    for found in file.incidents:
        print(plain(f"{file.path}  {clock(found.start_s)}-{clock(found.end_s)}  {found.label}  {found.description}"))
    if not (file.incidents or file.error):
        print(plain(f"{file.path}  nothing found"))
