"""Runs the code of other interpreters on threads that Python starts.

Another interpreter asks the system where its stack ends. On a Java thread that is not the stack
that Python runs on, so nothing would stop its recursion.
"""

import functools
import importlib
import threading
from collections.abc import Callable
from typing import Any

from jynx import _native

_RUN_CODE = ("call", "destroy", "exec", "run_func", "run_string")


def install() -> None:
    module = importlib.import_module("_interpreters")
    for name in _RUN_CODE:
        function = getattr(module, name)
        if not hasattr(function, "__wrapped__"):
            setattr(module, name, _on_a_python_thread(function))


def _on_a_python_thread(function: Callable[..., Any]) -> Callable[..., Any]:
    @functools.wraps(function)
    def run(*arguments: Any, **keywords: Any) -> Any:
        if _native.calling_host() is None:
            return function(*arguments, **keywords)
        results: list[Any] = []
        errors: list[BaseException] = []

        def work() -> None:
            try:
                results.append(function(*arguments, **keywords))
            except BaseException as error:
                errors.append(error)

        thread = threading.Thread(target=work, name="jynx-interpreter", daemon=True)
        thread.start()
        thread.join()
        if errors:
            raise errors.pop()
        return results[0]

    return run
