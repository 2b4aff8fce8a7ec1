"""The bases of everything that is passed around."""

from typing import Any, Literal, Self

from pydantic import BaseModel, ConfigDict


class Value(BaseModel):
    """Immutable, validated data."""

    model_config = ConfigDict(frozen=True, ser_json_bytes="base64", val_json_bytes="base64")

    def but(self, **changes: Any) -> Self:
        return self.model_copy(update=changes)


class Message(Value):
    """A value that travels between processes. A reader refuses a version that it does not know."""

    version: Literal[1] = 1
