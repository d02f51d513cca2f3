"""Gives a namespace the current modules of its own folders, or an error that names the clash.

All namespaces share `sys.modules`, and an import that finds its module there asks no finder. So a
module is only there while every open namespace that has a file of its name means that very file:

- `claim` drops the modules that a namespace would wrongly get, or refuses the namespace.
- `_Finder` refuses a name for which open namespaces have different files.
- `_import_guard` covers what neither sees: code that outlives its namespace, and late files.
"""

import _thread
import os
import sys
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from types import ModuleType

from jynx._folder_files import CurrentSourceLoader, Folder, Origin, forget_listing

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

# A namespace's folders, in the order in which they are searched.
Search = tuple[Folder, ...]

# The global that says which folders a namespace's code, or a dropped module's, imports from.
PATH = "__jynx_path__"
# Python imports these for itself as it starts.
_START_UP_HOOKS = ("sitecustomize", "usercustomize")

folders: dict[str, Folder] = {}
# By module name. An entry counts only while `sys.modules` has the name.
origins: dict[str, Origin] = {}
# The top-level names that several folders have, or had.
contested: set[str] = set()

_first_with_name: dict[str, Folder] = {}
_open: dict[tuple[int, int], Search] = {}
_claiming = _thread.RLock()


def claim(namespace: ModuleType, paths: "Iterable[str]", script: str | None = None) -> None:
    """Puts folders in front of those that the namespace has, and at the front of `sys.path`."""
    names = vars(namespace)
    added = list(dict.fromkeys(map(os.path.realpath, paths)))
    path = tuple(dict.fromkeys([*added, *names.get(PATH, ())]))
    with _claiming:
        search = tuple(folders.get(p) or folders.setdefault(p, Folder(p)) for p in path)
        _refresh(search)
        others = [theirs for owner, theirs in _open.copy().items() if owner != names["__jynx__"]]
        held = {folder for theirs in others for folder in theirs}
        if outdated := _outdated(search, held, script):
            from jynx import _unloading

            _unloading.drop(outdated, held)
        for folder in search:
            folder.search = search
        _open[names["__jynx__"]], names[PATH] = search, path
        sys.path[:] = [*added, *(entry for entry in sys.path if entry not in added)]


def release(owner: tuple[int, int]) -> None:
    """The folders stay on `sys.path`, and their modules stay until a claim finds them outdated."""
    _open.pop(owner, None)


def notice_new_files(path: "Sequence[str]") -> None:
    """A file that was added since the claim may have the name of another folder's module."""
    if len(folders) > len(path):
        _refresh(folders[each] for each in path)


def _refresh(search: "Iterable[Folder]") -> None:
    for folder in search:
        if folder.refresh():
            taken = [n for n in folder.names if _first_with_name.setdefault(n, folder) != folder]
            if taken:
                contested.update(taken)
                __import__("jynx._import_guard")


def locate(search: "Iterable[Folder]", module: str) -> tuple[Folder, str] | None:
    for folder in search:
        if file := folder.file_of(module):
            return folder, file
    return None


def _outdated(search: Search, held: set[Folder], script: str | None) -> dict[str, str]:
    """The imported modules that are wrong for a namespace with these folders, and why."""
    provided = frozenset[str]().union(*(folder.names for folder in search))
    outdated = {}
    for name, module in sys.modules.copy().items():
        origin = origins.get(name)
        if name.partition(".")[0] not in provided and not (origin and origin.folder in search):
            continue
        _, wanted = locate(search, name) or (None, None)
        origin = origin or _adopt(search, name, module)
        if origin is not None and origin.folder in search and wanted is None:
            outdated[name] = f"{origin.file} has been deleted since it was imported"
        elif origin is not None and origin.is_at(wanted):
            if origin.has_changed():
                outdated[name] = f"{origin.file} has changed since it was imported"
            elif stale := _class_of_another_loader(module, origin.folder in held):
                outdated[name] = f"{origin.file} has imported another class loader's {stale}"
        elif wanted not in (None, script) and (origin or _could_be_replaced(name, module)):
            place = origin.file if origin else _file_of(module) or "elsewhere"
            outdated[name] = f"{name!r} is {wanted} here, but it has been imported from {place}"
    return outdated


