"""Deletes evidence by age and size, and keeps room on the disk for the database."""

import shutil
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

from configs.settings import Settings

DAY_S = 86400
RESERVE = "reserve"
RESERVE_BYTES = 16 * 2**20
"""Deleted when the disk is full, so that the database can go on while room is made."""


def prune_evidence(settings: Settings, real: Collection[str], now_s: float) -> int:
    """`real` are the files of what was marked real. Returns how many files were deleted."""
    folder, limits = settings.data_dir, settings.retention
    stats = {path: path.stat() for path in (folder / "evidence").glob("*/*")}
    files = sorted(
        (path.relative_to(folder).as_posix() in real, it.st_mtime, it.st_size, path) for path, it in stats.items()
    )
    over = sum(size for _, _, size, _ in files) - limits.max_gb * 1e9
    # A disk that something else has filled must not cost the evidence of tonight, nor what was marked real.
    short = settings.monitor.min_free_mb * 1e6 / 4 - shutil.disk_usage(folder).free
    deleted = 0
    for is_real, made_s, size, path in files:
        age_days = (now_s - made_s) / DAY_S
        is_old = age_days > max(limits.days, limits.real_days * is_real)
        if is_old or over > 0 or (short > 0 and age_days > 1 and not is_real):
            path.unlink(missing_ok=True)
            over, short, deleted = over - size, short - size, deleted + 1
    for day in sorted((folder / "evidence").glob("*"))[:-1]:
        with suppress(OSError):  # it is not empty
            day.rmdir()
    return deleted


def keep_reserve(folder: Path) -> None:
    if not (folder / RESERVE).exists() and shutil.disk_usage(folder).free > 4 * RESERVE_BYTES:
        (folder / RESERVE).write_bytes(bytes(RESERVE_BYTES))


def spend_reserve(folder: Path) -> None:
    (folder / RESERVE).unlink(missing_ok=True)
