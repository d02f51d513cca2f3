"""Records and enums, for the classes that are data."""

from __future__ import annotations

import ast
import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

from java_files import COPY, JavaFiles, JavaType, generic
from java_text import constant_name, identifier, javadoc, member_name, named, string, type_name, use
from sources import Definition, Module, Scope

_KINDS = {
    "dataclasses.dataclass": "dataclass",
    "pydantic.dataclasses.dataclass": "dataclass",
    "typing.NamedTuple": "dataclass",
    "typing.TypedDict": "typed_dict",
    "pydantic.BaseModel": "model",
    **dict.fromkeys(["enum.Enum", "enum.IntEnum", "enum.StrEnum"], "enum"),
}
_EMPTY = {"list": "java.util.List", "set": "java.util.Set", "dict": "java.util.Map"}
_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth")


@dataclass(frozen=True)
class _Field:
    type: JavaType
    default: str | None
    may_be_absent: bool


def distinct(names: Iterable[str], scope: Scope, node: ast.stmt) -> dict[str, str]:
    """The Java name of each of Python's."""
    found: dict[str, str] = {}
    for name in names:
        if (other := found.setdefault(member_name(name), name)) != name:
            reason = f"`{other}` and `{name}` are both {member_name(name)} in Java."
            raise scope.refusal(node, reason)
    return {python: java for java, python in found.items()}


def _bases(found: Definition) -> list[Definition]:
    named_bases = [
        found.scope.meaning(base.value if isinstance(base, ast.Subscript) else base)
        for base in getattr(found.node, "bases", [])
        if isinstance(base, ast.Name | ast.Attribute | ast.Subscript)
    ]
    return [base for base in named_bases if isinstance(base, Definition) and base != found]


def _own_kind(found: Definition) -> str | None:
    node = found.node
    marks = node.decorator_list + node.bases if isinstance(node, ast.ClassDef) else []
    if isinstance(node, ast.Assign) and isinstance(node.value, ast.Call):
        return "typed_dict" if found.scope.outside_name(node.value) == "typing.TypedDict" else None
    return next(filter(None, (_KINDS.get(found.scope.outside_name(each)) for each in marks)), None)


def _kind(found: Definition) -> str | None:
    return _own_kind(found) or next(filter(None, map(_kind, _bases(found))), None)


def _default(scope: Scope, node: ast.expr | None, java: JavaType) -> str | None:
    """As Java's source, if it is that simple."""
    if isinstance(node, ast.Call) and scope.outside_name(node).lower().endswith(".field"):
        options = {each.arg: each.value for each in node.keywords}
        empty = _EMPTY.get(ast.unparse(options.get("default_factory", node)))
        if empty and java.held.startswith(use(empty)):
            return f"{use(empty)}.of()"
        node = options.get("default")
    try:
        value = ast.literal_eval(node) if node else ...
    except ValueError:
        return None
    if java.is_nullable:
        return f"{use('java.util.Optional')}.empty()" if value is None else None
    if java.text == "boolean" and isinstance(value, bool):
        return str(value).lower()
    if type(value) is int and java.text in ("long", "double") and abs(value) < 2**53:
        return f"{value}L"
    if isinstance(value, float) and java.text == "double" and math.isfinite(value):
        return repr(value)
    is_text = isinstance(value, str) and java.text == use("java.lang.String")
    return string(str(value)) if is_text else None


def _enum(name: str, constants: dict[str, str]) -> str:
    lines = "".join(f"  {named(java, python)}{java},\n" for java, python in constants.items())
    return f"enum {name} {{\n{lines}}}\n"


