"""The Python API. Its imports are lazy, so that the command line starts quickly."""

from collections.abc import Iterable
from os import PathLike
from pathlib import Path

lazy import structlog

lazy from cascade.stages import Stages
lazy from configs.loading import load_settings
lazy from configs.logs import configure_logs
lazy from domain.scan import Scan
lazy from incidents.evidence import Evidence
lazy from nightporter.outputs import check_writable
lazy from scanning.batch import scan_all
lazy from scanning.files import videos_in
lazy from scanning.scanner import Scanner

Where = str | PathLike[str]


def scan(
    paths: Where | Iterable[Where],
    *,
    out: Where | None = None,
    config: Where | None = None,
    profile: str | None = None,
    camera: str | None = None,
    fps: float | None = None,
) -> Scan:
    """What `nightporter scan` finds in these files or folders. Nothing is written without `out`.

    A file that can't be read has its `error` set. Wrong settings raise NightporterError.
    """
    settings = load_settings(Path(config) if config else None, {"profile": profile})
    if not structlog.is_configured():
        configure_logs("scan", settings.log_level)
    videos = videos_in(map(Path, [paths] if isinstance(paths, str | PathLike) else paths))
    if folder := Path(out) if out else None:
        check_writable(folder / "scan.json")
    scanner = Scanner(Stages.load(settings), settings, Evidence(folder) if folder else None, fps, camera)
    return scan_all(scanner, videos, folder)
