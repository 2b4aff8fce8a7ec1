"""Things that are slow to make, made once and shared by every process of a user."""

import hashlib
import tempfile
from collections.abc import Callable, Iterable
from pathlib import Path

from filelock import FileLock

from configs.models import cache_dir


def content_hash(files: Iterable[Path]) -> str:
    digest = hashlib.sha256()
    for path in sorted(files):
        with path.open("rb") as file:
            digest.update(hashlib.file_digest(file, "sha256").digest())
    return digest.hexdigest()[:24]


def made_once(name: str, make: Callable[[Path], object]) -> Path:
    """The cache's file or folder `name`, which `make` writes if it is not there. It appears whole or not at all."""
    path = cache_dir() / name
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{path}.lock"), tempfile.TemporaryDirectory(dir=path.parent) as scratch:
            if not path.exists():  # another process may have made it while this one waited
                draft = Path(scratch, path.name)
                make(draft)
                draft.rename(path)
    return path
