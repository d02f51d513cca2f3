"""Finds a Java package for a name that is no Python module."""

import sys

from jynx import _native

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from importlib.machinery import ModuleSpec

NO_JVM = "There is no JVM yet. Call jynx.start() before you import or name a Java class."


class JavaFinder:
    def find_spec(
        self, name: str, path: "Sequence[str] | None" = None, target: object = None
    ) -> "ModuleSpec | None":
        if not _native.is_started():
            if name.partition(".")[0] in ("java", "javax"):
                raise ModuleNotFoundError(NO_JVM, name=name)
            return None
        from jynx import _streams

        host, namespace = _streams._destination()
        try:
            if not _native.upcall(host, _native.HAS_PACKAGE, namespace, name):
                return None
        except ReferenceError:
            return None  # A forked child has no JVM to ask, and nor has a process that is ending.
        from jynx import _packages

        return _packages.find_spec(self, name, path)


def install() -> None:
    sys.meta_path.append(JavaFinder())


def open_io() -> None:
    """Python only looks for `io.netty` if `io` is a package."""
    sys.modules["io"].__path__ = []
