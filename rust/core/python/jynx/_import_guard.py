"""Checks imports of the names that several folders have, even of modules that are loaded.

It wraps every import, so it is only imported once there is such a name.
"""

import builtins
import importlib
import sys

from jynx._folders import PATH, contested, folders, locate, origins

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence
    from types import FrameType
    from typing import Any

    from jynx._folders import Search

_bootstrap = vars(importlib)["_bootstrap"]
_import_statement = builtins.__import__
# What `importlib.import_module` calls, under whatever name that has been imported.
_import_module = _bootstrap._gcd_import


def _checked_statement(
    name: str,
    globals: "Any" = None,
    locals: "Any" = None,
    fromlist: "Sequence[str] | None" = (),
    level: int = 0,
) -> "Any":
    module = _import_statement(name, globals, locals, fromlist, level)
    absolute = getattr(module, "__name__", "") if level else name
    if absolute.partition(".")[0] in contested:
        _check(absolute, fromlist or ())
    return module


def _checked_module(name: str, package: str | None = None, level: int = 0) -> "Any":
    module = _import_module(name, package, level)
    absolute = getattr(module, "__name__", "") if level else name
    if absolute.partition(".")[0] in contested:
        _check(absolute, ())
    return module


def _importers_folders() -> "Search":
    """Those of the innermost running code that has any."""
    frame: FrameType | None = sys._getframe()
    while frame is not None:
        if path := frame.f_globals.get(PATH):
            return tuple(folders[each] for each in path)
        if origin := origins.get(frame.f_globals.get("__name__", "")):
            return origin.folder.search
        frame = frame.f_back
    return ()


def _check(module: str, members: "Iterable[str]") -> None:
    search = _importers_folders()
    parts = module.split(".")
    enclosing = [".".join(parts[: end + 1]) for end in range(len(parts))]
    for name in (*enclosing, *(f"{module}.{member}" for member in members)):
        origin = origins.get(name)
        if origin is None or name not in sys.modules or search[:1] == (origin.folder,):
            continue
        own = locate(search, name)
        if own is not None and own[0] is not origin.folder:
            raise ImportError(
                f"{name!r} is {own[1]} for this code, but it has been imported from {origin.file},"
                " and namespaces share one module of each name.",
                name=name,
            )


vars(builtins)["__import__"] = _checked_statement
_bootstrap._gcd_import = _checked_module
