"""Runs a function of pandas frames or Arrow batches over a partition."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
from jynx_spark_exact import conform, from_objects


def map_batches(
    function: Callable[[Iterator[Any]], Iterable[Any]],
    library: str,
    batches: pa.RecordBatchReader,
    wanted: bytes,
) -> pa.RecordBatchReader:
    schema = pa.ipc.read_schema(pa.py_buffer(wanted))
    give, take = (_to_frame, _from_frame) if library == "pandas" else (_itself, _from_arrow)

    def mapped() -> Iterator[pa.RecordBatch]:
        results = function(give(batch) for batch in batches)
        if not isinstance(results, Iterable) or hasattr(results, "columns"):
            raise TypeError(f"The function must yield batches. It returned {_kind(results)}.")
        for result in results:
            yield from pa.Table.from_arrays(take(result, schema), schema=schema).to_batches()

    return pa.RecordBatchReader.from_batches(schema, mapped())


def _itself(batch: pa.RecordBatch) -> Any:
    return batch


def _to_frame(batch: pa.RecordBatch) -> Any:
    import pandas as pd

    def series(column: pa.Array) -> Any:
        if pa.types.is_nested(column.type):
            return pd.Series(column.to_pylist(maps_as_pydicts="strict"), dtype=object)
        if _numpy_would_change(column):
            return pd.Series(pd.arrays.ArrowExtensionArray(column))
        return column.to_pandas()

    # The copy also makes the frame writable, which Arrow's memory is not.
    columns = dict(zip(batch.schema.names, map(series, batch.columns), strict=True))
    return pd.DataFrame(columns, index=pd.RangeIndex(batch.num_rows), copy=True)


def _numpy_would_change(column: pa.Array) -> bool:
    """NumPy has only NaN for a null, so integers would be rounded and a real NaN become a null."""
    if pa.types.is_floating(column.type):
        return bool(pc.any(pc.is_nan(column)).as_py())
    return bool(pa.types.is_integer(column.type) and column.null_count)


def _from_frame(frame: Any, schema: pa.Schema) -> list[Any]:
    import pandas as pd

    if not isinstance(frame, pd.DataFrame):
        raise TypeError(f"The function must yield pandas.DataFrame, not {_kind(frame)}.")
    if len(frame) == 0:
        return [pa.array([], field.type) for field in schema]

    def column(name: str, wanted: pa.DataType) -> Any:
        series = frame[name]
        if series.dtype != object:
            return conform(pa.array(series, from_pandas=True), wanted)
        values = series.to_numpy()
        missing = series.isna().to_numpy()
        if missing.any():
            values = values.copy()
            values[missing] = None
        return from_objects(values.tolist(), wanted)

    return _columns(list(frame.columns), schema, column)


def _from_arrow(batch: Any, schema: pa.Schema) -> list[Any]:
    if not isinstance(batch, pa.RecordBatch | pa.Table):
        raise TypeError(f"The function must yield a RecordBatch or a Table, not {_kind(batch)}.")
    return _columns(batch.schema.names, schema, lambda name, wanted: conform(batch[name], wanted))


def _columns(
    names: list[Any], schema: pa.Schema, column: Callable[[str, pa.DataType], Any]
) -> list[Any]:
    if len(names) != len(schema) or set(names) != set(schema.names):
        raise ValueError(f"The schema has the columns {schema.names}, and the result {names}.")
    columns = []
    for field in schema:
        try:
            columns.append(column(field.name, field.type))
        except (ValueError, TypeError, OverflowError, NotImplementedError) as error:
            raise ValueError(f"The column {field.name} does not fit its type: {error}") from error
    return columns


def _kind(value: object) -> str:
    return type(value).__name__
