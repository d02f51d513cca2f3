"""Native libraries that Python and the JVM both have a stake in."""

import _thread
import os
import sys

import jynx
from jynx import _native

_CPP_RUNTIME = "libstdc++.so.6"

# What each thread has tried, since a library may go by another name once it is loaded.
_provided: set[tuple[int, str]] = set()


def restore_guard_pages(library: str) -> None:
    """The JVM does so when it loads a library that needs an executable stack itself."""
    try:
        jynx.jclass("java.lang.System").load(library)
    except jynx.jclass("java.lang.UnsatisfiedLinkError"):
        return  # Another class loader has loaded it, so the JVM has seen it.


def mend(error: ImportError | OSError, wanted: object) -> bool:
    """Takes the linker's complaint about a path or a spec. True if it is worth another try."""
    library, _, complaint = str(error).partition(": ")
    name = os.path.basename(library)
    if complaint.startswith("version ") and (advice := _advice(name)):
        error.args = (f"{error}. {advice}",)
        if isinstance(error, ImportError):
            error.msg = error.args[0]
    elif complaint.startswith("cannot open shared object file") and name == library:
        return _provide(name, wanted)
    return False


def _provide(missing: str, wanted: object) -> bool:
    """conda's `python` searches its environment's `lib` for every library, and `java` does not."""
    if not os.path.isdir(os.path.join(sys.base_prefix, "conda-meta")):
        return False
    candidates = [_own(missing)]
    # A library's own search path starts from where it was opened, which a link hides.
    path = getattr(wanted, "origin", wanted)
    if isinstance(path, str | os.PathLike) and os.path.islink(path):
        candidates.insert(0, os.path.realpath(path))
    for candidate in candidates:
        attempt = _thread.get_ident(), candidate
        if attempt not in _provided and _native.open_library(candidate):
            _provided.add(attempt)
            return True
    return False


def check() -> str:
    """For `doctor`: the fix, if the C++ runtime is older than this Python's own."""
    name = _CPP_RUNTIME
    loaded, advice = _loaded(name), _advice(name)
    return advice if loaded and advice and _version(loaded) < _version(_own(name)) else ""


def _advice(name: str) -> str | None:
    loaded, own = _loaded(name), _own(name)
    if loaded is None or not os.path.exists(own) or os.path.realpath(own) == loaded:
        return None
    return (
        f"This process has loaded {loaded}, so packages that need this Python's newer one cannot be"
        f" imported. Start Java with LD_PRELOAD={own}"
    )


def _own(name: str) -> str:
    return os.path.join(sys.base_prefix, "lib", name)


def _loaded(name: str) -> str | None:
    path = _native.library_serving_all(name)
    return path and os.path.realpath(path)


def _version(path: str) -> list[int]:
    return [int(part) for part in os.path.realpath(path).split(".")[-3:] if part.isdigit()]
