"""The Python half of `dev.jynx.arrow.PyArrow`."""

from collections.abc import Iterator
from typing import Any

import pyarrow as pa
from jynx._native import arrow_is_sliced

if int(pa.__version__.partition(".")[0]) < 16:
    raise ImportError(f"jynx-arrow needs pyarrow 16 or later, and this is {pa.__version__}.")


class _Capsules:
    """A batch from Java, in the form of the PyCapsule protocol."""

    def __init__(self, schema: pa.Schema, array: object) -> None:
        self._capsules = (schema.__arrow_c_schema__(), array)

    def __arrow_c_array__(self, requested_schema: object = None) -> tuple[object, object]:
        return self._capsules


def batch_from_java(schema: bytes, array: object) -> pa.RecordBatch:
    return pa.record_batch(_Capsules(pa.ipc.read_schema(pa.py_buffer(schema)), array))


class _JavaBatches:
    """Reads a Java stream, and closes it at its end or when Python drops it."""

    def __init__(self, source: Any) -> None:
        self._source = source

    def __iter__(self) -> "_JavaBatches":
        return self

    def __next__(self) -> pa.RecordBatch:
        # Java closes its handle after adding the batch. It could not close one that it returns.
        received: list[pa.RecordBatch] = []
        self._source.accept(received)
        if not received:
            raise StopIteration
        return received.pop()

    def __del__(self) -> None:
        self._source.close()


def reader_from_java(schema: bytes, source: Any) -> pa.RecordBatchReader:
    batches = _JavaBatches(source)
    return pa.RecordBatchReader.from_batches(pa.ipc.read_schema(pa.py_buffer(schema)), batches)


def as_reader(data: Any) -> pa.RecordBatchReader:
    # Through a C stream, its exceptions would become text.
    if isinstance(data, pa.RecordBatchReader):
        return data
    if hasattr(data, "__arrow_c_stream__"):
        return pa.RecordBatchReader.from_stream(data)
    if hasattr(data, "__arrow_c_array__"):
        return pa.Table.from_batches([pa.record_batch(data)]).to_reader()
    raise _not_arrow(data)


def as_one_batch(data: Any) -> pa.RecordBatchReader:
    reader = as_reader(data)
    batches = [batch for batch in reader if batch.num_rows]
    if len(batches) > 1:
        # `concat_batches` needs pyarrow 19.
        joined = pa.concat_arrays([batch.to_struct_array() for batch in batches])
        batches = [pa.RecordBatch.from_struct_array(joined)]
    return pa.RecordBatchReader.from_batches(reader.schema, batches)


def as_one_column(data: Any) -> pa.RecordBatchReader:
    if hasattr(data, "__arrow_c_array__"):
        column = pa.array(data)
    elif hasattr(data, "__arrow_c_stream__"):
        column = pa.chunked_array(data)
    else:
        raise _not_arrow(data)
    name = getattr(data, "name", None)
    return as_one_batch(pa.table([column], names=[name if isinstance(name, str) else ""]))


def _not_arrow(data: object) -> TypeError:
    return TypeError(
        f"{type(data).__name__} is not Arrow data: "
        "it has neither __arrow_c_array__ nor __arrow_c_stream__."
    )


def schema_for_java(reader: pa.RecordBatchReader) -> object:
    return reader.schema.__arrow_c_schema__()


def next_for_java(reader: Iterator[pa.RecordBatch]) -> object:
    """The capsule of the next batch, or None at the end."""
    batch = next(reader, None)
    if batch is None:
        return None
    capsule = batch.__arrow_c_array__()[1]
    return _unsliced(batch).__arrow_c_array__()[1] if arrow_is_sliced(capsule) else capsule


def _unsliced(batch: pa.RecordBatch) -> pa.RecordBatch:
    """A copy in which everything starts at offset 0, since the stream format has no offsets."""
    sink = pa.BufferOutputStream()
    with pa.ipc.new_stream(sink, batch.schema) as writer:
        writer.write_batch(batch)
    return pa.ipc.open_stream(sink.getvalue()).read_next_batch()