class Classes:
    def __init__(
        self, files: JavaFiles, field: Callable[[Scope, ast.expr, str], tuple[JavaType, str]]
    ) -> None:
        """`field` gives an annotation's type, and the outside name that the annotation has."""
        self._files = files
        self._field = field
        self._known: dict[ast.stmt, JavaType] = {}
        # For each record's key: its fields' plans, and the fields that it may lack.
        self.records: dict[str, list[Any]] = {}

    def of(self, found: Definition) -> JavaType | None:
        """None for a class that is not data."""
        kind = _kind(found)
        if kind and found.node not in self._known:
            file = self._files.of(found.scope.module)
            name, reference = file.declare(type_name(found.qualified_name), found.node)
            key = f"{found.scope.module.name}:{found.qualified_name}"
            # Before the fields, which may name the class again.
            self._known[found.node] = JavaType(reference, [kind, key])
            node = found.node
            about = javadoc(ast.get_docstring(node)) if isinstance(node, ast.ClassDef) else ""
            body = self._members(found, name) if kind == "enum" else self._record(found, name, key)
            file.types[name] = about + body
        return self._known.get(found.node)

    def _members(self, found: Definition, name: str) -> str:
        members = [
            target.id
            for node in vars(found.node)["body"]
            if isinstance(node, ast.Assign | ast.AnnAssign) and node.value
            for target in (node.targets if isinstance(node, ast.Assign) else [node.target])
            if isinstance(target, ast.Name) and not target.id.startswith("_")
        ]
        return _enum(name, {identifier(member): member for member in members})

    def _fields(self, found: Definition, owner: str) -> dict[str, _Field]:
        fields: dict[str, _Field] = {}
        for base in reversed(_bases(found)):
            fields |= self._fields(base, type_name(base.name)) if _kind(base) else {}
        if _kind(found) == "dataclass" and not _own_kind(found):
            return fields
        node, scope = found.node, found.inside()
        header = node if isinstance(node, ast.ClassDef) else vars(node)["value"]
        is_total = not any(ast.unparse(each) == "total=False" for each in header.keywords)
        for name, annotation, default in self._declared(found):
            if name.startswith("_") and _kind(found) == "model":
                continue
            java, marker = self._field(scope, annotation, f"{owner}_{name}")
            if marker == "dataclasses.InitVar" and default is None:
                raise scope.refusal(annotation, f"A record cannot hold the InitVar `{name}`.")
            if marker not in ("typing.ClassVar", "dataclasses.KW_ONLY", "dataclasses.InitVar"):
                absent = marker == "typing.NotRequired" or (
                    not is_total and marker != "typing.Required"
                )
                java = java.or_none() if absent else java
                none = ast.Constant(None)
                fields[name] = _Field(
                    java, _default(scope, none if absent else default, java), absent
                )
        return fields

    def _declared(self, found: Definition) -> list[tuple[str, ast.expr, ast.expr | None]]:
        node = found.node
        if isinstance(node, ast.ClassDef):
            return [
                (each.target.id, each.annotation, each.value)
                for each in node.body
                if isinstance(each, ast.AnnAssign) and isinstance(each.target, ast.Name)
            ]
        keys = vars(node)["value"].args[-1]
        if not isinstance(keys, ast.Dict) or not all(
            isinstance(key, ast.Constant) for key in keys.keys
        ):
            raise found.scope.refusal(node, f"The keys of `{found.name}` must be plain strings.")
        pairs = zip(keys.keys, keys.values, strict=True)
        return [(vars(key)["value"], value, None) for key, value in pairs]

    def _record(self, found: Definition, name: str, key: str) -> str:
        fields = self._fields(found, name)
        self.records[key] = [
            {python: each.type.plan for python, each in fields.items() if each.type.plan},
            [python for python, each in fields.items() if each.may_be_absent],
        ]
        names = distinct(fields, found.scope, found.node)
        plain = [f"{each.type.held} {names[python]}" for python, each in fields.items()]
        components = ",".join(
            f"\n    {named(java, python)}{text}"
            for (python, java), text in zip(names.items(), plain, strict=True)
        )
        defaults = [each.default for each in fields.values()]
        constructors = ""
        for count in reversed(range(len(fields))):
            if defaults[count] is None:
                break
            values = [*list(names.values())[:count], *map(str, defaults[count:])]
            constructors += (
                f"\n  /** With Python's defaults for the rest. */\n"
                f"  public {name}({', '.join(plain[:count])}) {{\n"
                f"    this({', '.join(values)});\n  }}\n"
            )
        return f"record {name}({components}) {{{constructors}}}\n"

    def literal(self, module: Module, wanted: str, words: list[str]) -> JavaType:
        file = self._files.of(module)
        name, reference = file.declare(wanted, frozenset(words))
        constants: dict[str, str] = {}
        for word in words:
            constant = constant_name(word)
            while constant in constants:
                constant += "_"
            constants[constant] = word
        file.types.setdefault(name, javadoc("One of a Literal's strings.") + _enum(name, constants))
        return JavaType(reference, COPY)

    def tuple_of(self, module: Module, items: list[JavaType]) -> JavaType:
        file, count = self._files.of(module), len(items)
        name, reference = file.declare(f"Tuple{count}", count)
        names = [*_ORDINALS, *(f"item{at + 1}" for at in range(len(_ORDINALS), count))][:count]
        variables = ", ".join(f"T{at}" for at in range(count))
        components = ", ".join(f"T{at} {each}" for at, each in enumerate(names))
        file.types[name] = (
            javadoc(f"A tuple of {count}.") + f"record {name}<{variables}>({components}) {{}}\n"
        )
        text = generic(reference.strip("\0"), *(item.boxed for item in items))
        return JavaType(text, ["items", *(item.plan for item in items)])
