"""Writes `.pyi` files for Java's packages, by reflection. It runs no class's initialiser."""

import inspect
import os
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from keyword import iskeyword
from pathlib import Path
from types import FunctionType
from typing import Any

import jynx
from jynx._stub_types import (
    ANY,
    Bindings,
    Types,
    inherited,
    is_public,
    is_static,
    python_name,
    raw,
    supertypes,
)

# Nearly every signature names these. A class of any other package that is not asked for is `Any`.
_ALWAYS = ("java.lang", "java.util", "java.util.function", "java.util.stream")

_HEAD = """\
# Written by `python -m jynx stubs`. Java's overloads and overrides break a checker's rules.
# mypy: ignore-errors
import builtins, datetime, decimal, pathlib, typing, typing_extensions, uuid
import jynx
"""

# The methods that Jynx adds, where their types are worth knowing. Any other takes and gives `Any`.
_PROTOCOLS = {
    "java.lang.AutoCloseable": ["__enter__(self) -> typing_extensions.Self"],
    "java.lang.Iterable": ["__iter__(self) -> typing.Iterator[_T]"],
    "java.util.Collection": ["__len__(self) -> builtins.int"],
    "java.util.Iterator": ["__iter__(self) -> typing.Iterator[_E]", "__next__(self) -> _E"],
    "java.util.List": [
        "__getitem__(self, index: builtins.int, /) -> _E",
        "__getitem__(self, index: builtins.slice, /) -> builtins.list[_E]",
        "append(self, item: _E, /) -> None",
    ],
    "java.util.Map": [
        "__getitem__(self, key: _K, /) -> _V",
        "__iter__(self) -> typing.Iterator[_K]",
        "__len__(self) -> builtins.int",
        "__setitem__(self, key: _K, value: _V, /) -> None",
        "items(self) -> typing.Collection[builtins.tuple[_K, _V]]",
    ],
    "java.util.stream.BaseStream": ["__iter__(self) -> typing.Iterator[_T]"],
}

# `object` has these too, but no checker lets them be used.
_ORDER = ("__lt__", "__le__", "__gt__", "__ge__")

# A checker takes the first overload that fits, so the narrow types come first.
_WIDTHS = {
    "builtins.bool": -3,
    "builtins.int": -2,
    "builtins.float": -1,
    "builtins.object": 2,
    ANY: 1,
}


def write(packages: list[str], output: Path) -> int:
    """Returns the number of top-level classes. Raises `LookupError` for a package that has none."""
    by_package: dict[str, list[Any]] = defaultdict(list)
    prefixes = tuple(f"{package}." for package in packages)
    for name in sorted(set(_class_names())):
        package = name.rpartition(".")[0]
        is_wanted = package in _ALWAYS or name.startswith(prefixes)
        if is_wanted and not any(map(iskeyword, name.split("."))) and (found := _load(name)):
            by_package[package].append(found)
    for prefix in prefixes:
        if not any(f"{package}.".startswith(prefix) for package in by_package):
            raise LookupError(f"There is no public class in {prefix[:-1]}. Is --classpath right?")
    written = {each.getName() for classes in by_package.values() for each in classes}

    def has_stub(java_class: Any) -> bool:
        outer = java_class.getDeclaringClass()
        if outer is None:
            return java_class.getName() in written
        return is_public(java_class) and has_stub(outer)

    for package, classes in by_package.items():
        folder = output
        for part in package.split("."):
            folder /= part
            folder.mkdir(parents=True, exist_ok=True)
            (folder / "__init__.pyi").touch()
        (folder / "__init__.pyi").write_text(_module(classes, Types(has_stub)), "utf-8")
    return len(written)


def names_in(package: str) -> set[str]:
    """Those of its public classes, and of the packages below it."""
    below = (name for name in _class_names(package) if name.startswith(f"{package}."))
    rests = {name: name[len(package) + 1 :] for name in below}
    return {rest.partition(".")[0] for name, rest in rests.items() if "." in rest or _load(name)}


