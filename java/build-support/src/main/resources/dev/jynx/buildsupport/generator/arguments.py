"""Makes the objects that a function declares, from Py.copy's dicts, lists and names.

This runs in the application: a generated class holds its text.
"""

import dataclasses
import importlib
import json
from collections.abc import Callable
from typing import Any

_MAKERS: dict[str, Callable[[Any], object]] = {
    "list": list,
    "set": set,
    "frozenset": frozenset,
    "tuple": tuple,
    "iter": lambda items: iter(list(items)),
}


class Calls:
    def __init__(self, module: dict[str, Any], plans: str) -> None:
        self._module = module
        self._calls, self._records = json.loads(plans)
        self._classes: dict[str, tuple[object, list[str]]] = {}

    def __call__(self, index: int, *values: Any) -> object:
        function, parameters = self._calls[index]
        positional: list[object] = []
        keywords: dict[str, object] = {}
        for (name, passing, plan), copy in zip(parameters, values, strict=True):
            value = self._made(plan, copy)
            if passing in ("", "*"):
                positional += value if passing else [value]
            else:
                keywords = dict(**keywords, **(value if passing == "**" else {name: value}))
        return self._module[function](*positional, **keywords)

    def _class(self, key: str) -> Any:
        """Looked up each time, since its module may have been reloaded."""
        if key not in self._classes:
            module, _, name = key.partition(":")
            self._classes[key] = importlib.import_module(module), name.split(".")
        found, names = self._classes[key]
        for name in names:
            found = getattr(found, name)
        return found

    def _made(self, plan: list[Any] | None, value: Any) -> Any:
        if plan is None or value is None or plan[0] == "copy":
            return value
        kind, first = plan[:2]
        if kind in _MAKERS:
            return _MAKERS[kind](self._made(first, item) for item in value)
        if kind == "dict":
            return {self._made(first, k): self._made(plan[2], v) for k, v in value.items()}
        if kind == "items":
            return tuple(map(self._made, plan[1:], value.values()))
        if kind == "array":
            return importlib.import_module("numpy").array(value, first)
        return self._class(first)[value] if kind == "enum" else self._record(kind, first, value)

    def _record(self, kind: str, key: str, copy: dict[str, Any]) -> object:
        plans, may_be_absent = self._records[key]
        values = {
            name: self._made(plans.get(name), value)
            for name, value in copy.items()
            if value is not None or name not in may_be_absent
        }
        if kind == "typed_dict":
            return values
        cls = self._class(key)
        if kind == "model":
            fields = cls.model_fields
            return cls(**{fields[name].alias or name: value for name, value in values.items()})
        declared = dataclasses.fields(cls) if hasattr(cls, "__dataclass_fields__") else ()
        later = {each.name: values.pop(each.name) for each in declared if not each.init}
        made = cls(**values)
        for name, value in later.items():
            object.__setattr__(made, name, value)
        return made
