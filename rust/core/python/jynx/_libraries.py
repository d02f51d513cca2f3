"""Native libraries that Python and the JVM both have a stake in."""

import os
import sys

import jynx

# A process has one library of a name, and these come with the JVM or with Jynx's core.
_RUNTIMES = ("libstdc++.so.6", "libgcc_s.so.1")


def restore_guard_pages(library: str) -> None:
    """The JVM does so when it loads a library that needs an executable stack itself."""
    try:
        jynx.jclass("java.lang.System").load(library)
    except jynx.jclass("java.lang.UnsatisfiedLinkError"):
        return  # Another class loader has loaded it, so the JVM has seen it.


def explain(error: ImportError) -> None:
    """Adds the fix to the linker's complaint about a runtime that is too old."""
    for name in _RUNTIMES:
        if f"{name}: version " in str(error) and (advice := _advice(name)):
            error.msg = f"{error}. {advice}"
            error.args = (error.msg,)


def check() -> str:
    """For `doctor`. Only a C++ runtime has its version in its file's name."""
    name = _RUNTIMES[0]
    loaded, advice = _loaded(name), _advice(name)
    return advice if loaded and advice and _version(loaded) < _version(_own(name)) else ""


def _advice(name: str) -> str | None:
    loaded, own = _loaded(name), _own(name)
    if loaded is None or not os.path.exists(own) or os.path.realpath(own) == loaded:
        return None
    return (
        f"The JVM has loaded {loaded}, so packages that need this Python's newer one cannot be"
        f" imported. Start Java with LD_PRELOAD={own}"
    )


def _own(name: str) -> str:
    return os.path.join(sys.base_prefix, "lib", name)


def _loaded(name: str) -> str | None:
    with open("/proc/self/maps", "rb") as maps:
        paths = (os.fsdecode(line.rstrip(b"\n").split(None, 5)[-1]) for line in maps)
        return next((path for path in paths if os.path.basename(path).startswith(name)), None)


def _version(path: str) -> list[int]:
    return [int(part) for part in os.path.realpath(path).split(".")[-3:] if part.isdigit()]
