"""Lets `multiprocessing` and joblib run a namespace's code in a child that is a plain `python`.

Each library is adapted as it is imported. `multiprocessing` goes on pickling a task's function by
name, as a forked child needs, and a spawned child fetches the definition from a thread here.
joblib's workers outlive namespaces, so its cloudpickle sends the definition with each task.
"""

import os
import sys
import time

from jynx import _namespace, _native

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from multiprocessing.connection import Listener
    from types import FrameType
    from typing import Any

_RETRY_SECONDS = 0.05

# The address and the key, by process: a forked child has none of its parent's threads.
_servers: dict[int, tuple["Any", bytes]] = {}


def name_of(named: "Any") -> str:
    name: str = getattr(named, "__qualname__", None) or named.__name__
    return name


def is_found(module: str | None, named: object) -> bool:
    found: object = sys.modules.get(module or "")
    for part in name_of(named).split("."):
        found = getattr(found, part, None)
    return found is named


def namespace_of(named: object) -> str | None:
    """Scripts all call themselves `__main__`, so theirs has to be looked for."""
    module = getattr(named, "__module__", None)
    if module == "__main__":
        namespaces = (n for n in sys.modules.copy() if n.startswith(_namespace.PREFIX))
        return next((namespace for namespace in namespaces if is_found(namespace, named)), None)
    is_namespace = isinstance(module, str) and module.startswith(_namespace.PREFIX)
    return module if is_namespace else None


def adapt(module: "Any") -> None:
    if module.__name__ == "multiprocessing.reduction":
        _adapt_multiprocessing(module)
    elif module.__name__ == "multiprocessing.forkserver":
        # The server would import the script before it has `_child`, and keep it for later ones.
        module.set_forkserver_preload([])
    elif module.__name__.endswith("loky.backend.reduction"):
        _adapt_loky(module)
    elif {"_PICKLE_BY_VALUE_MODULES", "_class_setstate"} <= vars(module).keys():
        _adapt_cloudpickle(module)


def _adapt_cloudpickle(cloudpickle: "Any") -> None:
    from functools import wraps

    set_state = cloudpickle._class_setstate

    @wraps(set_state)
    def spare_the_original(cls: type, state: object) -> object:
        # A class that came back would get copies of its methods, cut off from its globals.
        namespace = namespace_of(cls)
        return cls if namespace and is_found(namespace, cls) else set_state(cls, state)

    cloudpickle._class_setstate = spare_the_original
    cloudpickle._PICKLE_BY_VALUE_MODULES = _WithNamespaces(cloudpickle._PICKLE_BY_VALUE_MODULES)


class _WithNamespaces(set[str]):
    """cloudpickle's set of the modules that another process cannot import."""

    def __contains__(self, name: object) -> bool:
        return str(name).startswith(_namespace.PREFIX) or super().__contains__(name)


def _adapt_multiprocessing(reduction: "Any") -> None:
    plain_dump, plain_dumps = reduction.dump, reduction.ForkingPickler.dumps.__func__

    def dump(value: "Any", file: "Any", protocol: int | None = None) -> None:
        if _is_preparation(value):
            plain_dump(_with_setup(value), file, protocol)
        elif reduction.context.get_spawning_popen() is not None:
            from jynx import _definitions

            _definitions.dump_process(value, file)
        else:
            plain_dump(value, file, protocol)

    def dumps(cls: type, obj: object, protocol: int | None = None) -> "Any":
        try:
            return plain_dumps(cls, obj, protocol)
        except reduction.pickle.PicklingError as error:
            if "__main__" not in str(error):
                raise
        from jynx import _definitions

        return plain_dumps(_definitions.ScriptPickler, obj, protocol)

    reduction.dump, reduction.ForkingPickler.dumps = dump, classmethod(dumps)


def _adapt_loky(reduction: "Any") -> None:
    plain_dump = reduction.dump

    def reducer_override(self: "Any", value: object) -> "Any":
        java = reduce_java(value)
        inherited = self._loky_pickler_cls.reducer_override
        return inherited(self, value) if java is NotImplemented else java

    def dump(value: "Any", *arguments: object, **keywords: object) -> None:
        # loky makes this class anew when it is told to use another pickler.
        pickler = reduction.get_loky_pickler()
        if "jynx._java_classes" in sys.modules and hasattr(pickler, "reducer_override"):
            pickler.reducer_override = reducer_override
        plain_dump(_with_setup(value) if _is_preparation(value) else value, *arguments, **keywords)

    reduction.dump = dump


def reduce_java(value: "Any") -> "Any":
    """A Java class or package goes as its name, which the child can hold but not use."""
    kind = type(value)
    if kind.__module__ not in ("jynx._java_classes", "jynx._packages"):
        return NotImplemented
    from jynx import _child, _java_classes, _packages

    if kind is _packages.JavaPackage:
        return _child.java_package, (value.__name__,)
    if kind is not _java_classes.JavaClass:
        return NotImplemented
    if _java_classes.is_java(value):
        return _child.java_name, (value.__java_name__,)
    # The child defines a script's subclass for itself.
    return NotImplemented if value.__module__ == "__main__" else (_child.java_name, (repr(value),))


def _is_preparation(value: object) -> bool:
    from jynx import _child

    return _child.is_preparation(value)


def _with_setup(preparation: dict[str, object]) -> dict[str, object]:
    from jynx import _child, _packages

    java_packages = {
        name: list(module.__path__)
        for name, module in sys.modules.copy().items()
        if type(module) is _packages.JavaPackage
    }
    main = vars(sys.modules["__main__"]).get("__jynx__")
    if _running_namespace() not in (None, main):
        # The script that ran last is another namespace's, and no business of this child's.
        preparation = {k: v for k, v in preparation.items() if not k.startswith("init_main_from")}
    source = _native.source("jynx._child") or ""
    server = _server() if _namespace.has_run_code else None
    main_name = main and _namespace.registered_name(*main)
    return {**preparation, "jynx": _child.Setup(source, java_packages, server, main_name)}


def _running_namespace() -> object:
    frame: FrameType | None = sys._getframe()
    while frame is not None and "__jynx__" not in frame.f_globals:
        frame = frame.f_back
    return frame and frame.f_globals["__jynx__"]


def _server() -> tuple["Any", bytes]:
    """Listens on a socket or pipe of this machine, for those who have the key."""
    import threading
    from multiprocessing.connection import Listener

    from jynx._definitions import answer

    if os.getpid() not in _servers:
        key = os.urandom(32)
        listener = Listener(authkey=key, backlog=128)
        own = listener.address, key
        if _servers.setdefault(os.getpid(), own) is own:
            threading.Thread(None, _serve, "jynx-pools", (listener, answer), daemon=True).start()
        else:
            listener.close()
    return _servers[os.getpid()]


def _serve(listener: "Listener", answer: "Callable[..., bytes]") -> None:
    while True:
        try:
            with listener.accept() as child:
                child.send_bytes(answer(*child.recv()))
        except Exception:
            # The child sees its connection close, if it lives. A lack of descriptors may last.
            time.sleep(_RETRY_SECONDS)
