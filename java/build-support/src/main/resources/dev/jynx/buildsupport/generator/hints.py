"""The Java type of a type hint."""

from __future__ import annotations

import ast
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from classes import Classes
from java_files import COPY, JavaFiles, JavaType, generic
from java_text import type_name, use
from sources import Definition, Scope

OBJECT = JavaType(use("java.lang.Object"))
PY_OBJECT = JavaType(use("dev.jynx.PyObject"))
NONE = JavaType(use("java.lang.Void"))

_VALUES = {
    "builtins.int": "long",
    "builtins.float": "double",
    "builtins.bool": "boolean",
    "builtins.bytes": "byte[]",
    "builtins.str": use("java.lang.String"),
    "typing.LiteralString": use("java.lang.String"),
    "builtins.complex": use("dev.jynx.PyComplex"),
    "decimal.Decimal": use("java.math.BigDecimal"),
    "uuid.UUID": use("java.util.UUID"),
    "pathlib.Path": use("java.nio.file.Path"),
    "os.PathLike": use("java.nio.file.Path"),
    "datetime.date": use("java.time.LocalDate"),
    "datetime.time": use("java.time.LocalTime"),
    "datetime.datetime": use("java.time.LocalDateTime"),
    "pydantic.AwareDatetime": use("java.time.OffsetDateTime"),
    "datetime.timedelta": use("java.time.Duration"),
    "builtins.object": OBJECT.text,
    "typing.Any": OBJECT.text,
}

# By the name in lower case: the Java interface, and what Python makes of it if that differs.
_COLLECTIONS = {
    **dict.fromkeys(
        ["list", "sequence", "mutablesequence", "collection", "iterable"], ("List", "list")
    ),
    **dict.fromkeys(["set", "abstractset", "mutableset"], ("Set", "set")),
    **dict.fromkeys(["dict", "mapping", "mutablemapping"], ("Map", "dict")),
    "frozenset": ("Set", "frozenset"),
    "iterator": ("List", "iter"),
}

_ELEMENTS = {
    "float64": "double",
    "float32": "float",
    "int64": "long",
    "int32": "int",
    "int16": "short",
    "bool": "boolean",
    "bool_": "boolean",
}

_WRAPPERS = ("annotated", "final", "required", "notrequired", "readonly")


@dataclass(frozen=True)
class Hint:
    """An annotation. `name` is for an enum that it may need."""

    scope: Scope
    node: ast.expr
    name: str
    aliases: tuple[ast.stmt, ...] = ()

    def at(self, node: ast.expr) -> Hint:
        return replace(self, node=node)

    def opened(self) -> tuple[Hint, Definition | str, list[Hint]]:
        """Looks through strings and aliases. Gives what it names then, and its arguments."""
        node, scope = self.node, self.scope
        if isinstance(node, ast.Constant) and isinstance(node.value, str):
            return self.at(self._parsed(node.value)).opened()
        if isinstance(node, ast.Constant) and node.value is None:
            return self, "None", []
        if isinstance(node, ast.BinOp) and isinstance(node.op, ast.BitOr):
            return self, "typing.Union", [self.at(node.left), self.at(node.right)]
        items = []
        if isinstance(node, ast.Subscript):
            items = node.slice.elts if isinstance(node.slice, ast.Tuple) else [node.slice]
            node = node.value
        found = scope.meaning(node)
        value = getattr(found.node, "value", None) if isinstance(found, Definition) else None
        if isinstance(found, Definition) and value is not None:
            maker = found.scope.outside_name(value) if isinstance(value, ast.Call) else ""
            if maker == "typing.TypeVar":
                return self, "typing.Any", []
            if found.node in self.aliases:
                raise scope.refusal(node, f"`{found.name}` is defined by itself.")
            if maker != "typing.TypedDict":
                value = value.args[1] if maker == "typing.NewType" else value
                aliases = (*self.aliases, found.node)
                return Hint(found.inside(), value, found.name, aliases).opened()
        return self, found, [self.at(item) for item in items]

    def _parsed(self, text: str) -> ast.expr:
        try:
            parsed = ast.parse(f"({text})", mode="eval").body
        except SyntaxError:
            raise self.scope.refusal(self.node, f"{text!r} is no type.") from None
        for each in ast.walk(parsed):
            ast.copy_location(each, self.node)
        return parsed


def standard_name(meaning: Definition | str) -> str:
    """One name for `list`, `typing.List` and the like, and none for any other library's."""
    owner, _, name = meaning.rpartition(".") if isinstance(meaning, str) else ("", "", "")
    return name.lower() if owner in ("builtins", "typing", "collections.abc") else ""


