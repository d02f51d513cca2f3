"""Runs in a process that `multiprocessing` or joblib started, which has no JVM and no Jynx.

The parent sends this source ahead of the child's work. It lets the child import Java's packages
without using them, and gives it a module for each namespace, which fetches a name on first use.
`_definitions` writes what is fetched, as calls of the functions here.
"""

import abc
import contextlib
import functools
import importlib
import io
import marshal
import multiprocessing.context
import multiprocessing.reduction
import pickle
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from importlib.machinery import ModuleSpec
from types import CellType, FunctionType, MappingProxyType, ModuleType
from typing import Any, NoReturn

_NAMESPACE_PREFIX = "__jynx_"

_fetching = threading.RLock()
_being_fetched: set[tuple[str, str]] = set()


class Setup:
    """What a child is told. Unpickling it is what installs this module there."""

    def __init__(
        self,
        source: str,
        java_packages: dict[str, list[str]],
        server: tuple[Any, bytes] | None,
        main: str | None,
    ) -> None:
        self.source = source
        # The `__path__` of each that the parent has imported.
        self.java_packages = java_packages
        # The address and the key with which to fetch names.
        self.server = server
        # The namespace that is the parent's `__main__`.
        self.main = main

    def __reduce__(self) -> tuple[Any, ...]:
        names = {"__name__": __name__, "_settings": vars(self)}
        return eval, ("exec(_settings['source']) or _install(Setup(**_settings))", names)


_setup: Setup


def _install(setup: Setup) -> None:
    global _setup
    _setup = setup
    sys.modules[__name__] = ModuleType(__name__)
    vars(sys.modules[__name__]).update(globals())
    sys.meta_path.insert(0, _Importer())
    # Python only looks for `io.netty` if `io` is a package.
    vars(io)["__path__"] = []

    # The child's own children need the same.
    dump = multiprocessing.reduction.dump

    def dump_with_setup(value: Any, file: Any, protocol: int | None = None) -> None:
        dump({**value, "jynx": setup} if is_preparation(value) else value, file, protocol)

    vars(multiprocessing.reduction)["dump"] = dump_with_setup

    # By the time that the process itself is read, the parent's script is `__main__`.
    spawn = vars(importlib.import_module("multiprocessing.spawn"))
    prepare = spawn["prepare"]

    def prepare_and_extend_main(data: dict[str, Any]) -> None:
        prepare(data)
        if setup.main and setup.server:
            namespace = importlib.import_module(setup.main)
            vars(sys.modules["__main__"]).setdefault("__getattr__", _public_names_of(namespace))

    spawn["prepare"] = prepare_and_extend_main


def is_preparation(value: object) -> bool:
    """Whether it is the first message to a new child, which ignores keys that it does not know."""
    is_spawning = multiprocessing.context.get_spawning_popen() is not None
    return is_spawning and type(value) is dict and {"authkey", "sys_path"} <= value.keys()


def _public_names_of(namespace: ModuleType) -> Callable[[str], object]:
    def look_up(name: str) -> object:
        if name.startswith("__"):
            raise AttributeError(f"module '__main__' has no attribute {name!r}")
        return getattr(namespace, name)

    return look_up


class Unavailable(type):
    """The type of what stayed in the parent. It can be named, extended and caught, but not used."""

    _reason: str

    def _refuse(cls, *arguments: object, **keywords: object) -> NoReturn:
        raise ReferenceError(cls._reason)

    __call__ = __bool__ = __str__ = __len__ = __iter__ = __getitem__ = _refuse
    __enter__ = __exit__ = __index__ = __float__ = __lt__ = __gt__ = __le__ = __ge__ = _refuse
    __add__ = __radd__ = __sub__ = __rsub__ = __mul__ = __rmul__ = _refuse
    __truediv__ = __rtruediv__ = __setitem__ = _refuse
    __hash__ = type.__hash__

    def __getattr__(cls, name: str) -> NoReturn:
        if name.startswith("_"):
            raise AttributeError(name)
        cls._refuse()

    def __eq__(cls, other: object) -> bool:
        # It may stand for a constant, such as `Math.PI`.
        if isinstance(other, int | float | str):
            cls._refuse()
        return cls is other


def unavailable(name: str, reason: str) -> Unavailable:
    members = {"_reason": reason, "__new__": Unavailable._refuse}
    return Unavailable(name, (BaseException,), members)


@functools.cache
def java_name(name: str) -> Unavailable:
    reason = f"{name} cannot be used in a child process, which has no JVM."
    return unavailable(name.rpartition(".")[2], reason)


class _JavaPackage(ModuleType):
    def __getattr__(self, name: str) -> object:
        if name.startswith("__"):
            raise AttributeError(name)
        inner = f"{self.__name__}.{name}"
        if inner in ("jynx.jclass", "jynx._functions.jclass"):
            return java_name
        return java_package(inner) if inner in _setup.java_packages else java_name(inner)


def java_package(name: str) -> ModuleType:
    """The parent may have imported it since this process started."""
    parts = name.split(".")
    for end in range(len(parts)):
        _setup.java_packages.setdefault(".".join(parts[: end + 1]), [])
    _setup.java_packages.pop("io", None)
    return importlib.import_module(name)


