"""Python as the host: starts the JVM, and ends it when Python ends."""

import atexit
import codecs
import faulthandler
import os
import sys
import threading
from collections.abc import Iterable
from typing import Any, NamedTuple, TextIO

import jynx
from jynx import _control_c, _java_finder, _jdk, _native, _streams
from jynx._jdk import StartError

__all__ = ["StartError", "start"]

_Path = str | os.PathLike[str]

_OWN_OPTIONS = (
    # Ctrl-C and the other signals stay Python's.
    "-Xrs",
    # With any size, even its default, the JVM cuts the stack of Python's main thread down to it.
    "-XX:ThreadStackSize=0",
    "--enable-native-access=ALL-UNNAMED",
)


class _Settings(NamedTuple):
    classpath: list[str]
    options: list[str]
    java_home: str | None


_starting = threading.RLock()
_running: _Settings | None = None


def start(
    classpath: _Path | Iterable[_Path] | None = None,
    options: str | Iterable[str] | None = None,
    java_home: _Path | None = None,
) -> None:
    """Starts the process's one JVM. Calling it again does nothing, if it asks for nothing else.

    `classpath` has folders and jars, and `lib/*` means each jar in `lib`. `options` are the JVM's,
    such as `-Xmx2g`. The JDK is `java_home`, else that of `JAVA_HOME`, `PATH` or conda.
    """
    global _running
    wanted = _Settings(
        [file for entry in _listed(classpath) for file in _expand(os.fspath(entry))],
        _listed(options),
        None if java_home is None else os.path.realpath(java_home),
    )
    with _starting:
        if _native.is_forked():
            raise StartError("A forked child cannot have a JVM. Use the start method 'spawn'.")
        if _native.is_started():
            _require_same(wanted)
        else:
            _create(wanted)
            _running = wanted
            _adapt_libraries()


def _adapt_libraries() -> None:
    import json

    from jynx import _adapting

    _adapting.adapt(json.encoder)
    _adapting.adapt(threading)


def _listed(given: Any) -> list[Any]:
    return [given] if isinstance(given, str | os.PathLike) else list(given or ())


def _expand(entry: str) -> list[str]:
    path = os.path.abspath(entry)
    if os.path.exists(path) and os.pathsep not in os.path.splitdrive(path)[1]:
        return [path]
    if os.pathsep in entry:
        return [file for part in entry.split(os.pathsep) if part for file in _expand(part)]
    import glob

    # Only the entry is a pattern. A bare `*` means jars, as it does to `java`.
    pattern = entry.replace("[", "[[]") + (".[jJ][aA][rR]" * (os.path.basename(entry) == "*"))
    if not (found := sorted(map(os.path.abspath, glob.glob(pattern, recursive=True)))):
        raise StartError(f"The class path has {entry}, which matches no file.")
    return found


def _require_same(wanted: _Settings) -> None:
    if _running is None:
        if any(wanted):
            raise StartError("Java has started this Python, so it is too late to set up the JVM.")
        return
    home = os.path.realpath(jynx.jclass("java.lang.System").getProperty("java.home"))
    for name, new, old in zip(
        wanted._fields, wanted, _running._replace(java_home=home), strict=True
    ):
        if new and new != old and not (name == "java_home" and new == _running.java_home):
            raise StartError(
                f"The JVM is running with {name}={old!r}, and cannot be given {new!r}. A process"
                " has one JVM, so restart Python."
            )


def _create(wanted: _Settings) -> None:
    for option in wanted.options:
        if not (isinstance(option, str) and option.startswith("-")):
            raise StartError(
                f"{option!r} is no JVM option. Write each as one word, as in '-Xmx2g'."
            )
        if option.startswith(("-Djava.class.path=", "-cp", "-classpath", "--class-path")):
            raise StartError(f"Give the class path as classpath=, and not as {option!r}.")
    home, _ = _jdk.find(wanted.java_home, wanted.options)
    jars = [os.path.join(os.path.dirname(__file__), "jynx.jar"), *wanted.classpath]
    options = [*_OWN_OPTIONS, *wanted.options, f"-Djava.class.path={os.pathsep.join(jars)}"]
    is_main = threading.current_thread() is threading.main_thread()
    # Disabling it later, as pytest does, would remove the JVM's handlers along with its own.
    faulthandler.disable()
    try:
        _native.start_jvm(home, options, is_main)
    except RuntimeError as error:
        raise StartError(
            f"The JVM in {home} did not start with {wanted.options}: {error}"
        ) from None
    _java_finder.open_io()
    java = jynx.jclass("dev.jynx.internal.embed.PythonHost")
    version = "{}.{}{}".format(*sys.version_info[:2], "t" * ("free-threading" in sys.version))
    java.describe(sys.executable or "", version, os.path.realpath(sys.prefix), _native.__file__)
    atexit.register(_Ending(java))
    if is_main:
        _control_c.listen(jynx.jclass("dev.jynx.internal.embed.JavaCallBreaker")())
    # A notebook's kernel has replaced them, and nobody sees the process's own.
    if sys.stdout is not sys.__stdout__:
        java.printThroughPython()


class _Ending:
    """Ends Java after every `atexit` handler, also those that were registered before it.

    `atexit` drops its handlers when all have run.
    """

    def __init__(self, java: Any) -> None:
        self._java = java
        self._is_due = False

    def __call__(self) -> None:
        # On another thread it is Java that is exiting.
        is_main = threading.current_thread() is threading.main_thread()
        self._is_due = is_main and not _native.is_forked()

    def __del__(self) -> None:
        if self._is_due:
            try:
                self._java.joinThreads()
            finally:
                try:
                    self._java.shutDown()
                finally:
                    _native.leave_jvm()
                    _keep_stand_ins_listed()


def _keep_stand_ins_listed() -> None:
    """Finalising would unlist Java's threads under a lock that a stopped daemon may hold."""
    unlister = getattr(threading, "_DeleteDummyThreadOnDel", None)
    if unlister is not None:
        unlister.__del__ = lambda _: None


_decoders = [codecs.getincrementaldecoder("utf-8")("replace") for _ in ("out", "err")]


def print_for_java(is_error: bool, chunk: bytes) -> None:
    stream = sys.stderr if is_error else sys.stdout
    if stream is not None:
        stream.write(_decoders[is_error].decode(chunk).replace(os.linesep, "\n"))


class _SharedStream:
    """Writes to the running namespace's writer, and to Python's own stream if there is none."""

    def __init__(self, own: TextIO, is_error: bool) -> None:
        self._own = own
        self._is_error = is_error

    def __getattr__(self, name: str) -> Any:
        return getattr(self._own, name)

    def _send(self, text: str, flush: bool) -> bool:
        host, namespace = _streams._destination()
        try:
            return bool(_native.upcall(host, _native.WRITE, namespace, self._is_error, text, flush))
        except ReferenceError:
            return False

    def write(self, text: str) -> int:
        is_sent = isinstance(text, str) and self._send(text, "\n" in text)
        return len(text) if is_sent else self._own.write(text)

    def flush(self) -> None:
        if not self._send("", True):
            self._own.flush()


def share_streams() -> None:
    """For Java code that opens a namespace with a writer. Until then the streams are untouched."""
    for name in "stdout", "stderr":
        if not isinstance(own := getattr(sys, name), _SharedStream | None):
            setattr(sys, name, _SharedStream(own, name == "stderr"))
