"""Writes a Java method's changes to an array into the list or buffer that it was made of.

A path is the indexes that lead from the argument to one row.
"""

from __future__ import annotations

import math
import sys
from collections.abc import MutableSequence, Sequence

from jynx._native import ConversionError, JavaArray, JavaBuffer

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    Path = tuple[int, ...]


def fill(argument: object, path: Path, array: Any, runs: Sequence[int]) -> None:
    """Takes an array of primitives, and the start and the end of each changed run in turn."""
    target, path = _find(argument, path)
    values: Any = memoryview(array).cast("b") if isinstance(array, bytes) else memoryview(array)
    spans = list(zip(runs[::2], runs[1::2], strict=True))
    if _is_ndarray(target):
        _fill_ndarray(target[path], values, spans)
    elif (view := _view(target)) is None:
        for start, end in spans:
            for at, value in enumerate(values[start:end].tolist(), start):
                target[at] = chr(value) if values.format == "H" else value
    else:
        with view:
            # Plain bytes are Java's bytes, though one is unsigned and the other signed.
            is_raw = values.format == "b" and not hasattr(target, "typecode")
            if is_raw and view.format[-1] in "Bc":
                values = values.cast("c" if view.format[-1] == "c" else "B")
            _fill_view(view, path, values, spans)


def replace(argument: object, path: Path, changes: tuple[Any, ...]) -> None:
    """Takes in turn a position, where its new element was before or None, and that element."""
    target, rest = _find(argument, path)
    positions, origins, values = changes[::3], changes[1::3], changes[2::3]
    if _is_ndarray(target) or _view(target) is not None:
        for at, value in zip(positions, values, strict=True):
            _overwrite(target, (*rest, at), value)
    else:
        before = list(target)
        for at, origin, value in zip(positions, origins, values, strict=True):
            target[at] = value if origin is None else before[origin]


def _find(target: Any, path: Path) -> tuple[Any, Path]:
    """Follows the path to a sequence or a buffer that can be changed, and gives the rest of it."""
    while path and (_is_ragged(target) or (isinstance(target, Sequence) and not _view(target))):
        target, path = target[path[0]], path[1:]
    if _is_ndarray(target):
        is_writable = target.flags.writeable
    elif (view := _view(target)) is not None:
        is_writable = not view.readonly
    else:
        is_writable = isinstance(target, MutableSequence | JavaArray)
    if not is_writable:
        raise TypeError(
            f"Java changed the array that it was given, and this {type(target).__name__} cannot "
            "take the change. Pass a list, a bytearray or a writable array."
        )
    return target, path


def _is_ndarray(value: object) -> bool:
    return isinstance(value, getattr(sys.modules.get("numpy"), "ndarray", ()))


def _is_ragged(value: Any) -> bool:
    return _is_ndarray(value) and value.dtype.kind == "O" and value.ndim == 1


def _view(value: Any) -> Any:
    try:
        return memoryview(value)
    except TypeError:
        return None


def _overwrite(target: Any, place: Path, value: Any) -> None:
    """Sets an item of a buffer, or all that a row has."""
    shape = target.shape if _is_ndarray(target) else _view(target).shape
    if len(place) == len(shape):
        _set(target if _is_ndarray(target) else _view(target), place, value)
        return
    row: Any = value
    if not isinstance(value, JavaArray) or len(row) != shape[len(place)]:
        raise ConversionError(f"At {list(place)}: Java's new row does not fit the shape {shape}.")
    if isinstance(value, JavaBuffer):
        fill(target, place, value, (0, len(row)))
    else:
        for at, item in enumerate(row):
            _overwrite(target, (*place, at), item)


def _fill_ndarray(row: Any, values: Any, spans: list[tuple[int, int]]) -> None:
    numpy = sys.modules["numpy"]
    is_changed = numpy.zeros(len(values), bool)
    for start, end in spans:
        is_changed[start:end] = True
    given = numpy.asarray(values)[is_changed]
    if values.format == "H" and row.dtype.kind in "UO":
        given = numpy.array(list(map(chr, given)))
    if given.dtype != row.dtype:
        with numpy.errstate(all="ignore"):
            stored = given.astype(row.dtype)
            if given.dtype.kind == stored.dtype.kind == "f":
                fits = numpy.isinf(stored) == numpy.isinf(given)
            else:
                fits = (stored == given) & (stored.astype(given.dtype) == given) | (given != given)
                fits &= (given == given) | (stored != stored)
        if not fits.all():
            at = numpy.flatnonzero(is_changed)[fits.argmin()]
            raise _misfit(values[at], (int(at),), row.dtype)
        given = stored
    row[is_changed] = given


def _fill_view(view: Any, path: Path, values: Any, spans: list[tuple[int, int]]) -> None:
    if view.format[0] == ("<" if sys.byteorder == "little" else ">") and view.c_contiguous:
        # As `ctypes` spells the machine's own order, in which a `memoryview` cannot set an item.
        code = {("l", 4): "i", ("L", 4): "I"}.get((view.format[1:], view.itemsize), view.format[1:])
        view = view.cast("B").cast(code, view.shape)
    for start, end in spans:
        if not path and view.format == values.format:
            view[start:end] = values[start:end]
        else:
            for at in range(start, end):
                _set(view, (*path, at), values[at])


def _set(items: Any, place: Path, value: Any) -> None:
    """A float takes the nearest value, and anything else is exact."""
    earlier = items[place]
    is_whole = isinstance(value, float) and value.is_integer() and isinstance(earlier, int)
    try:
        items[place] = int(value) if is_whole else value
        stored = items[place]
        stored = stored.item() if hasattr(stored, "dtype") and stored is not value else stored
        if isinstance(value, float) and isinstance(stored, float):
            fits = math.isinf(stored) == math.isinf(value)
        else:
            fits = stored is value or stored == value
    except (TypeError, ValueError, OverflowError):
        fits = False
    if not fits:
        items[place] = earlier
        raise _misfit(value, place, items.dtype if _is_ndarray(items) else repr(items.format))


def _misfit(value: object, place: Path, kind: object) -> ConversionError:
    return ConversionError(f"At {list(place)}: Java wrote {value!r}, which does not fit {kind}.")
