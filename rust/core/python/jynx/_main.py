"""The command line's program: what `python` does before, around and after the user's code."""

import io
import os
import sys
from collections.abc import Callable
from importlib.machinery import SourceFileLoader

from jynx import _control_c, _ending, _native

_CANNOT_OPEN = 2


class Program:
    """Runs code in a namespace as `__main__`. Methods that run any return an exit status."""

    def __init__(self, namespace_name: str, breaker: object) -> None:
        main = sys.modules["__main__"] = sys.modules[namespace_name]
        self._globals = vars(main)
        self._globals["__name__"] = "__main__"
        self._pending_lines: list[str] = []
        # The process's own streams take any bytes and know a terminal. Whole lines keep them in
        # order with Java's output.
        sys.stdout, sys.stderr = sys.__stdout__, sys.__stderr__
        if isinstance(sys.stdout, io.TextIOWrapper):
            sys.stdout.reconfigure(line_buffering=True)
        if _control_c.listen(breaker):
            _native.show_pythons_signals()

    def run(self, kind: str, arguments: list[str]) -> int | None:
        """Returns None if Ctrl-C has ended the program."""
        target, *rest = _undamaged(arguments)
        sys.argv[:] = [target if kind == "script" else kind, *rest]
        runner = {"-c": self._command, "-m": self._module, "-": self._input}.get(kind, self._script)
        try:
            runner(target)
        except BaseException as error:
            status = _ending.report(error)
        else:
            status = 0
        return _ending.finish(status)

    def _execute(self, source: str | bytes, filename: str) -> None:
        exec(compile(source, filename, "exec", dont_inherit=True), self._globals)

    def _command(self, source: str) -> None:
        _search_first("")
        self._execute(source, "<string>")

    def _input(self, _: str) -> None:
        _search_first(os.getcwd() if os.altsep else "")
        self._globals["__file__"] = "<stdin>"
        self._execute(sys.stdin.buffer.read(), "<stdin>")

    def _module(self, name: str) -> None:
        _search_first(os.getcwd())
        _run_as_main(name, sets_argv=True)

    def _script(self, typed: str) -> None:
        # `python` tidies the path only where there are two separators.
        path = os.path.abspath(typed) if os.altsep else os.path.join(os.getcwd(), typed)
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

    def step(self) -> int | None:
        """Reads and runs one line of the REPL. Returns None unless the session is over."""
        try:
            status = self._enter_line(self._read_line())
        except KeyboardInterrupt:
            self._pending_lines = []
            print("\nKeyboardInterrupt", file=sys.stderr)
            return None
        return None if status is None else _ending.finish(status)

    def greet(self, jynx_version: str, java_version: str) -> None:
        import codeop

        self._compile_statement: Callable[[str, str], object] = codeop.CommandCompiler()
        sys.ps1, sys.ps2 = ">>> ", "... "
        _search_first("")
        if os.isatty(0):
            _enable_line_editing(self._globals)
            python = sys.version.split()[0]
            print(
                f"Python {python} on Java {java_version}, by Jynx {jynx_version}. exit() ends it."
            )

    def _read_line(self) -> str | None:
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

    def _enter_line(self, line: str | None) -> int | None:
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
            return _ending.report(request)
        except BaseException as error:
            _ending.report(error)
        return 0 if line is None else None


def _undamaged(arguments: list[str]) -> list[str]:
    """The JVM replaces what its encoding lacks. The process's own arguments still have it."""
    originals = _native.arguments()[-len(arguments) :]
    if len(originals) != len(arguments) or all(map(str.isascii, originals)):
        return arguments
    # They differ otherwise if the arguments came from an @file.
    return originals if all(map(_may_become, originals, arguments)) else arguments


def _may_become(original: str, damaged: str) -> bool:
    """Whether the one has the other's ASCII characters, in order."""
    letters = iter(damaged)
    return all(letter in letters for letter in original if letter.isascii())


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
