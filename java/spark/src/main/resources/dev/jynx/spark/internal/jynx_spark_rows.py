"""Calls a function for each row of a batch, and takes nested results apart."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

NULL = -1
"""The length of a value that is None."""

Column = list[Any] | memoryview | tuple[bytes, Sequence[int], bool]
"""Values, numbers, or the arguments of `_texts`."""


def call_each(function: Callable[..., Any], count: int, *given: Column) -> list[Any]:
    # Not map(), which would take a StopIteration from the function for the end of the rows.
    columns = [_texts(*column) if isinstance(column, tuple) else column for column in given]
    if not columns:
        return [function() for _ in range(count)]
    if len(columns) == 1:
        return [function(only) for only in columns[0]]
    if len(columns) == 2:
        return [function(first, second) for first, second in zip(*columns, strict=True)]
    return [function(*row) for row in zip(*columns, strict=True)]


def _texts(data: bytes, lengths: Sequence[int], has_nulls: bool) -> list[Any]:
    try:
        texts = data.decode().split("\0")
    except UnicodeDecodeError:
        raise ValueError("A string is not valid UTF-8. Cast it to BINARY.") from None
    texts.pop()
    if len(texts) != len(lengths):
        # Some of them have a NUL of their own.
        texts, start = [], 0
        for length in lengths:
            end = start + max(length, 0)
            texts.append(data[start:end].decode())
            start = end + 1
    if has_nulls:
        return [None if n == NULL else text for text, n in zip(texts, lengths, strict=True)]
    return texts


def join_texts(values: list[Any]) -> bytes | None:
    """UTF-8 with a NUL after each string, or None if the values must go one by one."""
    try:
        return "\0".join(values).encode() + b"\0"
    except (TypeError, UnicodeEncodeError):
        return None


def alone(value: Any) -> list[Any]:
    return [value]


def split_arrays(values: list[Any]) -> list[list[Any]]:
    """The length of each value, and the elements of all."""
    lengths: list[int] = []
    elements: list[Any] = []
    for value in values:
        if value is None:
            lengths.append(NULL)
        elif isinstance(value, list | tuple) or getattr(value, "ndim", 0) > 0:
            lengths.append(len(value))
            elements.extend(value)
        else:
            raise _wrong(value, "An array takes a list, a tuple or an ndarray")
    return [lengths, elements]


def split_maps(values: list[Any]) -> list[list[Any]]:
    """The length of each value, the keys of all, and their values."""
    lengths: list[int] = []
    keys: list[Any] = []
    items: list[Any] = []
    for value in values:
        if value is None:
            lengths.append(NULL)
        elif not isinstance(value, Mapping):
            raise _wrong(value, "A map takes a dict")
        elif any(key is None for key in value):
            raise ValueError("A key of a map cannot be None.")
        else:
            lengths.append(len(value))
            keys.extend(value.keys())
            items.extend(value.values())
    return [lengths, keys, items]


def split_structs(values: list[Any], names: list[str]) -> list[list[Any]]:
    """A length of 1 for each value that is not None, and a list of those values for each field."""
    expected = set(names)
    rows: list[Sequence[Any]] = []
    for value in values:
        if isinstance(value, Mapping):
            if value.keys() != expected:
                raise ValueError(f"The struct has the fields {names}, not {list(value)}.")
            rows.append([value[name] for name in names])
        elif isinstance(value, list | tuple):
            if len(value) != len(names):
                raise ValueError(f"The struct has {len(names)} fields, not {len(value)}.")
            rows.append(value)
        elif value is not None:
            raise _wrong(value, "A struct takes a dict, a tuple or a list")
    lengths = [NULL if value is None else 1 for value in values]
    return [lengths, *([row[field] for row in rows] for field in range(len(names)))]


def _wrong(value: object, rule: str) -> TypeError:
    return TypeError(f"{rule}, not {type(value).__name__}.")
