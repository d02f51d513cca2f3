"""The columns of a data frame of pandas, polars or pyarrow, for Java to make rows of."""

from __future__ import annotations

from jynx._native import ConversionError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any


def column(frame: Any, name: str, is_nullable: bool) -> list[object] | None:
    """None if there is none of that name. A missing value is None, but a primitive keeps NaN."""
    if hasattr(frame, "column_names"):
        return frame[name].to_pylist() if name in frame.column_names else None
    if name in frame.columns:
        values = frame[name]
    elif name in getattr(getattr(frame, "index", None), "names", ()):
        values = frame.index.get_level_values(name)
    else:
        return None
    if len(values.shape) > 1:
        raise ConversionError(f"The data frame has several columns named {name!r}.")
    # polars would cut each item to microseconds.
    if getattr(values.dtype, "time_unit", None) == "ns":
        values = values.to_pandas()
    items: list[object] = values.to_list()
    if hasattr(values, "isna") and (is_nullable or values.dtype.kind != "f"):
        for missing in __import__("numpy").flatnonzero(values.isna()).tolist():
            items[missing] = None
    return items
