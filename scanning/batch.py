"""A scan of many files, and what it leaves in its folder."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from domain.scan import Scan, ScannedFile
from incidents.report import write_report
from scanning.scanner import Scanner


def scan_all(
    scanner: Scanner,
    videos: Sequence[Path],
    out: Path | None,
    on_progress: Callable[[int, float], None] = lambda index, share: None,
    on_file: Callable[[ScannedFile], None] = lambda file: None,
) -> Scan:
    """What was done is written also after Ctrl-C, and what was not is named."""
    files: list[ScannedFile] = []
    try:
        for index, video in enumerate(videos):
            files.append(scanner.scan(video, partial(on_progress, index)))
            on_progress(index, 1)
            on_file(files[-1])
    finally:
        files += [ScannedFile.unread(it, "The scan was stopped before it was done.") for it in videos[len(files) :]]
        result = Scan(files=tuple(files), stats=scanner.stats)
        if out:
            (out / "scan.json").write_text(result.model_dump_json(indent=1), encoding="utf-8")
            write_report(result, out)
    return result
