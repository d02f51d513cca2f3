"""What a folder of modules holds on disk, whatever Python has cached about it."""

import os
import sys
import time
from importlib.machinery import (
    BYTECODE_SUFFIXES,
    EXTENSION_SUFFIXES,
    SOURCE_SUFFIXES,
    SourceFileLoader,
)

from jynx._native import change_time_ns

# In the order that Python tries them.
_SUFFIXES = (*EXTENSION_SUFFIXES, *SOURCE_SUFFIXES, *BYTECODE_SUFFIXES)
# The coarsest step of a file system's clock.
_TICK_SECONDS = 2


def _stamp(path: str) -> tuple[int, ...] | None:
    """Differs after any change. None for a file so recent that the next change might not show."""
    try:
        status, changed = os.stat(path), change_time_ns(path)
    except OSError:
        return None
    if time.time() - max(status.st_mtime, changed / 1e9) <= _TICK_SECONDS:
        return None
    return status.st_ino, status.st_size, status.st_mtime_ns, changed


class Folder:
    """A directory, a zip file, or a directory in a zip file."""

    def __init__(self, path: str) -> None:
        self.path = path
        # What it may have a top-level module or package for.
        self.names: frozenset[str] = frozenset()
        # The folders of the last namespace that named it.
        self.search: tuple[Folder, ...] = (self,)
        self._stamp: tuple[int, ...] | None = None
        self._on_disk = path
        # A zip file's checksums, by the path that Python gives each member.
        self._members: dict[str, int] | None = None
        while not os.path.exists(self._on_disk):
            self._on_disk = os.path.dirname(self._on_disk)
        if os.path.isfile(self._on_disk):
            self._members = {}
        else:
            self._on_disk = path

    def refresh(self) -> bool:
        """Lists it again, and returns True, unless it is sure to be as it was."""
        stamp = _stamp(self._on_disk)
        if stamp is not None and stamp == self._stamp:
            return False
        try:
            entries = os.listdir(self.path) if self._members is None else self._read_archive()
        except OSError:
            entries = []
        modules = (entry for entry in entries if "." not in entry or entry.endswith(_SUFFIXES))
        names = (entry.partition(".")[0] for entry in modules)
        self.names = frozenset(name for name in names if not name.startswith("__"))
        self._stamp = stamp
        forget_listing(self.path)
        return True

    def _read_archive(self) -> list[str]:
        import zipfile

        try:
            with zipfile.ZipFile(self._on_disk) as archive:
                members = {
                    os.path.join(self._on_disk, *member.filename.split("/")): member.CRC
                    for member in archive.infolist()
                }
        except zipfile.BadZipFile as error:
            raise OSError(error) from error
        if members != self._members:
            self._members = members
            self._forget_archive()
        prefix = self.path + os.sep
        inside = (member.removeprefix(prefix) for member in members if member.startswith(prefix))
        return [member.partition(os.sep)[0] for member in inside]

    def _forget_archive(self) -> None:
        import zipimport

        zipimport.zipimporter(self._on_disk).invalidate_caches()
        for entry in list(sys.path_importer_cache):
            if entry.startswith(self._on_disk):
                forget_listing(entry)

    def file_of(self, module: str) -> str | None:
        """The file of a module, or of a package that has an `__init__`."""
        parts = module.split(".")
        if parts[0] not in self.names:
            return None
        base = os.path.join(self.path, *parts)
        exists = os.path.isfile if self._members is None else self._members.__contains__
        for stem in (os.path.join(base, "__init__"), base):
            for suffix in _SUFFIXES:
                if exists(stem + suffix):
                    return stem + suffix
        return None

    def digest(self, file: str) -> int | None:
        if self._members is not None:
            return self._members.get(file)
        try:
            with open(file, "rb") as content:
                return hash(content.read())
        except OSError:
            return None


def forget_listing(directory: str) -> None:
    """Python's finders miss a file that was added in the tick in which they listed its place."""
    finder = sys.path_importer_cache.get(directory)
    if finder is None:
        sys.path_importer_cache.pop(directory, None)
    elif hasattr(finder, "invalidate_caches"):
        finder.invalidate_caches()


class Origin:
    """A module's file, as it was when the module was imported."""

    def __init__(self, folder: Folder, file: str) -> None:
        self.folder = folder
        self.file = file
        self.is_extension = file.endswith(tuple(EXTENSION_SUFFIXES))
        self._stamp = _stamp(file)
        self._digest = folder.digest(file)

    def is_at(self, file: str | None) -> bool:
        """A source and its bytecode are one module."""
        return file is not None and os.path.splitext(file)[0] == os.path.splitext(self.file)[0]

    def has_changed(self) -> bool:
        stamp = _stamp(self.file)
        if stamp is None or stamp != self._stamp:
            if self.folder.digest(self.file) != self._digest:
                return True
            self._stamp = stamp
        return False


class CurrentSourceLoader(SourceFileLoader):
    """Python trusts a `.pyc` for any source of the same size and second. This does not."""

    def get_data(self, path: str) -> bytes:
        if os.fspath(path).endswith(".pyc"):
            changed = max(os.stat(self.path).st_mtime_ns, change_time_ns(self.path))
            if os.stat(path).st_mtime_ns <= changed:
                raise OSError(f"{path} is no newer than its source")
        return super().get_data(path)
