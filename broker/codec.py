"""Messages as bytes: MessagePack, with arrays in NumPy's own format."""

import io
from collections.abc import Hashable
from functools import cache
from typing import Any, cast

import msgpack
import numpy as np
from pydantic import BaseModel, TypeAdapter

from domain.errors import MessageError

_ARRAY = 1


def encode(message: BaseModel) -> bytes:
    return bytes(msgpack.packb(message.model_dump(), default=_pack_array))


def decode[M](kind: type[M], data: bytes) -> M:
    try:
        message: M = _adapter(cast(Hashable, kind)).validate_python(msgpack.unpackb(data, ext_hook=_unpack_array))
    except ValueError as error:
        raise MessageError("A message is damaged, or comes from another version of Nightporter.") from error
    return message


@cache
def _adapter(kind: Any) -> TypeAdapter[Any]:
    return TypeAdapter(kind)


def _pack_array(array: Any) -> Any:
    buffer = io.BytesIO()
    np.save(buffer, array, allow_pickle=False)
    return msgpack.ExtType(_ARRAY, buffer.getvalue())


def _unpack_array(_code: int, data: bytes) -> Any:
    return np.load(io.BytesIO(data), allow_pickle=False)