def _class_names(within: str = "") -> Iterator[str]:
    """Of the JDK's exported packages and of the class path."""
    files = []
    boot = jynx.jclass("java.lang.ModuleLayer").boot()
    for module in boot.configuration().modules():
        exports = module.reference().descriptor().exports()
        exported = {each.source().replace(".", "/") for each in exports if not each.isQualified()}
        if any(each.startswith(within.replace(".", "/")) for each in exported):
            with module.reference().open() as reader:
                files += [file for file in reader.list() if file.rpartition("/")[0] in exported]
    for entry in jynx.jclass("java.lang.System").getProperty("java.class.path").split(os.pathsep):
        if zipfile.is_zipfile(entry):
            with zipfile.ZipFile(entry) as jar:
                files += jar.namelist()
        else:
            files += [file.relative_to(entry).as_posix() for file in Path(entry).rglob("*.class")]
    stems = (file.removesuffix(".class") for file in files if file.endswith(".class"))
    return (stem.replace("/", ".") for stem in stems if stem.replace("/", "_").isidentifier())


def _load(name: str) -> Any:
    """None unless it is public, and all that its signatures name is on the class path."""
    loader = jynx.jclass("java.lang.ClassLoader").getSystemClassLoader()
    try:
        found = jynx.jclass("java.lang.Class").forName(name, False, loader)
    except jynx.jclass("java.lang.LinkageError"):
        return None
    return found if _is_usable(found) else None


def _is_usable(java_class: Any) -> bool:
    try:
        members = *java_class.getMethods(), *java_class.getConstructors(), *java_class.getFields()
        for member in members if is_public(java_class) else ():
            member.toGenericString()
        java_class.getDeclaredClasses(), supertypes(java_class)
    except (jynx.jclass("java.lang.LinkageError"), jynx.jclass("java.lang.RuntimeException")):
        return False
    return is_public(java_class)


def _module(classes: list[Any], types: Types) -> str:
    body = [line for each in classes for line in ["", *_class(each, types)]]
    imports = [f"import {package}" for package in sorted(types.packages)]
    # With a default, `ArrayList()` needs no annotation.
    variables = [
        f"{name} = typing_extensions.TypeVar({name!r}, default={ANY})"
        for name in sorted(types.variables)
    ]
    return _HEAD + "\n".join([*imports, "", *variables, *body, ""])


def _class(java_class: Any, types: Types) -> Iterator[str]:
    types.owner = java_class
    bindings = inherited(java_class, {})
    bases = _bases(java_class, bindings, types)
    members = [*_constructors(java_class, types), *_members(java_class, bindings, types)]
    for nested in sorted(java_class.getDeclaredClasses(), key=str):
        if _is_usable(nested):
            members += _class(nested, types)
    yield f"class {python_name(java_class.getSimpleName())}({', '.join(bases)}):"
    yield from (f"    {line}" for line in members or ["..."])


def _parents(java_class: Any, types: Types) -> list[Any]:
    """The nearest supertypes that have stubs, without those that another one implies."""
    found: dict[Any, Any] = {}
    for parent in supertypes(java_class):
        for each in [parent] if types.has_stub(raw(parent)) else _parents(raw(parent), types):
            found.setdefault(raw(each), each)
    return [
        parent
        for one, parent in found.items()
        if not any(one != other and one.isAssignableFrom(other) for other in found)
    ]


def _bases(java_class: Any, bindings: Bindings, types: Types) -> list[str]:
    name = java_class.getName()
    bases = [types.of_class(parent, bindings) for parent in _parents(java_class, types)]
    if name == "java.lang.Object":
        bases = ["jynx.JavaObject"]
    elif not bases:
        bases = [types.name(jynx.jclass("java.lang.Object").class_)]
    if name == "java.lang.Throwable":
        bases.append("builtins.Exception")
    if variables := [types.variable(each) for each in java_class.getTypeParameters()]:
        bases.append(f"typing.Generic[{', '.join(variables)}]")
    return bases


def _constructors(java_class: Any, types: Types) -> Iterator[str]:
    signatures = {_parameters(each, {}, types): "None" for each in java_class.getConstructors()}
    return _overloads("__init__", signatures, is_static=False)


