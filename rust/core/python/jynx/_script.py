"""The JSR-223 engine's half in Python: scripts, the globals of a `Bindings`, and `sys.stdin`."""

import ast
import io
import sys
import threading
from types import ModuleType
from typing import Any, TextIO

from jynx._namespace import registered_name
from jynx._native import differences
from jynx._source import parse_any_text


class Script:
    """Statements, whose value is that of the last if it is an expression."""

    def __init__(self, source: str, filename: str) -> None:
        tree = parse_any_text(source.removeprefix("\ufeff"), filename, "exec")
        assert isinstance(tree, ast.Module)
        last = tree.body[-1] if tree.body else None
        self._result = None
        if isinstance(last, ast.Expr):
            del tree.body[-1]
            self._result = compile(ast.Expression(last.value), filename, "eval", dont_inherit=True)
        self._statements = None
        if tree.body:
            self._statements = compile(tree, filename, "exec", dont_inherit=True)

    def run(self, names: dict[str, object]) -> object:
        if self._statements is not None:
            exec(self._statements, names)
        return None if self._result is None else eval(self._result, names)


class Scope:
    """The globals of one `Bindings`. Only Java refers to it, so it is collected with them."""

    def __init__(self, owner: tuple[int, int], read_line: Any, missing: object) -> None:
        self.module = ModuleType("__main__")
        self._globals = vars(self.module)
        self._globals["__jynx__"] = owner
        self._links = vars(sys.modules[registered_name(*owner)])
        self._read_line = read_line
        self._missing = missing
        # The globals when Java last knew. Java's lock on the scope guards both of these.
        self._seen: dict[str, object] = self._globals.copy()
        self._shared: set[str] = set()

    def bind(self, name: str, value: object) -> None:
        self._globals[name] = self._seen[name] = value
        self._shared.add(name)

    def bind_linked(self, name: str, link: str) -> None:
        self.bind(name, self._links[link])

    def unlink(self, *links: str) -> None:
        for link in links:
            self._links.pop(link, None)

    def unbind(self, name: str) -> None:
        self._globals.pop(name, None)
        self._seen.pop(name, None)
        self._shared.discard(name)

    def compile(self, source: str, filename: str) -> Script:
        return Script(source, filename)

    def run(self, script: Script) -> object:
        return script.run(self._globals)

    def call(self, target: object, name: str, /, *arguments: object, **keywords: object) -> object:
        found = getattr(target, name, None)
        return found(*arguments, **keywords) if callable(found) else self._missing

    def same(self, value: object) -> object:
        return value

    def enter(self) -> int:
        """Returns the depth to leave with."""
        if type(sys.stdin) is not _Input:
            sys.stdin = _Input(sys.stdin)
        readers = _running.readers
        readers.append(self._read_line)
        return len(readers) - 1

    def stop_reading(self, depth: int) -> None:
        del _running.readers[depth:]

    def leave(self, depth: int) -> tuple[object, ...] | None:
        """Any changes since Java last knew: a count, those deleted names, then names and values."""
        self.stop_reading(depth)
        now = self._globals.copy()
        names = differences(self._seen, now)
        if not names:
            return None
        deleted: list[str] = []
        bound: list[object] = []
        for name in names:
            if name not in now:
                if name in self._shared:
                    self._shared.remove(name)
                    deleted.append(name)
            elif name in self._shared or (name and not name.startswith("__")):
                self._shared.add(name)
                bound += name, now[name]
        self._seen = now
        return len(deleted), *deleted, *bound


class _Running(threading.local):
    def __init__(self) -> None:
        self.readers: list[Any] = []


_running = _Running()


class _ContextInput(io.TextIOBase):
    """The reader of the context that this thread's script runs in."""

    encoding = "utf-8"

    def readable(self) -> bool:
        return True

    def readline(self, size: int | None = -1, /) -> str:  # type: ignore[override]
        return str(_running.readers[-1].apply(-1 if size is None else size))

    def read(self, size: int | None = -1, /) -> str:
        text = io.StringIO()
        is_limited = size is not None and size >= 0
        while line := self.readline((size or 0) - text.tell() if is_limited else -1):
            text.write(line)
        return text.getvalue()

    def close(self) -> None:
        """The reader is Java's to close."""


class _Input:
    """`sys.stdin`: the context's reader while a script runs, and otherwise what it was."""

    def __init__(self, original: TextIO) -> None:
        self._original = original
        self._context = _ContextInput()

    def _current(self) -> Any:
        return self._context if _running.readers else self._original

    def __getattr__(self, name: str) -> Any:
        return getattr(self._current(), name)

    def __iter__(self) -> Any:
        return iter(self._current())

    def __next__(self) -> Any:
        return next(self._current())

    def __enter__(self) -> Any:
        return self._current().__enter__()

    def __exit__(self, *raised: object) -> Any:
        return self._current().__exit__(*raised)
