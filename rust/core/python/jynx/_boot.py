"""Runs once at start-up, and makes the embedded package importable.

Every application waits for this module and those it imports, so they import nothing slow.
Annotations that would need an import are quoted.
"""

import os
import sys
from types import ModuleType

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from importlib.machinery import ModuleSpec
else:
    ModuleSpec = type(sys.__spec__)

_native = sys.modules["jynx._native"]
_process = os.getpid()
# The ends of the names of the modules that `_pools` adapts. Libraries have copies of some.
_POOL_MODULES = (
    "multiprocessing.reduction",
    "multiprocessing.forkserver",
    "loky.backend.reduction",
    "cloudpickle.cloudpickle",
)


class EmbeddedImporter:
    """Finds and loads the modules whose sources the core holds."""

    def find_spec(
        self, name: str, path: "Sequence[str] | None" = None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if not (name.isascii() and _native.source(name)):
            return None
        return ModuleSpec(name, self, is_package=name == "jynx")  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        name = module.__name__
        exec(compile(_native.source(name), f"<{name}>", "exec"), vars(module))


class PoolFinder:
    """Has the libraries that start processes adapted as they are imported."""

    def find_spec(
        self, name: str, path: "Sequence[str] | None" = None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if not name.endswith(_POOL_MODULES):
            return None
        from jynx import _pools

        return _pools.find_spec(self, name, path)


class JavaFinder:
    """Finds a Java package for a name that is no Python module."""

    def find_spec(
        self, name: str, path: "Sequence[str] | None" = None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        # A forked child has no JVM to ask.
        if os.getpid() != _process:
            return None
        host, namespace = _streams._destination()
        if not _native.upcall(host, _native.HAS_PACKAGE, namespace, name):
            return None
        from jynx import _packages

        return _packages.find_spec(self, name, path)


sys.meta_path[:0] = [EmbeddedImporter(), PoolFinder()]

from jynx import _guards, _streams  # noqa: E402

_streams.install()
_guards.install()
sys.meta_path.append(JavaFinder())
# Python only looks for `io.netty` if `io` is a package.
sys.modules["io"].__path__ = []
# `sitecustomize` may have imported some.
for _early in [name for name in sys.modules if name.endswith(_POOL_MODULES)]:
    from jynx import _pools

    _pools.adapt(sys.modules[_early])
