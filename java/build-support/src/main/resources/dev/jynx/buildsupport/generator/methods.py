"""The Java methods of a function: one with every parameter, and one less for each default."""

from __future__ import annotations

import ast
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from classes import distinct
from hints import NONE, OBJECT, PY_OBJECT, Hint, Types, standard_name
from java_files import COPY, JavaFile, JavaType, generic
from java_text import javadoc, member_name, named, string, use
from sources import Definition, Function

_FUTURE = "java.util.concurrent.CompletableFuture"


@dataclass(frozen=True)
class _Parameter:
    name: str
    java_name: str
    type: JavaType
    # "" by position, "=" by keyword, "*" or "**" for the rest, and "..." for Java's varargs.
    passing: str
    is_optional: bool

    def declared(self, is_annotated: bool) -> str:
        marks = ""
        if is_annotated and self.passing == "=":
            marks += f"@{use('dev.jynx.PyKeyword')}({string(self.name)}) "
        if is_annotated and self.type.plan:
            marks += f"@{use('dev.jynx.PyCopy')} "
        return f"{marks}{self.type.text}{'...' * (self.passing == '...')} {self.java_name}"

    @property
    def is_direct(self) -> bool:
        """Whether Jynx's annotations say all that it needs."""
        return self.type.plan in (None, COPY) and not self.passing.startswith("*")


class Methods:
    """Those of one interface."""

    def __init__(self, types: Types, file: JavaFile) -> None:
        self._types = types
        self._file = file
        # For each call that rebuilds its arguments: the function, and how each is passed.
        self.calls: list[list[Any]] = []

    def add(self, found: Definition, node: Function) -> None:
        parameters = list(self._parameters(found, node))
        result = self._result(found, node)
        self._add(found, node, parameters, result)
        for dropped in reversed([each for each in parameters if each.is_optional]):
            parameters = [
                each for each in parameters if each is not dropped and each.passing != "..."
            ]
            self._add(found, node, parameters, result)

    def _parameters(self, found: Definition, node: Function) -> Iterator[_Parameter]:
        given = node.args
        positional = given.posonlyargs + given.args
        first_optional = len(positional) - len(given.defaults)
        listed = [(each, "", at >= first_optional) for at, each in enumerate(positional)]
        listed += [(given.vararg, "*", True)] if given.vararg else []
        keywords = zip(given.kwonlyargs, given.kw_defaults, strict=True)
        listed += [(each, "=", default is not None) for each, default in keywords]
        listed += [(given.kwarg, "**", True)] if given.kwarg else []
        names = distinct([each.arg for each, _, _ in listed], found.scope, node)
        are_direct = True
        for each, passing, is_optional in listed:
            java = OBJECT
            if each.annotation:
                hint = Hint(found.inside(), each.annotation, f"{found.name}_{each.arg}")
                java = self._types.of(hint)
            if self._is_unhashable(java.plan, set()):
                raise found.scope.refusal(
                    each,
                    f"Java cannot pass `{each.arg}`, which has records or tuples as the members of"
                    " a set or the keys of a dict. Take a list.",
                )
            are_direct = are_direct and java.plan in (None, COPY)
            if passing == "*" and each is listed[-1][0] and are_direct and "<" not in java.text:
                passing, is_optional = "...", False
            elif passing == "*":
                plan = java.plan and ["list", java.plan]
                java = JavaType(generic("java.util.List", java.boxed), plan)
            elif passing == "**":
                text = generic("java.util.Map", use("java.lang.String"), java.boxed)
                java = JavaType(text, java.plan and ["dict", None, java.plan])
            yield _Parameter(each.arg, names[each.arg], java, passing, is_optional)

    def _is_unhashable(self, plan: list[Any] | None, seen: set[str]) -> bool:
        if not plan or plan == ["unhashable"]:
            return bool(plan)
        parts = [part for part in plan[1:] if isinstance(part, list)]
        records = self._types.classes.records
        if isinstance(key := plan[-1], str) and key in records and key not in seen:
            seen.add(key)
            parts = list(records[key][0].values())
        return any(self._is_unhashable(part, seen) for part in parts)

    def _result(self, found: Definition, node: Function) -> JavaType:
        if any(
            found.scope.outside_name(each).endswith("contextmanager")
            for each in node.decorator_list
        ):
            return PY_OBJECT
        is_async, java = isinstance(node, ast.AsyncFunctionDef), OBJECT
        name, items = "", list[Hint]()
        if node.returns:
            hint = Hint(found.inside(), node.returns, f"{found.name}_result")
            _, meaning, items = hint.opened()
            name = standard_name(meaning)
        if _yields(node):
            name = "asynciterator" if is_async else "iterator"
            is_async = False
        if name in ("iterator", "iterable", "generator"):
            java = JavaType(generic("java.util.stream.Stream", self._item(items[:1])))
        elif name in ("asynciterator", "asynciterable", "asyncgenerator"):
            flow = use("java.util.concurrent.Flow")
            java = JavaType(f"{flow}.Publisher<{self._item(items[:1])}>")
        elif name in ("awaitable", "coroutine") and not is_async:
            java, is_async = self._types.of(items[-1]) if items else OBJECT, True
        elif node.returns:
            java = self._types.of(hint)
        java = JavaType(java.held)
        return JavaType(generic(_FUTURE, java.boxed)) if is_async else java

    def _item(self, items: list[Hint]) -> str:
        return JavaType(self._types.of(items[0]).held).boxed if items else OBJECT.text

    def _add(
        self, found: Definition, node: Function, parameters: list[_Parameter], result: JavaType
    ) -> None:
        name = member_name(found.name)
        name += "_" * (name in ("of", "moduleAttribute"))
        tags = [f"@param {p.java_name} may be null" for p in parameters if p.type.is_nullable]
        is_direct = all(each.is_direct for each in parameters)
        declared = ", ".join(each.declared(is_direct) for each in parameters)
        signature = f"{'void' if result == NONE else result.text} {name}({declared})"
        if is_direct:
            text = named(name, found.name).replace(") ", ")\n") + signature + ";\n"
        else:
            values = [
                f"{use('dev.jynx.Py')}.copy({each.java_name})" if each.type.plan else each.java_name
                for each in parameters
            ]
            wanted = OBJECT if result == NONE else result
            call = (
                f"{'' if result == NONE else 'return '}{self._file.name}Calls."
                f"{'start' if result.text.startswith(use(_FUTURE)) else 'call'}(this, "
                f"{len(self.calls)}, new {generic('dev.jynx.TypeRef', wanted.boxed)}() {{}}, "
                f"new {OBJECT.text}[] {{{', '.join(values)}}});"
            )
            text = f"default {signature} {{\n  {call}\n}}\n"
            self.calls.append([found.name, [[p.name, p.passing, p.type.plan] for p in parameters]])
        self._file.methods.append(javadoc(ast.get_docstring(node), tags) + text)


def _yields(node: ast.AST) -> bool:
    return any(
        isinstance(each, ast.Yield | ast.YieldFrom)
        or (not isinstance(each, Function | ast.Lambda) and _yields(each))
        for each in ast.iter_child_nodes(node)
    )
