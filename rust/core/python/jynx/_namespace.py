"""A `Python` object's module, and the code that runs in it."""

import sys
from types import CodeType, FunctionType, ModuleType

from jynx._native import expect_namespaces

PREFIX = "__jynx_"
# The global that has the entries which a namespace has put in `linecache`.
_SOURCES = "__jynx_sources__"

_original_main = sys.modules["__main__"]
# Whether Java has run code here, as opposed to the command line, which works as `python` does.
has_run_code = False


def registered_name(host: int, number: int) -> str:
    return f"{PREFIX}{host}_{number}__"


def create(host: int, number: int, *path: str) -> ModuleType:
    expect_namespaces(host)
    namespace = ModuleType(registered_name(host, number))
    vars(namespace).update(__jynx__=(host, number), __builtins__=sys.modules["builtins"])
    if path:
        from jynx import _folders

        _folders.claim(namespace, path)
    sys.modules[namespace.__name__] = namespace
    return namespace


def share(owner: tuple[int, int], scope: ModuleType) -> None:
    """Makes a module's globals readable under a namespace's name, without keeping them alive."""
    from weakref import ref

    global has_run_code
    has_run_code = True
    module = ref(scope)
    vars(sys.modules[registered_name(*owner)])["__getattr__"] = lambda name: getattr(module(), name)


def close(namespace: ModuleType, host: int, number: int) -> None:
    """The globals are left to the collector, because functions that Java holds still use them."""
    sys.modules.pop(registered_name(host, number), None)
    for name, entry in vars(namespace).get(_SOURCES, {}).items():
        if sys.modules["linecache"].cache.get(name) is entry:
            sys.modules["linecache"].cache.pop(name, None)
    if "__jynx_path__" in vars(namespace):
        sys.modules["jynx._folders"].release((host, number))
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


def _notice_new_files(namespace: ModuleType) -> bool:
    """Returns whether the namespace has folders of its own."""
    path = vars(namespace).get("__jynx_path__")
    if path:
        sys.modules["jynx._folders"].notice_new_files(path)
    return bool(path)


def _import(name: str) -> None:
    __import__(name)


def load(namespace: ModuleType, name: str) -> ModuleType:
    if _notice_new_files(namespace):
        # Whose import it is shows in the globals of the code that makes it.
        FunctionType(_import.__code__, vars(namespace))(name)
    else:
        _import(name)
    return sys.modules[name]


def _compile(source: str, mode: str, name: str) -> CodeType:
    source = source.removeprefix("\ufeff")
    if mode == "eval":
        source = source.lstrip(" \t")
    if "\0" in source or not source.isascii():
        from jynx._source import compile_any_text

        return compile_any_text(source, name, mode)
    return compile(source, name, mode, dont_inherit=True)


def run(namespace: ModuleType, source: str, mode: str, name: str = "<string>") -> object:
    global has_run_code
    has_run_code = True
    if "import" in source:
        _notice_new_files(namespace)
    return eval(_compile(source, mode, name), vars(namespace))


def run_named(namespace: ModuleType, source: str, name: str) -> None:
    import io
    import linecache

    # Unlike `splitlines`, this breaks lines only where the compiler does.
    lines = io.StringIO(source.removeprefix("\ufeff").removesuffix("\n") + "\n", None).readlines()
    # With no time of change, the entry is never checked against a file.
    entry = linecache.cache[name] = (len(source), None, lines, name)
    vars(namespace).setdefault(_SOURCES, {})[name] = entry
    run(namespace, source, "exec", name)


def run_script(namespace: ModuleType, path: str) -> None:
    import os

    from jynx import _folders

    global has_run_code
    has_run_code = True
    with open(path, "rb") as script:
        code = compile(script.read(), path, "exec", dont_inherit=True)
    real = os.path.realpath(path)
    _folders.claim(namespace, [os.path.dirname(real)], script=real)
    sys.argv[:1] = [path]
    vars(namespace).update(__name__="__main__", __file__=path)
    sys.modules["__main__"] = namespace
    exec(code, vars(namespace))
