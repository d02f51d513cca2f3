"""Pickles a namespace's functions and classes whole, for a child that has no file to import.

A bundle is a series of pickles that share one memo: a value, the globals that its code uses, and
None. Data comes after the code, so that each class is complete before it has instances.
"""

import dataclasses
import dis
import enum
import functools
import io
import marshal
import pkgutil
import sys
import typing
import weakref
from collections.abc import Iterator
from multiprocessing.context import get_spawning_popen
from multiprocessing.reduction import ForkingPickler
from types import (
    CellType,
    CodeType,
    FunctionType,
    GetSetDescriptorType,
    MappingProxyType,
    MemberDescriptorType,
    ModuleType,
)
from typing import Any

from jynx import _child
from jynx._namespace import registered_name
from jynx._native import JavaObject
from jynx._pools import is_found, name_of, namespace_of, reduce_java

_CachedFunction: type = type(functools.cache(len))
# What `pickle` saves as a module and a name.
_NAMED = (FunctionType, type, _CachedFunction, typing.TypeVar, typing.NewType)
# What is sent along with a function that uses it.
_NOT_DATA = (*_NAMED, ModuleType, str, bytes, int, float, type(None))
_READS_A_GLOBAL = ("LOAD_GLOBAL", "LOAD_NAME", "LOAD_FROM_DICT_OR_GLOBALS", "DELETE_GLOBAL")
_FUNCTION_ATTRIBUTES = ("__name__", "__qualname__", "__doc__", "__defaults__", "__kwdefaults__")
# Python makes these anew for each class.
_NOT_COPIED = ("_abc_impl", "__annotate_func__", "__annotations_cache__", "__module__")
# `dataclasses` tells these apart by identity.
_MARKERS = {
    id(value): name
    for name, value in vars(dataclasses).items()
    if type(value).__module__ == "dataclasses"
}


def _reference(module: str, named: object) -> tuple[Any, ...]:
    return pkgutil.resolve_name, (f"{module}:{name_of(named)}",)


class ScriptPickler(ForkingPickler):
    """Names a script's definitions by their namespace, where another module is `__main__`."""

    def reducer_override(self, value: object) -> Any:
        is_stray = issubclass(type(value), _NAMED) and not is_found("__main__", value)
        namespace = namespace_of(value) if is_stray else None
        return _reference(namespace, value) if namespace else NotImplemented


