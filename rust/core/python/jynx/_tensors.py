"""Tensors, and whatever else has `__array__` or `__dlpack__`, as NumPy's arrays."""

from __future__ import annotations

import sys

from jynx._views import is_frame

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def is_array_like(value: object) -> bool:
    kind = type(value)
    return hasattr(kind, "__array__") or hasattr(kind, "__dlpack__")


def numbers_of(value: Any) -> Any:
    """An ndarray of its numbers, over the same memory where that can be. Else None."""
    if not is_array_like(value):
        return None
    try:
        numpy = sys.modules.get("numpy") or __import__("numpy")
    except ImportError:
        return None
    torch = sys.modules.get("torch")
    if torch is not None and isinstance(value, torch.Tensor):
        # NumPy has none of the narrow floats but float16, and a float32 holds each exactly.
        is_narrow = value.is_floating_point() and value.element_size() < 4
        array = (value.float() if is_narrow else value).numpy(force=True)
    elif isinstance(value, numpy.ndarray | numpy.generic) or is_frame(value) or _has_nulls(value):
        return None
    elif hasattr(type(value), "__array__"):
        array = numpy.asanyarray(value)
    else:
        array = numpy.from_dlpack(value)
    return array if array.dtype.kind in "biuf" else None


def _has_nulls(column: Any) -> bool:
    """Whether it has missing values, which NumPy would be given as NaN."""
    if hasattr(getattr(column, "dtype", None), "na_value"):
        return bool(column.isna().any())
    count = getattr(column, "null_count", 0)
    return bool(count() if callable(count) else count)


def scalar_of(value: object) -> object:
    """The number in one that has no dimensions, or None."""
    array = None if getattr(value, "ndim", 0) else numbers_of(value)
    return None if array is None or array.ndim or hasattr(array, "mask") else array.item()


def bytes_of(value: Any) -> memoryview | None:
    """Its memory, if it has some whose items lie side by side."""
    numbers = numbers_of(value)
    try:
        view = memoryview(value if numbers is None else numbers)
    except TypeError:
        return None
    return view if view.c_contiguous else None
