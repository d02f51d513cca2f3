"""Checks, without loading it, what a system's loader would ask of one of Jynx's libraries.

Usage: check_library.py PLATFORM LIBRARY [LIBPYTHON]
"""

import hashlib
import re
import struct
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import lief

OLDEST_GLIBC = [2, 17]
OLDEST_MACOS = [11, 0, 0]
# Some arm64 kernels have pages this large.
LARGEST_PAGE = {"x86_64": 1 << 12, "aarch64": 1 << 16}
SYSTEM_LIBRARIES = re.compile(
    r"lib(c|m|dl|pthread|rt|util)\.so\.\d|ld-linux-.*"
    r"|/usr/lib/lib(System\.B|iconv\.2|charset\.1)\.dylib"
    r"|(api-ms-win-.*|bcryptprimitives|kernel32|ntdll|userenv|ws2_32)\.dll",
    re.I,
)
FLAT_LOOKUP = -2


def exports(binary: Any) -> set[str]:
    if isinstance(binary, lief.PE.Binary):
        return {entry.name for entry in binary.get_export().entries}
    return {symbol.name for symbol in binary.exported_symbols}


def check_linux(binary: Any, processor: str, of_python: set[str], _: bytes) -> Iterator[str]:
    if binary.header.machine_type.name.lower() != processor:
        yield f"it is for {binary.header.machine_type.name}"
    yield from foreign(binary.libraries)
    for symbol in (it for it in binary.dynamic_symbols if it.name and it.shndx == 0):
        if symbol.has_version and symbol.symbol_version.has_auxiliary_version:
            version = symbol.symbol_version.symbol_version_auxiliary.name
            if list(map(int, re.findall(r"\d+", version))) > OLDEST_GLIBC:
                yield f"{symbol.name} needs {version}"
        elif symbol.binding.name != "WEAK":
            of_python.add(symbol.name)
    if not binary.has_nx:
        yield "it would make the JVM's stacks executable"
    loaded = [segment for segment in binary.segments if segment.type.name == "LOAD"]
    if min(segment.alignment for segment in loaded) < LARGEST_PAGE[processor]:
        yield "its segments are not aligned for the largest pages"


def check_windows(binary: Any, processor: str, of_python: set[str], _: bytes) -> Iterator[str]:
    if (processor, binary.header.machine.name) != ("x86_64", "AMD64"):
        yield f"it is for {binary.header.machine.name}"
    for library in binary.imports:
        if re.fullmatch(r"python3\d+t?\.dll", library.name):
            of_python.update(entry.name for entry in library.entries)
        else:
            yield from foreign([library.name])


def check_macos(binary: Any, processor: str, of_python: set[str], file: bytes) -> Iterator[str]:
    if binary.header.cpu_type.name != {"aarch64": "ARM64", "x86_64": "X86_64"}[processor]:
        yield f"it is for {binary.header.cpu_type.name}"
    yield from foreign([it.name for it in binary.libraries if it.command.name != "ID_DYLIB"])
    if list(binary.build_version.minos) != OLDEST_MACOS:
        yield f"it needs macOS {binary.build_version.minos}"
    # The linker has found each other symbol in the system's libraries.
    of_python.update(it.symbol.name for it in binary.bindings if it.library_ordinal == FLAT_LOOKUP)
    if binary.has_code_signature:
        yield from check_signature(file, binary.code_signature.data_offset)
    elif processor == "aarch64":
        yield "it has no signature, and Apple's processors run nothing unsigned"


def check_signature(file: bytes, start: int) -> Iterator[str]:
    """The code directory must hold the SHA-256 of each page that comes before the signature."""
    (count,) = struct.unpack_from(">I", file, start + 8)
    blobs = dict(struct.iter_unpack(">II", file[start + 12 : start + 12 + 8 * count]))
    directory = start + blobs[0]
    hashes, pages, limit, shift = struct.unpack_from(">16xI8xII3xB", file, directory)
    signed, size = file[:limit], 1 << shift
    actual = b"".join(
        hashlib.sha256(signed[at : at + size]).digest() for at in range(0, limit, size)
    )
    if limit != start or file[directory + hashes :][: 32 * pages] != actual:
        yield "its signature does not match its contents"


def foreign(libraries: list[str]) -> list[str]:
    others = [name for name in libraries if not SYSTEM_LIBRARIES.fullmatch(name)]
    return [f"it needs {name}, which not every system has" for name in others]


def problems(platform: str, library: Path, libpython: str | None) -> Iterator[str]:
    system, processor = platform.split("-")
    check = {"linux": check_linux, "windows": check_windows, "macos": check_macos}[system]
    binary, of_python = lief.parse(library), set[str]()
    yield from check(binary, processor, of_python, library.read_bytes())
    is_core = "jynx_core" in library.name
    entry = "_" * (system == "macos") + ("jynx_core_register" if is_core else "JNI_OnLoad")
    if entry not in exports(binary):
        yield f"it does not export {entry}"
    if is_core != bool(of_python):
        yield f"it needs {len(of_python)} symbols of Python's"
    lacking = of_python - exports(lief.parse(libpython)) if libpython else set()
    strangers = {name for name in of_python if not name.lstrip("_").startswith("Py")}
    yield from (f"Python lacks {name}" for name in sorted(lacking | strangers))
    compared = f"compared with {Path(libpython).name}" if libpython else "not compared"
    print(f"{platform}/{library.name}: {len(of_python)} symbols of Python's, {compared}")


def main(platform: str, library: str, libpython: str | None = None) -> None:
    lief.logging.disable()
    if found := list(problems(platform, Path(library), libpython)):
        sys.exit("\n".join(f"{library}: {problem}" for problem in found))


if __name__ == "__main__":
    main(*sys.argv[1:])
