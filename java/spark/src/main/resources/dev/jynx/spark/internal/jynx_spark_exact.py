"""Gives a column the Arrow type that Spark expects, by the rules that `as(...)` has for one value.

pyarrow's own "safe" conversions let floats overflow, parse strings and assume time zones.
"""

from datetime import date, datetime, timedelta
from decimal import Decimal
from itertools import accumulate
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
from jynx_spark_rows import NULL, split_arrays, split_maps, split_structs

_FAMILIES = {
    "number": (pa.types.is_integer, pa.types.is_floating, pa.types.is_decimal),
    "string": (pa.types.is_string, pa.types.is_large_string, pa.types.is_string_view),
    "binary": (
        pa.types.is_binary,
        pa.types.is_large_binary,
        pa.types.is_binary_view,
        pa.types.is_fixed_size_binary,
    ),
    "list": (pa.types.is_list, pa.types.is_large_list, pa.types.is_fixed_size_list),
    "date": (pa.types.is_date,),
}


def _family(of: pa.DataType) -> object:
    if pa.types.is_timestamp(of):
        return "naive" if of.tz is None else "aware"
    return next((name for name, tests in _FAMILIES.items() if any(t(of) for t in tests)), of.id)


def conform(array: Any, wanted: pa.DataType) -> Any:
    if array.type == wanted:
        return array
    if isinstance(array, pa.ChunkedArray):
        return pa.chunked_array([conform(chunk, wanted) for chunk in array.chunks], wanted)
    if array.null_count == len(array):
        return pa.nulls(len(array), wanted)
    if pa.types.is_dictionary(array.type):
        return conform(array.dictionary_decode(), wanted)
    family = _family(wanted)
    if _family(array.type) != family:
        raise TypeError(f"{array.type} is not {wanted}.")
    if pa.types.is_nested(wanted):
        return _conform_parts(array, wanted)
    if pa.types.is_integer(array.type) and pa.types.is_decimal(wanted):
        # Arrow refuses by the width of the integer's type, and not by its values.
        array = array.cast(pa.decimal128(38, 0))
    if pa.types.is_floating(array.type) and pa.types.is_decimal(wanted):
        printed = [None if it is None else Decimal(repr(float(it))) for it in array.to_pylist()]
        return pa.array(printed, wanted)
    converted = array.cast(wanted)
    if pa.types.is_floating(array.type) and pa.types.is_float32(wanted):
        if pc.any(pc.xor(pc.is_inf(converted), pc.is_inf(array.cast(pa.float64())))).as_py():
            raise ValueError(f"A {array.type} is too large for {wanted}.")
    elif family == "number" and (pa.types.is_floating(array.type) or pa.types.is_floating(wanted)):
        _require_same_numbers(array, converted)
    return converted


def _require_same_numbers(given: pa.Array, converted: pa.Array) -> None:
    if pa.types.is_decimal(given.type) or pa.types.is_decimal(converted.type):
        # Python compares a Decimal and a float exactly.
        same = given.to_pylist() == converted.to_pylist()
    else:
        equal = pc.or_(pc.equal(converted.cast(given.type), given), pc.is_nan(given))
        same = pc.all(equal).as_py()
    if not same:
        raise ValueError(f"A {given.type} does not fit {converted.type} exactly.")


def _conform_parts(array: pa.Array, wanted: pa.DataType) -> pa.Array:
    if pa.types.is_struct(wanted):
        if sorted(array.type.names) != sorted(wanted.names):
            raise TypeError(f"{array.type} is not {wanted}.")
        given = dict(zip(array.type.names, array.flatten(), strict=True))
        fields = [conform(given[field.name], field.type) for field in wanted]
        return pa.StructArray.from_arrays(fields, fields=list(wanted), mask=array.is_null())
    if pa.types.is_map(wanted):
        entry = pa.struct([array.type.key_field, array.type.item_field])
        array = array.cast(pa.list_(pa.field("entries", entry, nullable=False)))
        keys, items = array.flatten().flatten()
        parts = [conform(keys, wanted.key_type), conform(items, wanted.item_type)]
    else:
        parts = [conform(array.flatten(), wanted.value_type)]
    return _join(array.value_lengths().fill_null(NULL).to_pylist(), parts, wanted)


def from_objects(values: list[Any], wanted: pa.DataType) -> Any:
    """Takes the same Python values as a scalar function may return."""
    if pa.types.is_struct(wanted):
        lengths, *fields = split_structs(values, wanted.names)
        parts = [from_objects(part, field.type) for part, field in zip(fields, wanted, strict=True)]
        present = pa.StructArray.from_arrays(parts, fields=list(wanted))
        ends = accumulate(length != NULL for length in lengths)
        places = [None if n == NULL else end - 1 for n, end in zip(lengths, ends, strict=True)]
        return present.take(pa.array(places, pa.int32()))
    if pa.types.is_map(wanted):
        lengths, keys, items = split_maps(values)
        parts = [from_objects(keys, wanted.key_type), from_objects(items, wanted.item_type)]
        return _join(lengths, parts, wanted)
    if pa.types.is_list(wanted):
        lengths, elements = split_arrays(values)
        return _join(lengths, [from_objects(elements, wanted.value_type)], wanted)
    if pa.types.is_temporal(wanted):
        _require_one_kind_of_time(values)
    elif pa.types.is_boolean(wanted) or _family(wanted) == "number":
        _require_no_mixed_booleans(values)
    return conform(pa.array(values), wanted)


def _require_one_kind_of_time(values: list[Any]) -> None:
    """pyarrow would make all of them like the first, and drop nanoseconds."""
    kinds = set()
    for value in values:
        if getattr(value, "nanosecond", 0) or getattr(value, "nanoseconds", 0):
            raise ValueError(f"{value} has nanoseconds.")
        if isinstance(value, datetime):
            kinds.add("naive datetime" if value.utcoffset() is None else "aware datetime")
        elif isinstance(value, date | timedelta):
            kinds.add("date" if isinstance(value, date) else "timedelta")
        elif value is not None:
            kinds.add(type(value).__name__)
    if len(kinds) > 1:
        raise TypeError(f"The values are a mixture: {', '.join(sorted(kinds))}.")


def _require_no_mixed_booleans(values: list[Any]) -> None:
    kinds = set(map(type, values)) - {type(None)}
    if bool in kinds and not kinds.isdisjoint({int, float}):
        raise TypeError("The values are a mixture of booleans and numbers.")


def _join(lengths: list[int], parts: list[pa.Array], wanted: pa.DataType) -> pa.Array:
    offsets = pa.array(accumulate((max(n, 0) for n in lengths), initial=0), pa.int32())
    mask = pa.array([n == NULL for n in lengths], pa.bool_())
    kind = pa.MapArray if pa.types.is_map(wanted) else pa.ListArray
    return kind.from_arrays(offsets, *parts, type=wanted, mask=mask)
