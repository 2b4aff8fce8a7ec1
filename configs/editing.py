"""Adds to a settings file, keeping its comments and all that is in it."""

import io
import tempfile
from pathlib import Path

from ruamel.yaml import YAML

from configs.files import Tree
from domain.errors import SettingsError


def add_to_settings(path: Path, additions: dict[str, Tree]) -> list[str]:
    """Returns the places that were there already, and were left as they are."""
    yaml, kept = YAML(), []
    yaml.preserve_quotes, yaml.width, yaml.default_flow_style = True, 4096, None
    text = path.read_text("utf-8-sig") if path.exists() else ""
    document = yaml.load(text)
    only_comments, document = ("" if document else text), document or {}
    for section, entries in additions.items():
        own = document[section] = document.get(section) or {}
        kept += [f"{section}.{key}" for key in entries if key in own]
        own.update({key: value for key, value in entries.items() if key not in own})
    yaml.dump(document, written := io.StringIO())
    write_privately(path, f"{only_comments.rstrip()}\n{written.getvalue()}".lstrip("\n"))
    return kept


def write_privately(path: Path, text: str) -> None:
    """Whole or not at all. A new file is its owner's alone, since it may hold passwords."""
    path = path.resolve()
    try:
        with tempfile.NamedTemporaryFile("w", encoding="utf-8", dir=path.parent, delete=False) as draft:
            draft.write(text)
        if path.exists():
            Path(draft.name).chmod(path.stat().st_mode)
        Path(draft.name).replace(path)
    except OSError as error:
        raise SettingsError(f"{path} can't be written: {error.strerror}.") from None
