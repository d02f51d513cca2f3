"""The Python half of `dev.jynx.function.PythonFunction`."""

import importlib
import linecache
import sys
from collections.abc import Callable
from operator import attrgetter
from types import MethodType, ModuleType
from typing import Any


class Loaded:
    """A module, and what its set-up returned."""

    def __init__(
        self, module: str | None, source: str, setup: str | None, arguments: list[str]
    ) -> None:
        # An engine may have fetched files since the last import.
        importlib.invalidate_caches()
        self._module = _run(source) if module is None else importlib.import_module(module)
        self._state = None if setup is None else self._find(setup)(*arguments)

    def bind(self, name: str) -> Callable[..., Any]:
        function = self._find(name)
        return function if self._state is None else MethodType(function, self._state)

    def _find(self, name: str) -> Callable[..., Any]:
        found: Callable[..., Any] = attrgetter(name)(self._module)
        if not callable(found):
            raise TypeError(f"{name} is a {type(found).__name__}, and cannot be called.")
        return found


def _run(source: str) -> ModuleType:
    module = ModuleType("jynx_source")
    module.__name__ = name = f"jynx_source_{id(module):x}"
    # Tracebacks take their lines from here. An entry with no time is never checked against a file.
    linecache.cache[name] = (len(source), None, source.splitlines(keepends=True), name)
    # dataclasses and pickle look a class's module up by name.
    sys.modules[name] = module
    try:
        exec(compile(source, name, "exec", dont_inherit=True), vars(module))
    except BaseException:
        del sys.modules[name], linecache.cache[name]
        raise
    return module
