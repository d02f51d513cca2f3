"""Runs once at start-up, and makes the embedded package importable.

Every application waits for this module and those it imports, so they import nothing slow.
Annotations that would need an import are quoted.
"""

import marshal
import os
import sys
from types import ModuleType

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from importlib.machinery import ModuleSpec
    from types import CodeType
else:
    ModuleSpec = type(sys.__spec__)

_native = sys.modules["jynx._native"]
# What `_adapting` adapts: names, and the ends of names for modules that libraries have copies of.
_ADAPTED = ("json.encoder", "threading")
_ADAPTED_ENDS = (
    "multiprocessing.reduction",
    "multiprocessing.forkserver",
    "loky.backend.reduction",
    "cloudpickle.cloudpickle",
)


def _is_adapted(name: str) -> bool:
    return name in _ADAPTED or name.endswith(_ADAPTED_ENDS)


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
        exec(_code_of(module.__name__), vars(module))


def _code_of(name: str) -> "CodeType":
    """Compiling the modules takes a tenth of a short job, so it is done once for each Python."""
    folder = _native.BYTECODE_FOLDER
    file = f"{folder}/{name}.{sys.hexversion:x}{getattr(sys, 'abiflags', '')}.{sys.flags.optimize}"
    try:
        if folder:
            with open(file, "rb") as kept:
                code: CodeType = marshal.loads(kept.read())
            return code
    except (OSError, EOFError, ValueError):
        pass
    code = compile(_native.source(name), f"<{name}>", "exec")
    partial = f"{file}.{os.urandom(8).hex()}"
    try:
        if folder:
            os.makedirs(folder, 0o700, exist_ok=True)
            with open(partial, "xb") as written:
                written.write(marshal.dumps(code))
            os.replace(partial, file)
    except (OSError, ValueError):
        pass  # The cache may be read-only or full, which only costs time.
    return code


class AdaptingFinder:
    """Has some libraries adapted as they are imported."""

    def find_spec(
        self, name: str, path: "Sequence[str] | None" = None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if not _is_adapted(name):
            return None
        from jynx import _adapting

        return _adapting.find_spec(self, name, path)


# `sitecustomize` may have imported the wheel's package, which has a core of its own.
for _other in [name for name in sys.modules if name.partition(".")[0] == "jynx"]:
    if _other != "jynx._native":
        del sys.modules[_other]
sys.meta_path[:] = [it for it in sys.meta_path if type(it).__module__ != "jynx._java_finder"]
sys.meta_path[:0] = [EmbeddedImporter(), AdaptingFinder()]

from jynx import _guards, _java_finder, _streams  # noqa: E402

_streams.install()
_guards.install()
_java_finder.open_io()
# `sitecustomize` may have imported some.
for _early in [name for name in sys.modules if _is_adapted(name)]:
    from jynx import _adapting

    _adapting.adapt(sys.modules[_early])
