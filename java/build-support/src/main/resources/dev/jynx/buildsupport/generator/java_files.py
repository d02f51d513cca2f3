"""The Java file of each module, and the types that are declared in it."""

from __future__ import annotations

import ast
import textwrap
from dataclasses import dataclass, field
from typing import Any

from java_text import identifier, javadoc, type_name, use
from sources import Definition, Module

# The plan of a value that needs nothing but Py.copy. arguments.py has the others.
COPY = ["copy"]

_BOXES = {"long": "java.lang.Long", "double": "java.lang.Double", "boolean": "java.lang.Boolean"}


@dataclass(frozen=True)
class JavaType:
    text: str
    # How Python rebuilds an argument from its copy, or None if it crosses as it is.
    plan: list[Any] | None = None
    is_nullable: bool = False

    @property
    def boxed(self) -> str:
        return use(_BOXES[self.text]) if self.text in _BOXES else self.text

    @property
    def held(self) -> str:
        """As a result or as a record's component."""
        return generic("java.util.Optional", self.boxed) if self.is_nullable else self.text

    def or_none(self) -> JavaType:
        return JavaType(self.boxed, self.plan, True)


def generic(qualified: str, *arguments: str) -> str:
    return f"{use(qualified)}<{', '.join(arguments)}>"


@dataclass
class JavaFile:
    module: Module
    package: str
    name: str
    methods: list[str] = field(default_factory=list)
    types: dict[str, str] = field(default_factory=dict)
    _owners: dict[str, object] = field(default_factory=dict)

    def declare(self, wanted: str, owner: object) -> tuple[str, str]:
        """A free name for a nested type, the same for the same owner, and a reference to it."""
        name = wanted
        while name == self.name or self._owners.setdefault(name, owner) != owner:
            name += "_"
        return name, use(f"{self.package}.{self.name}.{name}")

    def text(self) -> str:
        members = textwrap.indent("\n".join([*self.methods, *self.types.values()]), "  ")
        about = ast.get_docstring(self.module.tree) or f"The Python module {self.module.name}."
        return f"{javadoc(about)}public interface {self.name} {{\n{members}}}\n"


class JavaFiles:
    def __init__(self, package: str) -> None:
        self._package = package
        self.all: dict[str, JavaFile] = {}

    def of(self, module: Module) -> JavaFile:
        if module.name not in self.all:
            *parents, last = module.name.split(".")
            package = ".".join([self._package, *map(identifier, parents)])
            name = type_name(last)
            # Java lets no nested type have the name of the one around it.
            if isinstance(module.scope.names.get(name), Definition):
                name += "Module"
            for other in self.all.values():
                if (other.package, other.name.lower()) == (package, name.lower()):
                    raise module.scope.refusal(
                        ast.Pass(lineno=1), f"This and {other.module.path} are both {name} in Java."
                    )
            self.all[module.name] = JavaFile(module, package, name)
        return self.all[module.name]
