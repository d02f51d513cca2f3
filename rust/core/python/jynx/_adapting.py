"""Adapts a library's module as it is imported."""

import _thread
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from importlib.machinery import ModuleSpec
    from typing import Any


def find_spec(asker: "Any", name: str, path: "Sequence[str] | None") -> "ModuleSpec | None":
    """What the finders after `asker` find, with a loader that adapts the module."""
    for finder in sys.meta_path[sys.meta_path.index(asker) + 1 :]:
        spec = finder.find_spec(name, path) if hasattr(finder, "find_spec") else None
        if spec is not None:
            spec.loader = _AdaptingLoader(spec)  # type: ignore[assignment]
            return spec
    return None


class _AdaptingLoader:
    def __init__(self, spec: "ModuleSpec") -> None:
        self._spec = spec
        self._loader: Any = spec.loader

    def __getattr__(self, name: str) -> "Any":
        return getattr(self._loader, name)

    def exec_module(self, module: "Any") -> None:
        module.__loader__ = self._spec.loader = self._loader
        self._loader.exec_module(module)
        adapt(module)


def adapt(module: "Any") -> None:
    if module.__name__ == "json.encoder":
        _adapt_json(module.JSONEncoder)
    elif module.__name__ == "threading":
        _correct_main_thread(module)
        _name_java_threads(module)
    else:
        from jynx import _pools

        _pools.adapt(module)


def _adapt_json(encoder: "Any") -> None:
    """Only the error changes, and only for a Java object."""
    from jynx._native import JavaObject

    refuse = encoder.default

    def default(self: object, o: object) -> object:
        if isinstance(o, JavaObject):
            raise TypeError(
                f"Object of type {type(o).__name__} is not JSON serializable. It is Java's, so"
                " pass jynx.to_python(...) of it, or Py.copy(...) in Java."
            )
        return refuse(self, o)

    default.__doc__ = refuse.__doc__
    encoder.default = default


def _correct_main_thread(threading: "Any") -> None:
    """Before 3.13, `threading` takes whichever thread imports it for the main thread.

    Importing it at the start would be right, and would add milliseconds to every start.
    """
    from jynx._native import is_forked

    # Where Python is the host there are no guards, and nothing is wrong.
    guards = sys.modules.get("jynx._guards")
    if sys.version_info >= (3, 13) or guards is None or is_forked():
        return
    main = threading._main_thread
    if main.ident != guards.MAIN_THREAD[0]:
        del threading._active[main.ident]
        main._ident, main._native_id = guards.MAIN_THREAD
        threading._active[main.ident] = main
        # The importing thread releases this lock when it ends.
        threading._shutdown_locks.discard(main._tstate_lock)
        main._tstate_lock = _thread.allocate_lock()
        main._tstate_lock.acquire()


def _name_java_threads(threading: "Any") -> None:
    """Its stand-in for a thread that it has not started gets the name of Java's thread."""
    from jynx._native import java_thread_name

    initialise = threading._DummyThread.__init__

    def __init__(self: "Any") -> None:
        initialise(self)
        self._name = java_thread_name(self.ident) or self._name

    threading._DummyThread.__init__ = __init__
    threading._jynx_names_threads = True
