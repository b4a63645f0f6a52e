"""Plain data as JSON: numbers, text, containers, numeric arrays and the engine's own records.

Loading runs no code of the sender's, so it is safe on what a student's process sends.
"""

import base64
import dataclasses
import json
from typing import Any, TypeVar

import numpy as np

T = TypeVar("T")
_RECORDS: dict[str, type] = {}


def record(cls: type[T]) -> type[T]:
    """Let a dataclass travel as plain data."""
    _RECORDS[cls.__name__] = cls
    return cls


def encode(value: Any) -> Any:
    """The value in JSON's types. Whatever JSON lacks becomes {tag: contents}."""
    if type(value) in (str, int, float, bool):
        return value
    if isinstance(value, np.ndarray):
        data = base64.b64encode(value.tobytes()).decode()
        return {"array": [value.dtype.str, list(value.shape), data]}
    if isinstance(value, np.generic):
        return value.item()
    if isinstance(value, list):
        return [encode(item) for item in value]
    if isinstance(value, tuple):
        return {"tuple": [encode(item) for item in value]}
    if isinstance(value, dict):
        return {"dict": [[encode(key), encode(item)] for key, item in value.items()]}
    if dataclasses.is_dataclass(value):
        fields = [encode(getattr(value, field.name)) for field in dataclasses.fields(value)]
        return {type(value).__name__: fields}
    return value


def dumps(value: Any) -> bytes:
    return json.dumps(encode(value), separators=(",", ":")).encode()


def loads(data: bytes | str) -> Any:
    """The inverse of `dumps`. Anything malformed is a ValueError."""
    try:
        return json.loads(data, object_hook=_untag)
    except (TypeError, KeyError, AttributeError, OverflowError, RecursionError) as error:
        raise ValueError("not plain data") from error


def _untag(tagged: dict[str, Any]) -> Any:
    ((tag, contents),) = tagged.items()
    if tag == "array":
        dtype, shape, data = contents
        if not (isinstance(dtype, str) and len(dtype) <= 4 and dtype[1:2] in tuple("biuf")):
            raise ValueError("only arrays of real numbers are plain data")
        return np.frombuffer(base64.b64decode(data), dtype).reshape(shape)
    if tag == "tuple":
        return tuple(contents)
    if tag == "dict":
        return dict(contents)
    return _RECORDS[tag](*contents)
