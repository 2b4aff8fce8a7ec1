"""Writes the settings reference from the settings themselves: python -m configs.reference > docs/settings.md"""

from collections.abc import Iterator
from typing import Any, get_args, get_origin

from pydantic import BaseModel
from pydantic.json_schema import GenerateJsonSchema
from pydantic_core import to_json

from configs.files import MAX_BYTES
from configs.settings import Settings

INTRODUCTION = f"""# Settings

Settings come from `-c FILE`, or `./nightporter.yaml` if it is there. Flags beat the environment, which beats the file,
which beats the profile. Any key can be a variable: `models.detector` is `NIGHTPORTER_MODELS__DETECTOR`. In the file,
`${{NAME}}` is replaced by that variable, and paths are relative to the file. It may have {MAX_BYTES // 2**20} MB.

```yaml
timezone: Europe/Berlin
cameras:
  gate:
    url: rtsp://gate.example/stream2
    username: admin
    password: ${{GATE_PASSWORD}}
```

This page is written by `python -m configs.reference`.

| Key | Default | Meaning |
|---|---|---|"""


def reference() -> str:
    return "\n".join([INTRODUCTION, *_rows(Settings, "")])


def json_schema() -> str:
    schema = {"$schema": GenerateJsonSchema.schema_dialect, **Settings.model_json_schema(), "title": "Nightporter"}
    return to_json(schema, indent=1).decode()


def _rows(section: type[BaseModel], place: str) -> Iterator[str]:
    for key, field in section.model_fields.items():
        inner: Any = next(filter(_is_section, (field.annotation, *get_args(field.annotation))), None)
        if inner:
            between = ".NAME" if (kind := get_origin(field.annotation)) is dict else "[]" if kind is list else ""
            yield from _rows(inner, f"{place}{key}{between}.")
        else:
            is_empty = field.is_required() or field.default in (None, [], {})
            default = "" if is_empty else f"`{to_json(field.default).decode().strip(chr(34))}`"
            yield f"| `{place}{key}` | {default} | {field.description} |"


def _is_section(kind: Any) -> bool:
    return get_origin(kind) is None and isinstance(kind, type) and issubclass(kind, BaseModel)


if __name__ == "__main__":
    print(reference())
