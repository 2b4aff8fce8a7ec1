"""Which files a scan takes."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

import structlog

log = structlog.get_logger()

_SUFFIXES = """
.264 .265 .3g2 .3gp .asf .avi .dav .divx .dv .f4v .flv .h264 .h265 .hevc .ifv .m2ts .m2v .m4v .mjpeg .mjpg .mkv .mov
.mp4 .mpeg .mpg .mts .mxf .ogv .ps .ts .vob .webm .wmv
"""
VIDEO_SUFFIXES = frozenset(_SUFFIXES.split())


def videos_in(paths: Iterable[Path]) -> list[Path]:
    """Each once. A named file is always taken, and so is whatever can't be listed, so that its failure is reported."""
    absolute = (Path(os.path.abspath(path)) for path in paths)  # noqa: PTH100, which would follow links
    return list(dict.fromkeys(video for path in absolute for video in (_within(path) if path.is_dir() else [path])))


def _within(folder: Path) -> Iterator[Path]:
    unlisted: list[OSError] = []
    files = sorted(
        Path(parent, name)
        for parent, _, names in os.walk(folder, onerror=unlisted.append)
        for name in names
        if not name.startswith(".")
    )
    videos = [file for file in files if file.suffix.lower() in VIDEO_SUFFIXES and not _is_evidence(file)]
    if others := sorted({file.suffix.lower() for file in files} - VIDEO_SUFFIXES):
        log.info("Files that are not named as videos were left out.", folder=str(folder), endings=others)
    yield from videos or [folder]
    yield from (Path(error.filename) for error in unlisted)


def _is_evidence(file: Path) -> bool:
    """The clips of an earlier scan, whose output lies in the folder, are no recordings."""
    evidence = file.parent.parent
    return evidence.name == "evidence" and (evidence.parent / "scan.json").exists()
