"""Java's streams, readers and writers as Python's files, and what Java asks of Python's own.

A file that writes holds nothing back, so Java has all of it whenever a call returns. Only `close`
closes the stream: it is Java's, and must outlive a file that is merely dropped.
"""

from __future__ import annotations

import contextlib
import io
import threading
import weakref

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

_BUFFER_BYTES = 64 << 10
# A write goes in pieces, so that it needs little of Java's heap.
_STEP = 1 << 20
# Java's text may have lone surrogates.
_ERRORS = "surrogatepass"

# By the stream's stub, which the file keeps alive. Two files would each read ahead.
_open: weakref.WeakValueDictionary[int, io.IOBase] = weakref.WeakValueDictionary()
_opening = threading.RLock()


def file_for(stream: Any, source: Any, is_text: bool) -> io.IOBase:
    """`source` is Java's `StreamSource`, or None for a stream that is written to."""
    with _opening:
        file = _open.get(id(stream))
        if file is None:
            if source is None:
                file = JavaWriter(stream) if is_text else JavaOutputStream(stream)
            else:
                raw = _Raw(stream, source, is_text)
                file = JavaReader(raw) if is_text else JavaInputStream(raw, _BUFFER_BYTES)
            _open[id(stream)] = file
        return file


class _Raw(io.RawIOBase):
    """A stream's bytes, or a reader's text in UTF-8."""

    def __init__(self, stream: Any, source: Any, is_text: bool) -> None:
        self._stream, self._source, self._is_text = stream, source, is_text
        self._ahead = memoryview(bytes(source.takeUnread() or b""))
        self._position = 0
        self._has_ended = False

    def readable(self) -> bool:
        return True

    def tell(self) -> int:
        return self._position

    def readinto(self, buffer: Any, /) -> int:
        _require_open(self)
        with memoryview(buffer) as view, view.cast("B") as target:
            if target.readonly:
                raise TypeError("readinto() needs a buffer that can be written")
            count = self._fill(target) if target else 0
        self._position += count
        return count

    def _fill(self, target: memoryview) -> int:
        if not (self._ahead or self._has_ended):
            if not self._is_text:
                read: int = self._source.readInto(target)
                return read
            text = self._source.readText(min(len(target), _STEP))
            self._ahead = memoryview(text.encode("utf-8", _ERRORS))
        count = min(len(target), len(self._ahead))
        target[:count], self._ahead = self._ahead[:count], self._ahead[count:]
        return count

    def readall(self) -> bytes:
        whole, piece = io.BytesIO(), memoryview(bytearray(4 * _BUFFER_BYTES))
        while count := self.readinto(piece):
            whole.write(piece[:count])
        return whole.getvalue()

    def give_back(self, file: Any) -> None:
        """Has Java keep what the file has read ahead."""
        self._has_ended = True
        if rest := not self.closed and file.read():
            with contextlib.suppress(ReferenceError):
                self._source.keepUnread(rest.encode("utf-8", _ERRORS) if self._is_text else rest)

    def close(self) -> None:
        if not self.closed:
            super().close()
            self._stream.close()

    def __del__(self) -> None:
        pass


class JavaInputStream(io.BufferedReader):
    mode = "rb"

    def __del__(self) -> None:
        raw: Any = self.raw
        if raw is not None:
            raw.give_back(self)


class _Buffer(io.BufferedReader):
    def __del__(self) -> None:
        pass


class JavaReader(io.TextIOWrapper):
    mode = "r"

    def __init__(self, raw: _Raw) -> None:
        super().__init__(_Buffer(raw), "utf-8", _ERRORS, newline="")
        self._raw = raw

    def __del__(self) -> None:
        if self.buffer is not None:
            self._raw.give_back(self)


def _require_open(file: io.IOBase) -> None:
    if file.closed:
        raise ValueError("I/O operation on closed file.")


class _Sink(io.IOBase):
    def __init__(self, stream: Any) -> None:
        self._stream = stream
        self._position = 0

    def __getattr__(self, name: str) -> Any:
        """Nothing is held back, so Java's own methods, such as `println`, are in order too."""
        if name.startswith("_"):
            raise AttributeError(name)
        return getattr(self._stream, name)

    def _send(self, data: Any, convert: Any) -> int:
        _require_open(self)
        for start in range(0, len(data), _STEP):
            self._stream.write(convert(data[start : start + _STEP]))
        self._position += len(data)
        return len(data)

    def writable(self) -> bool:
        return True

    def tell(self) -> int:
        return self._position

    def flush(self) -> None:
        _require_open(self)
        self._stream.flush()

    def close(self) -> None:
        if not self.closed:
            try:
                super().close()
            finally:
                self._stream.close()

    def __del__(self) -> None:
        pass


class JavaOutputStream(_Sink, io.BufferedIOBase):
    mode = "wb"

    def write(self, data: Any, /) -> int:
        view = memoryview(data)
        return self._send(
            view.cast("B") if view.c_contiguous and view.nbytes else bytes(view), bytes
        )


class JavaWriter(_Sink, io.TextIOBase):
    mode = "w"
    encoding = "utf-8"

    def write(self, text: str, /) -> int:
        if not isinstance(text, str):
            raise TypeError(f"write() argument must be str, not {type(text).__name__}")
        return self._send(text, str)


def is_text(file: object) -> bool:
    """Wrappers such as `tempfile`'s derive from no class of `io`, but forward the attributes."""
    return isinstance(file, io.TextIOBase) or hasattr(file, "encoding")


def unfit(file: Any, as_text: bool, for_reading: bool) -> str | None:
    """Why Java cannot have it as that kind of stream."""
    method, question = ("read", "readable") if for_reading else ("write", "writable")
    if not hasattr(file, method):
        return f"it has no method {method}"
    if is_text(file) != as_text:
        return "it is a binary file" if as_text else "it is a text file"
    return None if getattr(file, question, lambda: True)() else f"it is not {question}"


def read(file: Any, most: int) -> Any:
    """Does not wait for more than is at hand, where the file can tell."""
    with contextlib.suppress(AttributeError, io.UnsupportedOperation):
        return file.read1(most)
    data = file.read(most)
    if data is None:
        raise BlockingIOError("Java's streams wait, and this file does not.")
    return data


def write(file: Any, data: Any) -> None:
    # Only a raw file may take less.
    while isinstance(count := file.write(data), int) and count < len(data):
        if not isinstance(file, io.RawIOBase):
            break
        data = data[count:]


def call_if_able(file: object, method: str) -> None:
    if hasattr(file, method) and not getattr(file, "closed", False):
        getattr(file, method)()
