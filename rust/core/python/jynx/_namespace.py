"""A `Python` object's module, and the code that runs in it."""

import sys
from types import CodeType, ModuleType

_original_main = sys.modules["__main__"]


def registered_name(host: int, number: int) -> str:
    return f"__jynx_{host}_{number}__"


def create(host: int, number: int, *path: str) -> ModuleType:
    namespace = ModuleType(registered_name(host, number))
    vars(namespace).update(__jynx__=(host, number), __builtins__=sys.modules["builtins"])
    sys.path[:0] = [entry for entry in path if entry not in sys.path]
    sys.modules[namespace.__name__] = namespace
    return namespace


def close(namespace: ModuleType, host: int, number: int) -> None:
    """The globals are left to the collector, because functions that Java holds still use them."""
    sys.modules.pop(registered_name(host, number), None)
    if sys.modules.get("__main__") is namespace:
        sys.modules["__main__"] = _original_main


def drop_cached_classes() -> None:
    """Types that are in use stay. The rest would keep their copy of Jynx from being unloaded."""
    getattr(sys.modules.get("jynx._java_classes"), "_permanent", []).clear()


def get(namespace: ModuleType, name: str) -> object:
    for scope in (namespace, sys.modules["builtins"]):
        if name in vars(scope):
            return vars(scope)[name]
    raise NameError(f"name {name!r} is not defined", name=name)


def bind(namespace: ModuleType, name: str, value: object) -> None:
    vars(namespace)[name] = value


def load(name: str) -> ModuleType:
    __import__(name)
    return sys.modules[name]


def _compile(source: str, mode: str) -> CodeType:
    source = source.removeprefix("\ufeff")
    if mode == "eval":
        source = source.lstrip(" \t")
    if "\0" in source or not source.isascii():
        from jynx._source import compile_any_text

        return compile_any_text(source, "<string>", mode)
    return compile(source, "<string>", mode, dont_inherit=True)


def run(namespace: ModuleType, source: str, mode: str) -> object:
    return eval(_compile(source, mode), vars(namespace))


def run_script(namespace: ModuleType, path: str) -> None:
    import os

    with open(path, "rb") as script:
        code = compile(script.read(), path, "exec", dont_inherit=True)
    directory = os.path.dirname(os.path.realpath(path))
    if directory not in sys.path:
        sys.path.insert(0, directory)
    sys.argv[:1] = [path]
    vars(namespace).update(__name__="__main__", __file__=path)
    sys.modules["__main__"] = namespace
    exec(code, vars(namespace))