def _file_of(module: object) -> str | None:
    spec: ModuleSpec | None = getattr(module, "__spec__", None)
    return spec.origin if spec is not None and spec.has_location else None


def _adopt(search: Search, name: str, module: object) -> Origin | None:
    """For a module that was imported before its folder was claimed, as through `PYTHONPATH`."""
    if imported := _file_of(module):
        for folder in search:
            file = folder.file_of(name)
            if file and os.path.realpath(file) == os.path.realpath(imported):
                return origins.setdefault(name, Origin(folder, file))
    return None


def _could_be_replaced(name: str, module: object) -> bool:
    """Whether `python` would have taken a folder's file in place of a module from elsewhere."""
    spec: ModuleSpec | None = getattr(module, "__spec__", None)
    if spec is None or spec.name != name or spec.origin in ("built-in", "frozen"):
        return False
    is_own = name.partition(".")[0] == "jynx" or name in _START_UP_HOOKS
    return not is_own and not _file_of(sys.modules.get(spec.name.rpartition(".")[0]))


def _class_of_another_loader(module: object, is_shared: bool) -> str | None:
    if "jynx._java_classes" not in sys.modules:
        return None
    from jynx._java_classes import JavaClass, find, is_java

    for value in list(getattr(module, "__dict__", {}).values()):
        if type(value) is JavaClass and is_java(value):
            name: str = value.__java_name__
            # The JDK's are the same for all, and work while the application that made them runs.
            if not (is_shared and name.startswith("java.")) and find(name) not in (None, value):
                return name
    return None


def _folder_of(spec: ModuleSpec) -> Folder | None:
    directory = spec.origin or ""
    for _ in range(spec.name.count(".") + 1 + (spec.submodule_search_locations is not None)):
        directory = os.path.dirname(directory)
    return folders.get(directory)


class _Finder:
    """Comes just before Python's own search of `sys.path`, and leaves it all but these folders."""

    def find_spec(
        self, name: str, path: "Sequence[str] | None" = None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        searches = set(_open.copy().values())
        if path is None:
            _refresh({folder for search in searches for folder in search})
        if name.partition(".")[0] not in _first_with_name:
            return None
        files = dict(filter(None, (locate(search, name) for search in searches)))
        if len(files) > 1:
            raise _ambiguous(name, files.values())
        directories = [os.path.join(folder.path, *name.split(".")[:-1]) for folder in files]
        for directory in directories:
            forget_listing(directory)
        spec = PathFinder.find_spec(name, path, target)
        folder = spec and _folder_of(spec)
        if spec and folder and files and folder not in files:
            # The folder of a namespace that has closed comes first.
            if path is not None and directories[0] not in path:
                raise _ambiguous(name, [*files.values(), str(spec.origin)])
            spec = PathFinder.find_spec(name, directories, target)
            folder = spec and _folder_of(spec)
        if not (spec and folder and spec.origin):
            origins.pop(name, None)
            return None
        if type(spec.loader) is SourceFileLoader:
            spec.loader = CurrentSourceLoader(name, spec.origin)
        # `importlib.reload` leaves an extension module as it is.
        if not (target and name in origins and origins[name].is_extension):
            origins[name] = Origin(folder, spec.origin)
        return spec


def _ambiguous(name: str, files: "Iterable[str]") -> ImportError:
    return ImportError(
        f"{name!r} could be {' or '.join(sorted(files))}, and namespaces share one module of each"
        " name. Give the modules different names, or open one namespace at a time.",
        name=name,
    )


sys.meta_path.insert(sys.meta_path.index(PathFinder), _Finder())