class _Namespace(ModuleType):
    def __getattr__(self, name: str) -> object:
        if not (name.startswith("__") and name.endswith("__")):
            with _fetching:
                if name not in vars(self):
                    _fetch(self.__name__, name)
        if name not in vars(self):
            raise AttributeError(f"The namespace {self.__name__} has no global {name!r}.")
        return vars(self)[name]


class _Importer:
    def find_spec(
        self, name: str, path: Sequence[str] | None = None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        is_java = name in _setup.java_packages or name.partition(".")[0] in ("java", "jynx")
        if not (is_java or name.startswith(_NAMESPACE_PREFIX)):
            return None
        spec = ModuleSpec(name, self)  # type: ignore[arg-type]
        if is_java:
            spec.submodule_search_locations = _setup.java_packages.get(name, [])
        return spec

    def create_module(self, spec: ModuleSpec) -> ModuleType:
        return (_Namespace if spec.name.startswith(_NAMESPACE_PREFIX) else _JavaPackage)(spec.name)

    def exec_module(self, module: ModuleType) -> None:
        """Neither kind has code."""


def _known_names() -> dict[str, set[str]]:
    return {
        name: set(vars(module))
        for name, module in sys.modules.copy().items()
        if name == "__main__" or type(module) is _Namespace
    }


def _fetch(namespace: str, name: str) -> None:
    from multiprocessing.connection import Client

    if _setup.server is None or (namespace, name) in _being_fetched:
        return
    address, key = _setup.server
    known = _known_names()
    _being_fetched.add((namespace, name))
    try:
        with Client(address, authkey=key) as parent:
            parent.send((namespace, name, known))
            answer = parent.recv_bytes()
        load(answer)
    except Exception as error:
        # Half-made classes must not stay.
        for module, names in _known_names().items():
            for added in names - known.get(module, set()):
                if not added.startswith("__"):
                    del vars(sys.modules[module])[added]
        # A pool's worker that fails to read its task dies, and the pool then waits for ever.
        reason = f"{name} could not be loaded in a child process: {error!r}"
        vars(sys.modules[namespace])[name] = unavailable(name, reason)
    finally:
        _being_fetched.remove((namespace, name))


def load(bundle: bytes) -> object:
    """Reads a value, and then the globals that its code needs. Those that the child has, stay."""
    stream = io.BytesIO(bundle)
    unpickler = pickle.Unpickler(stream)
    result = unpickler.load()
    while entry := unpickler.load():
        namespace, name, value = entry
        vars(importlib.import_module(namespace)).setdefault(name, value)
    return result


def import_with(name: str, *submodules: str) -> ModuleType:
    for submodule in submodules:
        importlib.import_module(submodule)
    return importlib.import_module(name)


def make_function(code: bytes, home: str | None, closure: tuple[CellType, ...] | None) -> Any:
    names = vars(importlib.import_module(home)) if home else {}
    names.setdefault("__builtins__", sys.modules["builtins"])
    return FunctionType(marshal.loads(code), names, closure=closure)


def fill_function(function: FunctionType, state: tuple[dict[str, Any], dict[str, Any]]) -> None:
    attributes, needed = state
    for name, value in attributes.items():
        setattr(function, name, value)
    for name, value in needed.items():
        function.__globals__.setdefault(name, value)


def make_cell() -> CellType:
    return CellType()


def fill_cell(cell: CellType, contents: tuple[object]) -> None:
    (cell.cell_contents,) = contents


_made_classes: set[type] = set()


def make_class(meta: type[type], name: str, bases: tuple[type, ...], body: dict[str, Any]) -> type:
    """An empty class. What its metaclass did in the parent comes with its attributes."""
    with _without_subclass_hooks(bases):
        maker = abc.ABCMeta if issubclass(meta, abc.ABCMeta) else type
        made = maker.__new__(meta, name, bases, body)
    _made_classes.add(made)
    return made


@contextlib.contextmanager
def _without_subclass_hooks(bases: tuple[type, ...]) -> Iterator[None]:
    """A namespace's own have run in the parent, and what they changed is sent as it is."""
    hook = "__init_subclass__"
    ancestors = {ancestor for base in bases for ancestor in base.__mro__} & _made_classes
    hidden = {cls: vars(cls)[hook] for cls in ancestors if hook in vars(cls)}
    for cls in hidden:
        type.__delattr__(cls, hook)
    try:
        yield
    finally:
        for cls, method in hidden.items():
            type.__setattr__(cls, hook, method)


def fill_class(cls: type, attributes: dict[str, Any]) -> None:
    for name, value in attributes.items():
        type.__setattr__(cls, name, value)


def make_member(enum: type, mixed_in: type, *value: object) -> object:
    return mixed_in.__new__(enum, *value)


def fill_object(target: object, attributes: dict[str, Any]) -> None:
    vars(target).update(attributes)


def make_proxy(mapping: dict[Any, Any]) -> MappingProxyType[Any, Any]:
    return MappingProxyType(mapping)


def call(function: Callable[..., Any], arguments: Sequence[Any], keywords: dict[str, Any]) -> Any:
    return function(*arguments, **keywords)


def make_cached(function: Callable[..., Any], settings: dict[str, Any]) -> object:
    return functools.lru_cache(**settings)(function)
