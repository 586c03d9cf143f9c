"""Typed dataclasses from JSON or TOML records, strictly."""

from collections.abc import Mapping
from dataclasses import MISSING, fields, is_dataclass
from types import UnionType
from typing import Any, Literal, TypeVar, get_args, get_origin

Record = TypeVar("Record")


def from_record(kind: type[Record], record: Mapping[str, Any]) -> Record:
    """Build the dataclass from a record. A field that is unknown, missing or mistyped is a ValueError that names it."""
    known = {field.name: field for field in fields(kind)}  # type: ignore[arg-type]
    for name in record:
        if name not in known:
            from difflib import get_close_matches

            similar = get_close_matches(name, known, n=1)
            raise ValueError(f"`{name}` is unknown" + (f" (did you mean `{similar[0]}`?)" if similar else ""))
    for name, field in known.items():
        if name not in record and field.default is MISSING and field.default_factory is MISSING:
            raise ValueError(f"`{name}` is missing")
    return kind(**{name: _convert(known[name].type, value, name) for name, value in record.items()})


def _convert(kind: Any, value: Any, name: str) -> Any:
    if type(value) is kind:
        return value
    origin, arguments = get_origin(kind), get_args(kind)
    if origin is UnionType:  # only `X | None` occurs
        return None if value is None else _convert(arguments[0], value, name)
    if origin is Literal:
        if value not in arguments:
            raise ValueError(f"`{name}` must be one of {', '.join(arguments)}")
        return value
    if origin is tuple and isinstance(value, list | tuple):
        return tuple(_convert(arguments[0], item, name) for item in value)
    if is_dataclass(kind) and isinstance(value, dict):
        return from_record(kind, value)  # type: ignore[arg-type]
    if is_dataclass(kind):
        keys = ", ".join(field.name for field in fields(kind))
        raise ValueError(f"`{name}` takes named fields ({keys}), not {value!r:.40}")
    if kind is float and type(value) is int:
        return float(value)
    if type(value) is not (origin or kind):
        expected = "list" if origin is tuple else (origin or kind).__name__
        raise ValueError(f"`{name}` must be of type {expected}, not {value!r:.40}")
    return value
