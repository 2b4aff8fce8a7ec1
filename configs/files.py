"""Reads a settings file into plain values, with `${VARIABLES}` filled in and paths made absolute."""

import os
import re
from functools import cache
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.constructor import DuplicateKeyError
from ruamel.yaml.error import MarkedYAMLError, YAMLError

from configs.models import DEFAULT_DETECTOR
from configs.settings import Settings
from domain.errors import SettingsError

MAX_BYTES = 2**20
MAX_DEPTH = 20
MAX_VALUES = 100_000
"""Counted after YAML's aliases are written out."""

Tree = dict[str, Any]
_VARIABLE = re.compile(r"\$\{(\w+)\}")


def read_settings_file(path: Path) -> Tree:
    tree: Tree = _Cleaning(path, is_ours=True).clean(_document(path), ())
    anchor_paths(tree, path.resolve().parent)
    return tree


def read_foreign_file(path: Path) -> Tree:
    """Another program's settings, whose variables are its own business."""
    tree: Tree = _Cleaning(path, is_ours=False).clean(_document(path), ())
    return tree


def _document(path: Path) -> Tree:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise SettingsError(f"{path}: a settings file may have {MAX_BYTES} bytes at most.")
        # The base loader leaves every value as text, so that a password of 0123 or a camera named `no` stays itself.
        document = YAML(typ="base").load(path) or {}
        if not isinstance(document, dict):
            raise SettingsError(f"{path}: expected keys and their values, such as `cameras:`.")
        return document
    except OSError as error:
        raise SettingsError(f"{path}: {error.strerror}.") from None
    except MarkedYAMLError as error:
        # The library's own text quotes the line, and so perhaps a password.
        problem = error.problem.partition(" with value")[0] if isinstance(error, DuplicateKeyError) else _HINT
        raise SettingsError(f"{path}, line {error.problem_mark.line + 1}: {problem}.") from None
    except YAMLError:
        raise SettingsError(f"{path}: this is not text in UTF-8 or UTF-16. Save it as UTF-8.") from None
    except RecursionError:
        raise SettingsError(f"{path}: its values are nested too deeply.") from None


_HINT = "this is not valid YAML. Indent with spaces, not tabs, and put quotes around a value with any of : # @ % * & {"


class _Cleaning:
    def __init__(self, path: Path, is_ours: bool) -> None:
        self._is_ours = is_ours
        self._path = path
        self._count = 0

    def clean(self, node: Any, place: tuple[str, ...]) -> Any:
        self._count += 1
        if self._count > MAX_VALUES:
            raise SettingsError(f"{self._path}: a settings file may hold {MAX_VALUES} values at most.")
        if len(place) > MAX_DEPTH:
            raise SettingsError(f"{self._path}: its values are nested too deeply.")
        if isinstance(node, list):
            return [self.clean(item, (*place, str(index))) for index, item in enumerate(node) if item != ""]
        if not isinstance(node, dict):
            return _VARIABLE.sub(lambda match: self._variable(match[1], place), str(node)) if self._is_ours else node
        merged = node.get("<<", [])
        for inherited in reversed(merged if isinstance(merged, list) else [merged]):
            node = {**inherited, **node} if isinstance(inherited, dict) else node
        return {
            str(key): self.clean(value, (*place, str(key)))
            for key, value in node.items()
            if key != "<<" and not (value in ("", "~", "null") and _may_be_empty(str(key), place))
        }

    def _variable(self, name: str, place: tuple[str, ...]) -> str:
        if name not in os.environ:
            raise SettingsError(f"{self._path}: {'.'.join(place)}: the environment variable {name} is not set.")
        return os.environ[name]


def _may_be_empty(key: str, place: tuple[str, ...]) -> bool:
    """A camera with nothing under it, and a slip such as `password:secret`, must be reported and not dropped."""
    return place == ("sites",) or (place != ("cameras",) and key in _known_keys())


@cache
def _known_keys() -> set[str]:
    schema = Settings.model_json_schema()
    return {key for section in (schema, *schema["$defs"].values()) for key in section.get("properties", ())}


def anchor_paths(tree: Tree, folder: Path) -> None:
    """Makes the paths in these settings absolute. Values of the wrong shape are left for validation to report."""

    def anchored(value: Any) -> Any:
        is_path = isinstance(value, str) and "://" not in value
        return str(folder / Path(value.strip()).expanduser()) if is_path else value

    def section(parent: Tree, key: str) -> Tree:
        child = parent.get(key)
        return child if isinstance(child, dict) else {}

    if "data_dir" in tree:
        tree["data_dir"] = anchored(tree["data_dir"])
    cameras, models, semantic = (section(tree, key) for key in ("cameras", "models", "semantic"))
    for camera in (section(cameras, name) for name in cameras):
        if "url" in camera:
            camera["url"] = anchored(camera["url"])
    for parent, key in (
        (models, "autoencoder"),
        (section(tree, "mqtt"), "ca_file"),
        (memovad := section(tree, "memovad"), "weights"),
    ):
        if key in parent:
            parent[key] = anchored(parent[key])
    if isinstance(semantic.get("banks"), list):
        semantic["banks"] = [anchored(bank) for bank in semantic["banks"]]
    # A model is a path if it is weights or if it is there, and otherwise a hub id.
    named = [(models, key) for key in ("detector", "image_encoder", "sentence_encoder")]
    for parent, key in [*named, (section(models, "vlm"), "model"), (memovad, "backbone")]:
        name = parent.get(key)
        is_weights = isinstance(name, str) and name.endswith(".pt") and name != DEFAULT_DETECTOR
        if is_weights or (isinstance(name, str) and Path(anchored(name)).exists()):
            parent[key] = anchored(name)
