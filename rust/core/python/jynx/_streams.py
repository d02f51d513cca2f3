"""`sys.stdout` and `sys.stderr`, which write to Java."""

import codecs
import io
import sys

from jynx import _native

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import FrameType

    from _typeshed import ReadableBuffer

_last_host = 0


def _destination() -> tuple[int, int]:
    """The host and the namespace that the current code prints to."""
    global _last_host
    host = _native.calling_host()
    if host is not None:
        _last_host = host
        return host, _native.CALLING_NAMESPACE
    # A thread that Python started prints where the code that it runs was defined.
    frame: FrameType | None = sys._getframe()
    while frame is not None:
        owner: tuple[int, int] | None = frame.f_globals.get("__jynx__")
        if owner is not None:
            return owner
        frame = frame.f_back
    return _last_host, _native.COMMON_NAMESPACE


class JavaStream(io.TextIOBase):
    """Holds nothing back, so output is in order with Java's and none is lost at exit."""

    encoding = "utf-8"
    errors = "strict"
    line_buffering = True
    mode = "w"

    def __init__(self, name: str, descriptor: int) -> None:
        self.name = name
        self._descriptor = descriptor
        self.buffer = _Bytes(self)

    def _send(self, text: str, flush: bool) -> None:
        host, namespace = _destination()
        is_error = self._descriptor == 2
        try:
            _native.upcall(host, _native.WRITE, namespace, is_error, text, flush)
        except ReferenceError:
            # Java is out of reach, and the process's own stream is not.
            own = sys.__stderr__ if is_error else sys.__stdout__
            print(text, end="", file=own or io.StringIO(), flush=flush)

    def write(self, text: str, /) -> int:
        if not isinstance(text, str):
            raise TypeError(f"write() argument must be str, not {type(text).__name__}")
        self._send(text, "\n" in text or "\r" in text)
        return len(text)

    def flush(self) -> None:
        self._send("", True)

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        """The process's own stream, for `subprocess` and `faulthandler`."""
        return self._descriptor

    def close(self) -> None:
        """The writer is Java's to close."""

    def detach(self) -> "_Bytes":  # type: ignore[override]
        """The stream stays usable, since other namespaces may hold it."""
        return self.buffer

    def reconfigure(self, **settings: object) -> None:
        """Text reaches Java as text, so there is no encoding or buffering to change."""


class _Bytes(io.BufferedIOBase):
    """A stream's `buffer`. Java's writers take text, so it decodes what it gets.

    That is UTF-8, unless code has put a wrapper of its own around it in `sys.stdout` or
    `sys.stderr`.
    """

    def __init__(self, text: JavaStream) -> None:
        self._text = text
        self._encoding = "utf-8"
        self._decoder: codecs.IncrementalDecoder = codecs.getincrementaldecoder("utf-8")("replace")
        self._is_unbuffering = False

    def _wrappers(self) -> "list[io.TextIOWrapper | codecs.StreamWriter]":
        streams: tuple[object, object] = sys.stdout, sys.stderr
        return [
            stream
            for stream in streams
            if (isinstance(stream, io.TextIOWrapper) and stream.buffer is self)
            or (isinstance(stream, codecs.StreamWriter) and stream.stream is self)
        ]

    @property
    def closed(self) -> bool:
        """A `TextIOWrapper` asks before each write, which is the moment to end its buffering.

        What it held back would go to whichever namespace flushed it, or to none.
        """
        for wrapper in self._wrappers():
            is_buffering = isinstance(wrapper, io.TextIOWrapper) and not wrapper.write_through
            if is_buffering and not self._is_unbuffering:
                self._is_unbuffering = True
                try:
                    wrapper.reconfigure(write_through=True)
                finally:
                    self._is_unbuffering = False
        return False

    def _decode(self, chunk: bytes) -> str:
        encoding = "utf-8"
        for wrapper in self._wrappers()[:1]:
            if isinstance(wrapper, io.TextIOWrapper):
                encoding = wrapper.encoding
            elif type(wrapper).__module__.startswith("encodings."):
                encoding = type(wrapper).__module__.removeprefix("encodings.")
        # A wrapper may begin with a byte-order mark or not, and its decoder needs exactly one.
        mark = "".encode(encoding)
        if encoding != self._encoding:
            self._decoder = codecs.getincrementaldecoder(encoding)("replace")
            self._decoder.decode(mark)
            self._encoding = encoding
        return self._decoder.decode(chunk.removeprefix(mark))

    def write(self, data: "ReadableBuffer", /) -> int:
        chunk = bytes(memoryview(data))
        self._text.write(self._decode(chunk))
        return len(chunk)

    def flush(self) -> None:
        self._text.flush()

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        return self._text.fileno()

    def close(self) -> None:
        """The writer is Java's to close."""


def install() -> None:
    sys.stdout, sys.stderr = JavaStream("<stdout>", 1), JavaStream("<stderr>", 2)
