"""The Python half of `dev.jynx.arrow.PyArrow`."""

from collections.abc import Callable, Iterator
from typing import Any

import pyarrow as pa
from jynx._native import arrow_array, arrow_is_sliced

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


class _Copies(list[pa.Buffer]):
    """A worker's copies of a batch's buffers, which last until the batch is released."""

    def run(self) -> None:
        self.clear()

    def take(self, node: tuple[Any, ...]) -> tuple[object, ...]:
        """The node, with the address of a copy in the place of each of Java's buffers."""
        length, nulls, buffers, children, dictionary = node
        addresses = [0 if isinstance(it, int) else self._copy(it) for it in buffers]
        parts = [self.take(child) for child in children]
        return length, nulls, addresses, parts, dictionary and self.take(dictionary)

    def _copy(self, buffer: Any) -> int:
        self.append(pa.py_buffer(memoryview(buffer)))
        return int(self[-1].address)


def copy_from_java(node: tuple[Any, ...]) -> object:
    copies = _Copies()
    return arrow_array(copies.take(node), copies)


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


class _Chunks(list[Any]):
    """A file that keeps what is written to it. Only the small pieces are copied, to join them."""

    closed = False

    def write(self, piece: Any) -> None:
        if len(piece) >= 4096:
            self.append(piece)
        elif self and isinstance(self[-1], bytearray):
            self[-1] += piece
        else:
            self.append(bytearray(piece))


def stream_for_java(reader: pa.RecordBatchReader) -> Callable[[], object]:
    """For a worker: a function that gives the stream format's next bytes, or None at the end."""

    def chunks() -> Iterator[object]:
        # Java asks for the schema alone, and a writer holds its own back until the first batch.
        schema = reader.schema.serialize()
        yield schema
        written, unwanted = _Chunks(), len(schema)
        writer = pa.ipc.new_stream(pa.PythonFile(written, "w"), reader.schema)
        for batch in reader:
            writer.write_batch(batch)
            for chunk in written:
                yield memoryview(chunk)[unwanted:]
                unwanted = max(0, unwanted - len(chunk))
            written.clear()

    pending = chunks()
    return lambda: next(pending, None)
