"""Finds the modules that Jython may import."""

import sys
from importlib import import_module
from importlib.util import find_spec

# Python 2 code probes for the standard library's names to learn which Python runs it.
_NOT_OFFERED = {*sys.stdlib_module_names, "__main__", "sitecustomize", "test", "usercustomize"}


def load(name: str) -> object:
    """None if there is no such module. A module that lacks another raises."""
    try:
        return import_module(name)
    except ModuleNotFoundError as missing:
        if missing.name == name:
            return None
        raise


def load_installed(name: str) -> object:
    if name in _NOT_OFFERED or not name.isidentifier():
        return None
    loaded = sys.modules.get(name)
    spec = getattr(loaded, "__spec__", None) if loaded is not None else find_spec(name)
    # Jython has had its turn at Java's packages.
    return None if spec is None or spec.origin == "Java" else load(name)


def load_inside(package: object, name: str) -> object:
    return load(f"{getattr(package, '__name__', '')}.{name}")