class Types:
    def __init__(self, files: JavaFiles) -> None:
        self.files = files
        self.classes = Classes(files, self._field)

    def _field(self, scope: Scope, node: ast.expr, name: str) -> tuple[JavaType, str]:
        hint = Hint(scope, node, name)
        _, meaning, _ = hint.opened()
        marker = meaning if isinstance(meaning, str) else ""
        return (OBJECT if marker == "typing.ClassVar" else self.of(hint)), marker

    def of(self, given: Hint) -> JavaType:
        hint, meaning, items = given.opened()
        name = standard_name(meaning)
        if isinstance(meaning, Definition):
            return self.classes.of(meaning) or PY_OBJECT
        if meaning == "None" or name in ("noreturn", "never"):
            return NONE
        if meaning in _VALUES:
            return JavaType(_VALUES[meaning])
        if name in _WRAPPERS and items:
            is_aware = any(ast.unparse(each.node) == "'aware'" for each in items[1:])
            inner = self.of(items[0])
            if is_aware and inner.text == _VALUES["datetime.datetime"]:
                return replace(inner, text=_VALUES["pydantic.AwareDatetime"])
            return inner
        if name in ("union", "optional", "literal"):
            return self._union(hint)
        if name == "tuple":
            return self._tuple(hint, items)
        if name in _COLLECTIONS:
            return self._collection(hint, *_COLLECTIONS[name], items)
        if meaning in ("numpy.typing.NDArray", "numpy.ndarray") and items:
            return self._array(items)
        # Java's own objects, its lambdas among them, are no PyObjects.
        is_java = meaning.startswith(("java.", "javax.", "com.", "org."))
        return OBJECT if is_java or name == "callable" else PY_OBJECT

    def _alternatives(self, given: Hint) -> Iterator[JavaType | str]:
        hint, meaning, items = given.opened()
        name = standard_name(meaning)
        if name not in ("union", "optional", "literal"):
            yield self.of(given)
            return
        if name == "optional":
            yield NONE
        for item in items:
            try:
                value = ast.literal_eval(item.node) if name == "literal" else ...
            except ValueError:
                value = ...
            if value is ... or value is None:
                is_member = name == "literal" and isinstance(item.node, ast.Attribute)
                yield from self._alternatives(
                    hint.at(vars(item.node)["value"]) if is_member else item
                )
            elif isinstance(value, str):
                yield value
            else:
                yield JavaType(_VALUES.get(f"builtins.{type(value).__name__}", OBJECT.text))

    def _union(self, hint: Hint) -> JavaType:
        parts = list(self._alternatives(hint))
        types = {each.boxed: each for each in parts if isinstance(each, JavaType)}
        words = list(dict.fromkeys(each for each in parts if isinstance(each, str)))
        is_nullable = types.pop(NONE.text, None) is not None
        if words and _VALUES["builtins.str"] not in types:
            listed = self._literal(hint, words)
            types[listed.text] = listed
        for wide, narrow in (("builtins.float", "builtins.int"), ("pathlib.Path", "builtins.str")):
            if JavaType(_VALUES[wide]).boxed in types:
                types.pop(JavaType(_VALUES[narrow]).boxed, None)
        if OBJECT.text in types:
            types = {OBJECT.text: OBJECT}
        if len(types) != 1:
            raise hint.scope.refusal(
                hint.node,
                f"Java has no type for `{ast.unparse(hint.node)}`. Use one type, or `object`.",
            )
        (only,) = types.values()
        return only.or_none() if is_nullable else only

    def _literal(self, hint: Hint, words: list[str]) -> JavaType:
        # `Mode | None` is Mode's own enum.
        for item in hint.opened()[2] if standard_name(hint.opened()[1]) != "literal" else []:
            inner = item.opened()[0]
            if inner.aliases != hint.aliases and set(words) <= set(self._alternatives(inner)):
                return self._literal(inner, words)
        return self.classes.literal(hint.scope.module, type_name(hint.name), words)

    def _collection(self, hint: Hint, interface: str, maker: str, items: list[Hint]) -> JavaType:
        count = 2 if interface == "Map" else 1
        parts = [self.of(item) for item in items] or [OBJECT] * count
        if len(parts) != count:
            raise hint.scope.refusal(hint.node, f"`{ast.unparse(hint.node)}` needs {count} types.")
        plans = [part.plan for part in parts]
        plan: list[Any] | None = [maker, *plans]
        if interface != "List" and plans[0] not in (None, COPY) and "enum" not in (plans[0] or []):
            plan = ["unhashable"]
        elif maker == interface.lower().replace("map", "dict") and not any(
            each not in (None, COPY) for each in plans
        ):
            plan = COPY if any(plans) else None
        return JavaType(generic(f"java.util.{interface}", *(part.boxed for part in parts)), plan)

    def _tuple(self, hint: Hint, items: list[Hint]) -> JavaType:
        if not items or ast.unparse(items[-1].node) == "...":
            return self._collection(hint, "List", "tuple", items[:1])
        return self.classes.tuple_of(hint.scope.module, [self.of(item) for item in items])

    def _array(self, items: list[Hint]) -> JavaType:
        shape = [ast.unparse(each.node) for each in items[0].opened()[2]] if items[1:] else ["int"]
        element = items[1].opened()[2][:1] if items[1:] else items
        dtype = str(element[0].opened()[1]).removeprefix("numpy.") if element else ""
        if dtype not in _ELEMENTS or not shape or "..." in shape:
            return PY_OBJECT
        return JavaType(_ELEMENTS[dtype] + "[]" * len(shape), ["array", dtype])
