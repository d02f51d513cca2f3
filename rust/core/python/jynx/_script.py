"""The JSR-223 engine's half in Python: scripts, the globals of a `Bindings`, and `sys.stdin`."""

import ast
import builtins
import io
import sys
import threading
from types import CodeType, ModuleType
from typing import Any, TextIO
from weakref import WeakValueDictionary

from jynx._namespace import registered_name, share
from jynx._native import Globals, calling_host, is_forked
from jynx._source import parse_any_text


class Scope(Globals):
    """The globals of one `Bindings`. Only Java refers to it, so it is collected with them."""

    __slots__ = ("_links", "module")
    _links: dict[str, object]
    module: ModuleType

    def __new__(
        cls, owner: tuple[int, int], read_line: Any, has_changes: Any, missing: object
    ) -> "Scope":
        module = ModuleType("__main__")
        vars(module)["__jynx__"] = owner
        self: Scope = super().__new__(cls, vars(module), memoryview(has_changes), missing, _Input)
        self.module = module
        share(owner, module)
        self._links = vars(sys.modules[registered_name(*owner)])
        self._links["input"] = _input_of(owner[0], read_line)
        return self

    def bind_linked(self, *pairs: str) -> None:
        """Takes names and their links in turn."""
        for at in range(0, len(pairs), 2):
            self.bind(pairs[at], self._links[pairs[at + 1]])

    def unlink(self, *links: str) -> None:
        for link in links:
            self._links.pop(link, None)

    def ask_for_names(self, find: Any, missing: object) -> None:
        """Begins each call whose bindings may have names that they do not list."""
        names = vars(self.module)
        if not isinstance(names.get("__builtins__"), _AskingBuiltins):
            names["__builtins__"] = _AskingBuiltins(find, missing)
        names["__builtins__"].unhidden.clear()

    def compile(self, source: str, filename: str) -> tuple[CodeType, ...]:
        """The code to run in turn. If the last statement is an expression, it comes apart."""
        tree = parse_any_text(source.removeprefix("\ufeff"), filename, "exec")
        assert isinstance(tree, ast.Module)
        codes = []
        if tree.body and isinstance(last := tree.body[-1], ast.Expr):
            del tree.body[-1]
            codes.append(compile(ast.Expression(last.value), filename, "eval", dont_inherit=True))
        if tree.body:
            codes.insert(0, compile(tree, filename, "exec", dont_inherit=True))
        return tuple(codes)

    def same(self, value: object) -> object:
        return value


class _AskingBuiltins(dict[str, object]):
    """Where code looks for a name that is no global. It asks the bindings before the builtins."""

    __slots__ = ("_find", "_missing", "unhidden")

    def __init__(self, find: Any, missing: object) -> None:
        # CPython reads a few, such as `__import__` and `iter`, straight from the dict.
        super().__init__(vars(builtins))
        self._find = find
        self._missing = missing
        # The builtins that no binding hides. Java is asked for each once in a call.
        self.unhidden: set[str] = set()

    def __getitem__(self, name: str) -> object:
        if name in self.unhidden:
            return builtins.__dict__[name]
        found = self._find.apply(name)
        if found is self._missing:
            found = builtins.__dict__[name]
            self.unhidden.add(name)
        return found


class _ContextInput(io.TextIOBase):
    """The reader of the context that this thread's script runs in."""

    encoding = "utf-8"

    def __init__(self, read_line: Any) -> None:
        self._read_line = read_line

    def is_in_use(self) -> bool:
        # `multiprocessing` closes `sys.stdin` in a forked child, which cannot ask Java.
        return not is_forked() and self._read_line.apply(0) is not None

    def readable(self) -> bool:
        return True

    def readline(self, size: int | None = -1, /) -> str:  # type: ignore[override]
        return str(self._read_line.apply(-1 if size is None else size) or "")

    def read(self, size: int | None = -1, /) -> str:
        text = io.StringIO()
        is_limited = size is not None and size >= 0
        while line := self.readline((size or 0) - text.tell() if is_limited else -1):
            text.write(line)
        return text.getvalue()

    def close(self) -> None:
        """The reader is Java's to close."""


# By host. Its open namespaces hold it, so a host that has none can be unloaded.
_inputs: WeakValueDictionary[int | None, _ContextInput] = WeakValueDictionary()
_inputs_lock = threading.Lock()


def _input_of(host: int, read_line: Any) -> _ContextInput:
    with _inputs_lock:
        return _inputs.get(host) or _inputs.setdefault(host, _ContextInput(read_line))


class _Input:
    """`sys.stdin`: the context's reader while a script runs, and otherwise what it was."""

    def __init__(self, original: TextIO) -> None:
        self._original = original

    def _current(self) -> Any:
        context = _inputs.get(calling_host())
        return context if context is not None and context.is_in_use() else self._original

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
