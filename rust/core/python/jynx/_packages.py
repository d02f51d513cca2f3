"""Java's packages as modules.

They keep no class: namespaces share modules, and each has its own class loader.
"""

import sys
from importlib.machinery import ModuleSpec
from types import ModuleType

from jynx import _java_classes, _native, _streams

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any, NoReturn


class _Unlisted:
    """A package's `__all__`. Without it, `import *` would bind nothing and say nothing."""

    def __iter__(self) -> "NoReturn":
        raise ImportError("A Java package cannot list its classes. Import each by name.")


class JavaPackage(ModuleType):
    """A package, or a class whose static members and nested classes are being imported."""

    __all__ = _Unlisted()

    def __getattr__(self, name: str) -> "Any":
        if not name.startswith("__"):
            inner = f"{self.__name__}.{name}"
            found = _java_classes.find(inner)
            if found is not None:
                return found
            owner = _java_classes.find(self.__name__)
            if owner is not None:
                return getattr(owner, name)
            host, namespace = _streams._destination()
            if _native.upcall(host, _native.HAS_PACKAGE, namespace, inner):
                __import__(inner)
                return sys.modules[inner]
        raise AttributeError(f"The Java package {self.__name__} has no class {name}.")

    def __dir__(self) -> list[str]:
        from jynx import _stubs

        return [*vars(self), *_stubs.names_in(self.__name__)]

    def __setattr__(self, name: str, value: object) -> None:
        # `from java.util.Map import Entry` must not hide the class behind a module.
        if not (isinstance(value, JavaPackage) and _java_classes.find(value.__name__)):
            super().__setattr__(name, value)


class _Loader:
    def create_module(self, spec: ModuleSpec) -> ModuleType:
        return JavaPackage(spec.name)

    def exec_module(self, module: ModuleType) -> None:
        """A Java package has no code."""


def find_spec(asker: "Any", name: str, path: "Sequence[str] | None") -> ModuleSpec | None:
    """None if a finder that comes after `asker` has a Python module of that name."""
    for finder in sys.meta_path[sys.meta_path.index(asker) + 1 :]:
        if hasattr(finder, "find_spec") and finder.find_spec(name, path) is not None:
            return None
    # A directory of class files on `sys.path` looks like a namespace package.
    parent = sys.modules.get(name.rpartition(".")[0])
    if type(parent) is ModuleType and getattr(parent.__spec__, "origin", "") is None:
        parent.__class__ = JavaPackage
    return ModuleSpec(name, _Loader(), origin="Java", is_package=True)  # type: ignore[arg-type]