def _members(java_class: Any, bindings: Bindings, types: Types) -> Iterator[str]:
    python_type = jynx.jclass(java_class)

    def is_pythons(name: str) -> bool:
        return isinstance(inspect.getattr_static(python_type, name, None), FunctionType)

    def is_new(member: Any) -> bool:
        declarer = member.getDeclaringClass()
        return declarer == java_class or not types.has_stub(declarer)

    by_name: dict[str, list[Any]] = defaultdict(list)
    for method in sorted(java_class.getMethods(), key=lambda it: (it.isBridge(), str(it))):
        same = by_name[method.getName()]
        # A bridge stands for a method that is listed already, unless that one's class is hidden.
        arities = (it.getParameterCount() for it in same if is_new(it))
        if not (method.isBridge() and method.getParameterCount() in arities):
            same.append(method)
    for name, methods in sorted(by_name.items()):
        # A name in a subclass hides all of its parent's overloads, so it repeats them.
        if name.isidentifier() and any(map(is_new, methods)):
            signatures: dict[tuple[str, ...], str] = {}
            for method in methods:
                result = types.result(method.getGenericReturnType(), bindings)
                signatures.setdefault(_parameters(method, bindings, types), result)
            shown = python_name(name) + "_" * is_pythons(name)
            yield from _overloads(shown, signatures, any(map(is_static, methods)))
    for field in sorted(filter(is_new, java_class.getFields()), key=str):
        name, kind = field.getName(), types.result(field.getGenericType(), bindings)
        if name.isidentifier():
            kind = f"typing.ClassVar[{kind}]" if is_static(field) else kind
            yield f"{python_name(name) + '_' * (name in by_name)}: {kind}"
    parents = [jynx.jclass(raw(parent)) for parent in _parents(java_class, types)]
    yield from _protocols(java_class, [*filter(is_pythons, dir(python_type))], parents)


def _protocols(java_class: Any, added: list[str], parents: list[type]) -> Iterator[str]:
    typed = _PROTOCOLS.get(java_class.getName(), [])
    names = [signature.partition("(")[0] for signature in typed]
    for name, signature in zip(names, typed, strict=True):
        yield from ["@typing.overload"] * (names.count(name) > 1)
        yield f"def {signature}: ..."
    for name in added:
        has_it = (
            isinstance(inspect.getattr_static(it, name, None), FunctionType) for it in parents
        )
        if not (name in names or (hasattr(object, name) and name not in _ORDER) or any(has_it)):
            yield f"def {name}(self, *arguments: {ANY}, **keywords: {ANY}) -> {ANY}: ..."
    if java_class.getName() == "java.lang.Object":
        yield "class_: typing.ClassVar[java.lang.Class[typing.Any]]"


def _parameters(executable: Any, bindings: Bindings, types: Types) -> tuple[str, ...]:
    found = []
    for parameter in executable.getParameters():
        kind = types.parameter(parameter.getParameterizedType(), bindings)
        if parameter.isVarArgs():
            found.append(f"*{kind.removeprefix('typing.Sequence[')[:-1]} | {kind}")
        else:
            is_open = parameter.getType().isPrimitive() or kind in ("builtins.object", ANY)
            # None for a variable would make a checker infer it as that.
            found.append(kind if is_open or kind.startswith("_") else f"{kind} | None")
    return tuple(found)


def _overloads(name: str, signatures: dict[tuple[str, ...], str], is_static: bool) -> Iterator[str]:
    def width(kinds: tuple[str, ...]) -> tuple[bool, list[int]]:
        is_variable = any(kind.startswith("*") for kind in kinds)
        return is_variable, [_WIDTHS.get(kind, kind.startswith("_")) for kind in kinds]

    for kinds in sorted(signatures, key=width):
        fixed = ["self"] * (not is_static)
        fixed += [f"arg{i}: {kind}" for i, kind in enumerate(kinds) if not kind.startswith("*")]
        rest = [f"*more: {kind[1:]}" for kind in kinds if kind.startswith("*")]
        yield from ["@typing.overload"] * (len(signatures) > 1) + ["@staticmethod"] * is_static
        parameters = ", ".join([*fixed, *["/"] * bool(fixed), *rest])
        yield f"def {name}({parameters}) -> {signatures[kinds]}: ..."
