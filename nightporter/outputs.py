"""Files that a command is asked to write."""

import tempfile
from pathlib import Path

from domain.errors import SettingsError


def check_writable(path: Path) -> None:
    """Before long work, not after it."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("ab") if path.exists() else tempfile.TemporaryFile(dir=path.parent):
            pass
    except OSError as error:
        raise SettingsError(f"--out: {path} can't be written: {error.strerror}.") from None
