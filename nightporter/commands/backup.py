"""`nightporter backup` and `restore`."""

import json
import os
import sqlite3
import tempfile
import time
import zipfile
import zlib
from contextlib import closing, suppress
from datetime import UTC, datetime
from pathlib import Path

from filelock import FileLock, Timeout

from broker import learned
from cascade.paper import AUTOENCODER_FILE
from configs.settings import Settings
from domain.errors import SettingsError
from incidents.database import COORDINATOR_LOCK, FILE
from nightporter.outputs import check_writable
from nightporter.private_redis import joined_or_started

MANIFEST, LEARNED = "backup.json", "learned.msgpack"
VERSION = 1
SMALL_FILES = "token", "webhook_secret", AUTOENCODER_FILE


def backup(settings: Settings, target: Path) -> None:
    folder = settings.data_dir
    if not (folder / FILE).exists():
        raise SettingsError(f"{folder} holds nothing to back up.")
    check_writable(target)
    with joined_or_started(settings) as broker, tempfile.TemporaryDirectory(dir=target.parent) as scratch:
        with closing(sqlite3.connect(folder / FILE)) as live, closing(sqlite3.connect(Path(scratch, FILE))) as copy:
            live.backup(copy)
        (draft := Path(scratch, "draft")).touch(0o600)
        with zipfile.ZipFile(draft, "w", strict_timestamps=False) as archive:
            archive.writestr(MANIFEST, json.dumps({"version": VERSION}))
            archive.writestr(LEARNED, learned.dump(broker))
            archive.write(Path(scratch, FILE), FILE, zipfile.ZIP_DEFLATED)
            for path in (*(folder / name for name in SMALL_FILES), *folder.glob("evidence/*/*")):
                with suppress(FileNotFoundError):
                    archive.write(path, path.relative_to(folder))
        draft.replace(target)
    print(f"Backed up to {target}, {target.stat().st_size / 1e6:.1f} MB. It holds pictures of people, and the token.")


def restore(settings: Settings, source: Path) -> None:
    """Nothing is overwritten: what was there is moved into a folder of its own."""
    folder = settings.made_data_dir()
    try:
        with FileLock(folder / COORDINATOR_LOCK, timeout=0), tempfile.TemporaryDirectory(dir=folder) as scratch:
            _unpack(source, Path(scratch))
            with joined_or_started(settings) as broker:
                learned.restore(broker, Path(scratch, LEARNED).read_bytes())
            aside = folder / f"before-restore-{datetime.now(UTC):%Y%m%dT%H%M%SZ}"
            for name in (FILE, f"{FILE}-wal", f"{FILE}-shm", "evidence", *SMALL_FILES):
                if (folder / name).exists():
                    aside.mkdir(exist_ok=True)
                    (folder / name).rename(aside / name)
                if Path(scratch, name).exists():
                    Path(scratch, name).rename(folder / name)
    except Timeout:
        raise SettingsError(f"Nightporter is running on {folder}. Stop it first.") from None
    print(f"Restored into {folder}." + (f" What was there is in {aside}." if aside.exists() else ""))


def _unpack(source: Path, folder: Path) -> None:
    try:
        with zipfile.ZipFile(source) as archive:
            if json.loads(archive.read(MANIFEST))["version"] != VERSION:
                raise SettingsError(f"{source} was made by a newer Nightporter. Upgrade this one.")
            archive.getinfo(FILE), archive.getinfo(LEARNED)
            for member in archive.infolist():
                # Evidence expires by its age, which must not start over.
                path, made_s = Path(archive.extract(member, folder)), time.mktime((*member.date_time, 0, 0, -1))
                path.chmod(0o700 if member.is_dir() else 0o600)
                os.utime(path, (made_s, made_s))
    except OSError as error:
        raise SettingsError(f"{source} can't be unpacked: {error.strerror}.") from None
    except zipfile.BadZipFile, zlib.error, KeyError, ValueError, TypeError, EOFError:
        raise SettingsError(f"{source} is damaged, or is no backup of Nightporter's.") from None