def _all_code(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _all_code(constant)


def _annotations_of(owner: object) -> dict[str, Any]:
    """From 3.14 they are evaluated late, and may name what does not exist."""
    try:
        return {"__annotations__": owner.__annotations__}
    except (NameError, AttributeError):
        return {}


class _Call:
    """Arrives as the result of a call."""

    def __init__(self, function: Any, *arguments: object) -> None:
        self._reduced = function, arguments

    def __reduce__(self) -> tuple[Any, ...]:
        return self._reduced


class _Bundler(ForkingPickler):
    def __init__(self, file: io.BytesIO, known: dict[str, set[str]] | None) -> None:
        super().__init__(file)
        # The names that the child has, by module. None for a child that has yet to start.
        self._known = known
        self.globals: list[tuple[str, str, object]] = []
        self.has_definitions = False
        self._queued: set[tuple[str, str]] = set()

    def _child_has(self, module: str, name: str) -> bool:
        if self._known is None:
            return module == "__main__" and "__file__" in vars(sys.modules["__main__"])
        return name in self._known.get(module, ())

    def send_global(self, namespace: str, name: str, value: object) -> None:
        if (namespace, name) not in self._queued:
            self._queued.add((namespace, name))
            self.globals.append((namespace, name, value))

    def reducer_override(self, value: Any) -> Any:
        if (java := reduce_java(value)) is not NotImplemented:
            return java
        if issubclass(type(value), _NAMED):
            return self._named(value)
        return self._part(value) if self.has_definitions else NotImplemented

    def _named(self, value: Any) -> Any:
        namespace = namespace_of(value)
        module = getattr(value, "__module__", None)
        if namespace is None:
            is_builtin = isinstance(value, type) and module == "builtins"
            if is_builtin or is_found(module, value) or not self.has_definitions:
                return NotImplemented
        elif is_found(namespace, value):
            outermost = name_of(value).partition(".")[0]
            if self._child_has(namespace, outermost):
                return _reference(namespace, value)
            is_mains = module == "__main__" and is_found(module, value)
            if is_mains and self._child_has("__main__", outermost):
                return NotImplemented
            # The child must find it by name too, to send its instances back.
            self.send_global(namespace, outermost, getattr(sys.modules[namespace], outermost))
        self.has_definitions = True
        if isinstance(value, FunctionType):
            return self._function(value, namespace or module)
        if isinstance(value, type):
            return _class(value, namespace or module)
        if isinstance(value, typing.TypeVar):
            options = {"bound": value.__bound__, "covariant": value.__covariant__}
            options["contravariant"] = value.__contravariant__
            return _child.call, (typing.TypeVar, (value.__name__, *value.__constraints__), options)
        if isinstance(value, typing.NewType):
            return typing.NewType, (name_of(value), value.__supertype__)
        return _child.make_cached, (value.__wrapped__, value.cache_parameters())

    def _function(self, function: FunctionType, module: str | None) -> tuple[Any, ...]:
        names = function.__globals__
        home = names.get("__name__")
        needed = {}
        if "__jynx__" in names:
            home = registered_name(*names["__jynx__"])
            needed = self._globals_of(function, home)
        elif getattr(sys.modules.get(home or ""), "__dict__", None) is not names:
            home = None
            needed = self._globals_of(function, None)
        attributes = {name: getattr(function, name) for name in _FUNCTION_ATTRIBUTES}
        attributes.update(vars(function), __module__=module, **_annotations_of(function))
        arguments = marshal.dumps(function.__code__), home, function.__closure__
        state = attributes, needed
        return _child.make_function, arguments, state, None, None, _child.fill_function

    def _globals_of(self, function: FunctionType, namespace: str | None) -> dict[str, object]:
        """Returns those that go with the function, and queues the rest."""
        codes = list(_all_code(function.__code__))
        steps = (step for code in codes for step in dis.get_instructions(code))
        used = dict.fromkeys(step.argval for step in steps if step.opname in _READS_A_GLOBAL)
        words = {word for code in codes for word in code.co_names}
        needed: dict[str, object] = {}
        for name in used:
            if name not in function.__globals__ or self._child_has(namespace or "", name):
                continue
            value = function.__globals__[name]
            if type(value) is ModuleType:
                needed[name] = _Call(_child.import_with, value.__name__, *_submodules(value, words))
            elif namespace is None or issubclass(type(value), _NOT_DATA):
                needed[name] = value
            else:
                self.send_global(namespace, name, value)
        return needed

    def _part(self, value: Any) -> Any:
        """What functions and classes are made of, which `pickle` does not take."""
        kind = type(value)
        if kind is CellType:
            try:
                contents = (value.cell_contents,)
            except ValueError:
                return _child.make_cell, ()
            return _child.make_cell, (), contents, None, None, _child.fill_cell
        if kind in (staticmethod, classmethod):
            return kind, (value.__func__,)
        if kind is property:
            return property, (value.fget, value.fset, value.fdel, value.__doc__)
        if kind is functools.cached_property:
            return kind, (value.func,), {"attrname": value.attrname}
        if kind in (weakref.WeakKeyDictionary, weakref.WeakValueDictionary):
            return kind, (), None, None, iter(list(value.items()))
        if kind is MappingProxyType:
            return _child.make_proxy, (dict(value),)
        if issubclass(kind, ModuleType):
            return _child.import_with, (value.__name__,)
        if id(value) in _MARKERS:
            return getattr, (dataclasses, _MARKERS[id(value)])
        if issubclass(kind, enum.Enum):
            return self._member(value)
        if issubclass(kind, JavaObject):
            raise TypeError("it holds a Java object, and a child process has no JVM")
        return NotImplemented

    def _member(self, member: Any) -> Any:
        """A member is usually looked up in its class, which here is still being made."""
        kind = type(member)
        reduced = self._named(kind)
        if reduced is NotImplemented or reduced[0] is not _child.make_class:
            return NotImplemented
        mixed_in = kind._member_type_
        arguments: tuple[object, ...]
        if mixed_in.__new__ is object.__new__:
            arguments = kind, object
        elif hasattr(mixed_in, "__getnewargs__"):
            arguments = kind, mixed_in, *mixed_in.__getnewargs__(member)
        else:
            arguments = kind, mixed_in, *mixed_in.__reduce__(member)[1]
        return _child.make_member, arguments, vars(member), None, None, _child.fill_object


def _submodules(package: ModuleType, words: set[str]) -> list[str]:
    """After `import xml.dom`, code names only `xml`, and reaches the rest as attributes."""
    prefix = package.__name__ + "."
    inner = (name for name in sys.modules.copy() if name.startswith(prefix))
    return [name for name in inner if words.issuperset(name.removeprefix(prefix).split("."))]


def _class(cls: type, module: str | None) -> tuple[Any, ...]:
    own = dict(vars(cls))
    body = {"__module__": module, "__qualname__": cls.__qualname__}
    body.update((name, own[name]) for name in ("__slots__", "__orig_bases__") if name in own)
    attributes = {
        name: value
        for name, value in own.items()
        if name not in _NOT_COPIED
        and type(value) not in (GetSetDescriptorType, MemberDescriptorType)
    }
    if "__annotate_func__" in own:
        attributes.update(_annotations_of(cls))
    arguments = type(cls), cls.__name__, cls.__bases__, body
    return _child.make_class, arguments, attributes, None, None, _child.fill_class


def _bundle(
    value: object, known: dict[str, set[str]] | None, *wanted: tuple[str, str, object]
) -> tuple[bytes, bool]:
    """Also says whether it has definitions. A global that fails is an error only if it is used."""
    refused: dict[tuple[str, str], _Call] = {}
    # Pickling a queue or a pipe for a new child adds its descriptors to those that are passed on.
    descriptors: list[int] = getattr(get_spawning_popen(), "_fds", [])
    passed = len(descriptors)
    while True:
        file = io.BytesIO()
        bundler = _Bundler(file, known)
        bundler.has_definitions = bool(wanted)
        for entry in wanted:
            bundler.send_global(*entry)
        bundler.dump(value)
        for namespace, name, each in bundler.globals:
            try:
                bundler.dump((namespace, name, refused.get((namespace, name), each)))
            except Exception as error:
                reason = f"The global {name!r} could not be sent to a child process: {error}"
                refused[namespace, name] = _Call(_child.unavailable, name, reason)
                del descriptors[passed:]
                break
        else:
            if bundler.has_definitions:
                bundler.dump(None)
            return file.getvalue(), bundler.has_definitions


def dump_process(process: object, file: Any) -> None:
    """Its namespace may change or close as soon as it has started, so nothing is left to fetch."""
    bundle, has_definitions = _bundle(process, None)
    file.write(ForkingPickler.dumps(_Call(_child.load, bundle)) if has_definitions else bundle)


def answer(namespace: str, name: str, known: dict[str, set[str]]) -> bytes:
    """The bundle for a global that a child asks for."""
    absent = object()
    if namespace in sys.modules:
        value = getattr(sys.modules[namespace], name, absent)
    else:
        value = _Call(_child.unavailable, name, f"The namespace that defined {name} is closed.")
    if value is absent:
        return bytes(ForkingPickler.dumps(None)) * 2
    return _bundle(None, known, (namespace, name, value))[0]
