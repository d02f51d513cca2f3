"""Reads a project's modules, and finds what a name in them stands for. Nothing is run."""

from __future__ import annotations

import ast
import builtins
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

Function = ast.FunctionDef | ast.AsyncFunctionDef


class Refusal(Exception):
    """What has no form in Java. The message is for the user."""


@dataclass(frozen=True)
class Definition:
    """A class, a function or an assignment of the project."""

    scope: Scope
    name: str
    node: ast.stmt

    @property
    def qualified_name(self) -> str:
        return self.scope.prefix + self.name

    def inside(self) -> Scope:
        """The names that its own annotations see."""
        body = self.node.body if isinstance(self.node, ast.ClassDef) else []
        scope = Scope(self.scope.module, body, self.scope, self.qualified_name + ".")
        scope.type_parameters = {each.name for each in getattr(self.node, "type_params", [])}
        return scope


# A str is the dotted name of a module, or of something outside the project.
Meaning = Definition | str


def statements(body: list[ast.stmt]) -> Iterator[ast.stmt]:
    """Also those under `if` and `try`, but not a script's own."""
    for node in body:
        if isinstance(node, ast.If):
            if ast.unparse(node.test) != "__name__ == '__main__'":
                yield from statements(node.orelse + node.body)
        elif isinstance(node, ast.Try):
            yield from statements(node.body + node.orelse)
        else:
            yield node


class Scope:
    """The names of a module, a class or a function's signature."""

    def __init__(
        self, module: Module, body: list[ast.stmt], outer: Scope | None, prefix: str
    ) -> None:
        self.module = module
        self.outer = outer
        self.prefix = prefix
        self.type_parameters: set[str] = set()
        self.names: dict[str, Meaning] = {}
        self.starred: list[str] = []
        for node in statements(body):
            if isinstance(node, ast.Import | ast.ImportFrom):
                self._import(node)
            elif name := self._defined_by(node):
                self.names[name] = Definition(self, name, node)

    def _defined_by(self, node: ast.stmt) -> str | None:
        if isinstance(node, ast.ClassDef | Function):
            # In a class, a method or a field may have the name of a type, as `date` does.
            return node.name if self.outer is None or isinstance(node, ast.ClassDef) else None
        target: ast.AST | None = None
        if isinstance(node, ast.Assign):
            target = node.targets[0]
        elif isinstance(node, ast.AnnAssign) and node.value:
            target = node.target
        elif type(node).__name__ == "TypeAlias":
            target = vars(node)["name"]
        return target.id if isinstance(target, ast.Name) and self.outer is None else None

    def _import(self, node: ast.Import | ast.ImportFrom) -> None:
        for alias in node.names:
            if isinstance(node, ast.Import):
                top = alias.name.partition(".")[0]
                self.names[alias.asname or top] = alias.name if alias.asname else top
                continue
            package = self.module.package
            parents = package[: len(package) - node.level + 1] if node.level else []
            origin = ".".join(parents + ([node.module] if node.module else []))
            if alias.name == "*":
                self.starred.append(origin)
            else:
                self.names[alias.asname or alias.name] = f"{origin}.{alias.name}"

    def refusal(self, node: ast.expr | ast.stmt | ast.arg, reason: str) -> Refusal:
        return Refusal(f"{self.module.path}:{node.lineno}: {reason}")

    def meaning(self, node: ast.expr) -> Meaning:
        """Of a name, or of a dotted one."""
        found = None
        if isinstance(node, ast.Name):
            found = self.find(node.id)
        elif isinstance(node, ast.Attribute):
            found = self.module.project.member(self.meaning(node.value), node.attr)
        else:
            raise self.refusal(node, f"`{ast.unparse(node)}` is no type.")
        if found is None:
            raise self.refusal(node, f"`{ast.unparse(node)}` is neither defined nor imported.")
        return found

    def outside_name(self, node: ast.expr) -> str:
        """What a decorator, a base or a call names outside the project, else nothing."""
        while isinstance(node, ast.Call | ast.Subscript):
            node = node.func if isinstance(node, ast.Call) else node.value
        try:
            found = self.meaning(node)
        except Refusal:
            return ""
        return found if isinstance(found, str) else ""

    def find(self, name: str) -> Meaning | None:
        if name in self.type_parameters:
            return "typing.Any"
        found = self.own(name)
        if found is None and self.outer is not None:
            return self.outer.find(name)
        return found or (f"builtins.{name}" if hasattr(builtins, name) else None)

    def own(self, name: str) -> Meaning | None:
        project = self.module.project
        found = self.names.get(name)
        if isinstance(found, str):
            first, *rest = found.split(".")
            followed: Meaning | None = first
            for part in rest:
                followed = followed and project.member(followed, part)
            return followed
        for origin in self.starred:
            if found is None and (project.module(origin) or _exports(origin, name)):
                found = project.member(origin, name)
        return found


