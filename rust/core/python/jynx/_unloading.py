"""Drops outdated modules from `sys.modules`, so that the next import reads their files."""

import contextlib
import re
import sys

from jynx._folder_files import Folder, Origin
from jynx._folders import PATH, origins

# A top-level module or package of one folder, which is dropped or kept as a whole.
_Unit = tuple[Folder, str]

_IMPORT = re.compile(r"^[ \t]*(?:from[ \t]+(\w+)|import[ \t]+([\w., \t]+))", re.MULTILINE)


def drop(outdated: dict[str, str], held: set[Folder]) -> None:
    """Takes what is wrong with each module, and the folders of the other open namespaces.

    Any module of the folders that were used with theirs may hold their values, so it goes too.
    If an outdated one has to stay, this raises and drops nothing.
    """
    modules = sys.modules.copy()
    outdated = {
        inner: problem
        for name, problem in outdated.items()
        for inner in modules
        if inner == name or inner.startswith(name + ".")
    }
    loaded = {name: origin for name, origin in origins.copy().items() if name in modules}
    affected = {f for name in outdated if name in loaded for f in loaded[name].folder.search}
    loaded = {name: origin for name, origin in loaded.items() if origin.folder in affected}
    kept = _kept(loaded, held)
    for name, problem in sorted(outdated.items()):
        if name in loaded:
            obstacle = kept.get(_unit(name, loaded[name]))
        elif getattr(modules[name], "__file__", None):
            obstacle = "a library is not unloaded. Rename the file"
        else:
            continue
        if obstacle:
            raise ImportError(f"{problem}. It cannot be replaced, since {obstacle}.", name=name)
    going = {name for name, origin in loaded.items() if _unit(name, origin) not in kept}
    for name in going | outdated.keys():
        _remove(name, going)
    _retire_joblibs_workers()


def _unit(name: str, origin: Origin) -> _Unit:
    return origin.folder, name.partition(".")[0]


def _kept(loaded: dict[str, Origin], held: set[Folder]) -> dict[_Unit, str]:
    """What has to stay, and why."""
    kept: dict[_Unit, str] = {}
    files: dict[_Unit, list[str]] = {}
    for name, origin in loaded.items():
        unit = _unit(name, origin)
        files.setdefault(unit, []).append(origin.file)
        if origin.is_extension:
            kept[unit] = f"{origin.file} is an extension module, which takes a new JVM to reload"
        elif origin.folder in held:
            kept.setdefault(unit, f"an open namespace uses {origin.folder.path}. Close that first")
    waiting = list(kept)
    while waiting and len(kept) < len(files):
        importer = waiting.pop()
        imported = {name for file in files[importer] for name in _imported_by(file)}
        for unit in files.keys() - kept.keys():
            if unit[1] in imported:
                kept[unit] = f"{importer[1]!r} imports it, and {kept[importer]}"
                waiting.append(unit)
    return kept


def _imported_by(file: str) -> list[str]:
    if not file.endswith(".py"):
        return []
    try:
        with open(file, encoding="utf-8", errors="replace") as source:
            found = _IMPORT.findall(source.read())
    except OSError:
        return []
    names = (name.strip() for single, several in found for name in (single or several).split(","))
    return [re.split(r"[.\s]", name)[0] for name in names]


def _remove(name: str, going: set[str]) -> None:
    module, origin = sys.modules.pop(name, None), origins.pop(name, None)
    if origin is not None:
        # Java may still hold its functions, whose imports must not get the next folder's modules.
        with contextlib.suppress(TypeError):
            vars(module)[PATH] = tuple(folder.path for folder in origin.folder.search)
    # A package with no `__init__` belongs to no folder, and stays.
    parent, _, attribute = name.rpartition(".")
    if parent not in going:
        getattr(sys.modules.get(parent), "__dict__", {}).pop(attribute, None)


def _retire_joblibs_workers() -> None:
    """They have the old modules. joblib starts new ones when its settings seem to have changed."""
    if executor := sys.modules.get("joblib.executor"):
        vars(executor)["_executor_args"] = {}
