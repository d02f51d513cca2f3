"""The command line's program: what `python` does before, around and after the user's code."""

import atexit
import io
import os
import sys
import threading
from collections.abc import Callable
from importlib.machinery import SourceFileLoader
from types import TracebackType

_FAILED = 1
_CANNOT_OPEN = 2
_CANNOT_FLUSH = 120
_INTERRUPTED = 130


class Program:
    """Runs code in a namespace as `__main__`. Methods that run any return an exit status."""

    def __init__(self, namespace_name: str) -> None:
        main = sys.modules["__main__"] = sys.modules[namespace_name]
        self._globals = vars(main)
        self._globals["__name__"] = "__main__"
        self._pending_lines: list[str] = []
        # The process's own streams take any bytes and know a terminal. Whole lines keep them in
        # order with Java's output.
        sys.stdout, sys.stderr = sys.__stdout__, sys.__stderr__
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(line_buffering=True)
        # A new thread is a daemon if its parent is, and `threading` takes a Java thread for one.
        vars(threading.current_thread())["_daemonic"] = False

    def run(self, kind: str, arguments: list[str]) -> int:
        target, *rest = _undamaged(arguments)
        sys.argv[:] = [target if kind == "script" else kind, *rest]
        runner = {"-c": self._command, "-m": self._module, "-": self._input}.get(kind, self._script)
        try:
            runner(target)
        except SystemExit as request:
            return _status_of(request)
        except BaseException as error:
            status = _INTERRUPTED if isinstance(error, KeyboardInterrupt) else _FAILED
            return _report(error, status)
        return 0

    def _execute(self, source: str | bytes, filename: str) -> None:
        exec(compile(source, filename, "exec", dont_inherit=True), self._globals)

    def _command(self, source: str) -> None:
        _search_first("")
        self._execute(source, "<string>")

    def _input(self, _: str) -> None:
        _search_first("")
        self._globals["__file__"] = "<stdin>"
        self._execute(sys.stdin.buffer.read(), "<stdin>")

    def _module(self, name: str) -> None:
        _search_first(os.getcwd())
        _run_as_main(name, sets_argv=True)

    def _script(self, typed: str) -> None:
        path = os.path.join(os.getcwd(), typed)
        if _is_importable_from(path):
            sys.path.insert(0, path)
            _run_as_main("__main__", sets_argv=False)
            return
        try:
            with open(path, "rb") as script:
                source = script.read()
        except OSError as error:
            reason = f"[Errno {error.errno}] {error.strerror}"
            print(f"jynx: can't open file {path!r}: {reason}", file=sys.stderr)
            raise SystemExit(_CANNOT_OPEN) from None
        _search_first(os.path.dirname(os.path.realpath(path)))
        self._globals.update(__file__=path, __loader__=SourceFileLoader("__main__", path))
        self._execute(source, path)

    def greet(self, jynx_version: str, java_version: str) -> None:
        import codeop

        self._compile_statement: Callable[[str, str], object] = codeop.CommandCompiler()
        sys.ps1, sys.ps2 = ">>> ", "... "
        _search_first("")
        if os.isatty(0):
            _enable_line_editing(self._globals)
            python = sys.version.split()[0]
            print(f"Python {python} on Java {java_version}, by Jynx {jynx_version}. Ctrl-D exits.")

    def read_line(self) -> str | None:
        """Returns None at the end of the input."""
        prompt = str(sys.ps2 if self._pending_lines else sys.ps1)
        try:
            if os.isatty(0) and os.isatty(1):
                return input(prompt)
            print(prompt, end="", file=sys.stderr, flush=True)
            return input().removeprefix("\ufeff").removesuffix("\r")
        except EOFError:
            print(file=sys.stderr)
            return None

    def enter_line(self, line: str | None) -> int | None:
        """Runs the statement that this line completes. Returns None unless the session is over."""
        lines, self._pending_lines = [*self._pending_lines, line or ""], []
        try:
            try:
                code = self._compile_statement("\n".join(lines), "<stdin>")
            except SyntaxError as error:
                raise error.with_traceback(None) from None
            if code is None:
                self._pending_lines = lines
            else:
                exec(code, self._globals)  # type: ignore[arg-type]
        except SystemExit as request:
            return _status_of(request)
        except BaseException as error:
            _report(error, _FAILED)
        return 0 if line is None else None

    def finish(self, status: int | None) -> int:
        """Unlike the JVM's shutdown hook, this waits for threads and has no time limit."""
        for stop_executor in reversed(vars(threading)["_threading_atexits"]):
            stop_executor()
        own = (threading.current_thread(), threading.main_thread())
        while running := [t for t in threading.enumerate() if not t.daemon and t not in own]:
            running[0].join()
        atexit._run_exitfuncs()
        try:
            if sys.stdout is not None and not sys.stdout.closed:
                sys.stdout.flush()
        except OSError as error:
            print(f"jynx: can't write the output: {error}", file=sys.stderr)
            return _CANNOT_FLUSH
        except AttributeError:
            pass  # A stand-in for the stream need only have `write`.
        return _INTERRUPTED if status is None else status


def _undamaged(arguments: list[str]) -> list[str]:
    """The JVM replaces bytes that its locale cannot decode. The kernel still has them."""
    if not any("\ufffd" in argument for argument in arguments):
        return arguments
    with open("/proc/self/cmdline", "rb") as command:
        originals = [os.fsdecode(word) for word in command.read().split(b"\0")[:-1]]
    originals = originals[-len(arguments) :]

    def ascii_of(words: list[str]) -> list[bytes]:
        return [word.encode("ascii", "ignore") for word in words]

    # They differ if the arguments came from an @file.
    return originals if ascii_of(originals) == ascii_of(arguments) else arguments


def _search_first(directory: str) -> None:
    if not getattr(sys.flags, "safe_path", False):
        sys.path.insert(0, directory)


def _is_importable_from(path: str) -> bool:
    """Whether it is a directory or a zip file."""
    for hook in sys.path_hooks:
        try:
            hook(path)
        except ImportError:
            continue
        return True
    return False


def _run_as_main(module: str, sets_argv: bool) -> None:
    import runpy

    # What `python` itself calls. The public functions run the module in a temporary `__main__`.
    vars(runpy)["_run_module_as_main"](module, sets_argv)


def _enable_line_editing(names: dict[str, object]) -> None:
    try:
        import readline
        import rlcompleter
    except ImportError:
        return
    readline.set_completer(rlcompleter.Completer(names).complete)
    readline.parse_and_bind("tab: complete")


def _status_of(request: SystemExit) -> int:
    if request.code is None:
        return 0
    if isinstance(request.code, int):
        return request.code & 0xFF
    print(request.code, file=sys.stderr)
    return _FAILED


def _report(error: BaseException, status: int) -> int:
    """Returns the status, unless `sys.excepthook` exits with another."""
    frames: TracebackType | None = error.__traceback__
    while frames is not None and frames.tb_frame.f_globals is globals():
        frames = frames.tb_next
    sys.last_type, sys.last_value, sys.last_traceback = type(error), error, frames
    vars(sys)["last_exc"] = error.with_traceback(frames)
    try:
        sys.excepthook(type(error), error, frames)
    except SystemExit as request:
        return _status_of(request)
    except BaseException as failure:
        sys.__excepthook__(type(failure), failure, failure.__traceback__)
    return status