def _exports(library: str, name: str) -> bool:
    """Only the standard library is asked what `import *` gives."""
    is_standard = library.partition(".")[0] in sys.stdlib_module_names
    return is_standard and hasattr(__import__(library, fromlist=[name]), name)


class Module:
    def __init__(self, project: Project, name: str, path: Path) -> None:
        self.project = project
        self.name = name
        self.path = path
        self.package = name.split(".")[: None if path.stem == "__init__" else -1]
        try:
            # From bytes, so that Python itself minds a BOM and a declared encoding.
            self.tree = ast.parse(path.read_bytes() if path.exists() else b"", str(path))
        except (SyntaxError, ValueError) as error:
            line, reason = getattr(error, "lineno", None) or 1, getattr(error, "msg", error)
            raise Refusal(f"{path}:{line}: {reason}") from None
        self.scope = Scope(self, self.tree.body, None, "")

    def public(self) -> list[Definition]:
        """What `__all__` lists, else what it defines with no leading underscore."""
        listed = self.scope.names.get("__all__")
        if not isinstance(listed, Definition):
            found: list[Meaning | None] = [
                each for name, each in self.scope.names.items() if not name.startswith("_")
            ]
            return [each for each in found if isinstance(each, Definition)]
        try:
            names = list(ast.literal_eval(vars(listed.node)["value"]))
            for node in statements(self.tree.body):
                if isinstance(node, ast.AugAssign) and ast.unparse(node.target) == "__all__":
                    names += ast.literal_eval(node.value)
        except ValueError:
            raise self.scope.refusal(listed.node, "`__all__` must list plain strings.") from None
        return [
            Definition(each.scope, name, each.node) if isinstance(each.node, Function) else each
            for name in dict.fromkeys(names)
            if isinstance(each := self.scope.own(name), Definition)
        ]


class Project:
    def __init__(self, root: Path) -> None:
        self.root = root
        self._modules: dict[str, Module | None] = {}
        self._following: set[str] = set()

    def module(self, name: str) -> Module | None:
        if name not in self._modules:
            self._modules[name] = None
            if all(part.isidentifier() for part in name.split(".")):
                folder = self.root.joinpath(*name.split("."))
                files = [folder / "__init__.py", folder.with_suffix(".py")]
                path = next((each for each in files if each.is_file()), files[0])
                if path.is_file() or folder.is_dir():
                    self._modules[name] = Module(self, name, path)
        return self._modules[name]

    def member(self, owner: Meaning, name: str) -> Meaning | None:
        if isinstance(owner, Definition):
            return owner.inside().own(name)
        dotted = f"{owner}.{name}".replace("typing_extensions.", "typing.")
        module = self.module(owner)
        if module is None:
            return dotted
        found = None
        if dotted not in self._following:
            self._following.add(dotted)
            try:
                found = module.scope.own(name)
            finally:
                self._following.remove(dotted)
        return found or (dotted if self.module(dotted) else None)
