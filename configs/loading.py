"""Puts the settings together. Flags beat the environment, which beats the file, which beats the profile."""

import difflib
from pathlib import Path
from typing import Any, get_args

from pydantic import BaseModel, ValidationError
from pydantic_core import ErrorDetails
from pydantic_settings import BaseSettings, EnvSettingsSource, SettingsConfigDict
from pydantic_settings import SettingsError as UnreadableVariableError

from configs.files import Tree, anchor_paths, read_settings_file
from configs.settings import Profile, Settings
from domain.errors import SettingsError

DEFAULT_FILE = Path("nightporter.yaml")
PROFILES = Path(__file__).parent / "profiles"
ENV_PREFIX = "NIGHTPORTER_"
_ENVIRONMENT = "the environment"


class _Variables(Settings, BaseSettings):
    model_config = SettingsConfigDict(env_prefix=ENV_PREFIX, env_nested_delimiter="__", env_ignore_empty=True)


def load_settings(file: Path | None = None, flags: Tree | None = None) -> Settings:
    file = file or (DEFAULT_FILE if DEFAULT_FILE.exists() else None)
    layers = {"the command line": {key: value for key, value in (flags or {}).items() if value}}
    try:
        layers[_ENVIRONMENT] = EnvSettingsSource(_Variables)()
    except UnreadableVariableError as error:
        raise SettingsError(f"{_ENVIRONMENT}: {error}: a list or a group of settings is written as JSON.") from None
    for tree in layers.values():
        anchor_paths(tree, Path.cwd())
    if file:
        layers[str(file)] = read_settings_file(file)

    merged: Tree = {"data_dir": (file.resolve().parent if file else Path.cwd()) / "data"}
    for tree in reversed(layers.values()):
        merged = _overlaid(merged, tree)
    if (profile := str(merged.get("profile", "default")).lower()) in get_args(Profile):
        merged = _overlaid(read_settings_file(PROFILES / f"{profile}.yaml"), merged)
    try:
        settings = Settings.model_validate(merged)
    except ValidationError as error:
        raise SettingsError("\n".join(_explained(problem, layers) for problem in error.errors())) from None
    if contradictions := [_at(place, message, layers) for place, message in settings.contradictions()]:
        raise SettingsError("\n".join(dict.fromkeys(contradictions)))
    return settings


def cameras_from_flags(flags: list[str]) -> Tree:
    """From `NAME=URL` or a bare URL, which may have a `=` of its own."""
    cameras: Tree = {}
    for number, flag in enumerate(flags, 1):
        name, is_named, url = flag.partition("=")
        if not is_named or ":" in name or "/" in name:
            name, url = f"camera{number}", flag
        if name in cameras:
            raise SettingsError(f"--camera: two cameras are named {name}.")
        cameras[name] = {"url": url}
    return cameras


def _overlaid(below: Any, above: Any) -> Any:
    if not (isinstance(below, dict) and isinstance(above, dict)):
        return above
    return {**below, **{key: _overlaid(below.get(key), value) for key, value in above.items()}}


def _explained(problem: ErrorDetails, layers: dict[str, Tree]) -> str:
    place = [str(part) for part in problem["loc"]]
    message = problem["msg"].removeprefix("Value error, ")
    if problem["type"] == "extra_forbidden":
        place[-1] = place[-1].partition(":")[0]  # with no space after it, a value is part of its key
        nearest = difflib.get_close_matches(place[-1].lower(), _keys_beside(place), n=1, cutoff=0)
        message = f"unknown key; the nearest valid one is `{nearest[0]}`"
        if nearest[0] == place[-1]:
            message = "put a space after its colon"
    elif problem["type"] == "model_type":
        message = f"expected keys under it, such as `{_keys_beside([*place, ''])[0]}:`"
    return _at(place, message, layers)


def _at(place: list[str], message: str, layers: dict[str, Tree]) -> str:
    origin = max(layers, key=lambda name: _depth(layers[name], place))
    if origin == _ENVIRONMENT:
        origin += f" ({ENV_PREFIX}{'__'.join(place).upper()})"
    return f"{origin}: {'.'.join(place)}: {message}."


def _depth(tree: Any, place: list[str]) -> int:
    """How much of the way to a key this layer has."""
    return 1 + _depth(tree[place[0]], place[1:]) if place and isinstance(tree, dict) and place[0] in tree else 0


def _keys_beside(place: list[str]) -> list[str]:
    kind: Any = Settings
    for part in place[:-1]:
        is_section = isinstance(kind, type) and issubclass(kind, BaseModel)
        kind = kind.model_fields[part].annotation if is_section else get_args(kind)[-1]
    return list(kind.model_fields)
