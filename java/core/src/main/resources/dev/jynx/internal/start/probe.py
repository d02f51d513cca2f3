"""Reports what Jynx must know about this Python before it loads it.

The answer is a marker and then name=value fields, each ended by NUL, so that it can be told
from whatever a wrapper script or a .pth file prints. Python 2.7 must be able to run this file,
so that an old Python is reported as old and not as broken.
"""

# Annotations and f-strings are syntax errors in Python 2.7.
# ruff: noqa: ANN001, ANN002, ANN201, E402, UP031

import sys

# The working directory comes first on the path, and a file there could shadow the imports below.
if not getattr(sys.flags, "safe_path", False):
    del sys.path[0]
sys.path[:] = [entry for entry in sys.path if entry]

import os
import sysconfig


def config(name):
    return sysconfig.get_config_var(name) or ""


def implementation():
    if hasattr(sys, "implementation"):
        return sys.implementation.name
    return sys.subversion[0].lower()


def mapped_libpython(stem):
    """The library that this very process runs on, unless it is linked statically."""
    try:
        with open("/proc/self/maps", "rb") as maps:
            paths = [os.fsdecode(line.rstrip(b"\n").split(None, 5)[-1]) for line in maps]
    except OSError:
        return []
    return [path for path in paths if os.path.basename(path).startswith(stem)][:1]


def relocated(directory):
    """Where a directory recorded at build time is now: conda and uv move installations."""
    built_at = config("exec_prefix").rstrip("/") + "/"
    if directory.startswith(built_at):
        return os.path.join(sys.base_exec_prefix, directory[len(built_at) :])
    return directory


def abiflags():
    if sys.platform != "win32":
        return sys.abiflags
    return "t" * bool(config("Py_GIL_DISABLED")) + "d" * hasattr(sys, "gettotalrefcount")


def in_library_directories(*names):
    libdir = relocated(config("LIBDIR"))
    directories = [
        libdir,
        os.path.join(libdir, config("MULTIARCH")),
        os.path.join(sys.base_exec_prefix, sys.platlibdir),
        os.path.join(sys.base_exec_prefix, "lib"),
    ]
    return [
        os.path.normpath(os.path.join(directory, name))
        for directory in filter(os.path.isabs, directories)
        for name in names
    ]


def libpython_candidates():
    if sys.platform == "win32":
        import _winapi

        return [_winapi.GetModuleFileName(sys.dllhandle)]
    stem = "libpython%d.%d%s" % (sys.version_info[0], sys.version_info[1], abiflags())
    if sys.platform != "darwin":
        stem += ".so"
        return mapped_libpython(stem) + in_library_directories(stem + ".1.0", stem)
    # A framework's library is named for it. conda's LDLIBRARY names a static one, so is no help.
    framework = config("PYTHONFRAMEWORK")
    in_framework = [os.path.join(sys.base_exec_prefix, framework)] if framework else []
    return in_framework + in_library_directories(stem + ".dylib")


def distributor():
    if os.path.isdir(os.path.join(sys.base_prefix, "conda-meta")):
        return "conda"
    if sys.base_prefix == "/usr" and os.path.exists("/etc/debian_version"):
        return "debian"
    return "other"


def facts():
    yield "implementation", implementation()
    yield "version", "%d.%d" % sys.version_info[:2]
    if implementation() != "cpython" or sys.version_info < (3, 10):
        return
    candidates = list(dict.fromkeys(libpython_candidates()))
    yield "abiflags", abiflags()
    yield "executable", sys.executable or ""
    yield "prefix", os.path.realpath(sys.prefix)
    yield "libpython", next(filter(os.path.isfile, candidates), "")
    yield "searched", ", ".join(candidates)
    yield "distributor", distributor()


def main():
    answer = "\0jynx-probe\0" + "".join("%s=%s\0" % fact for fact in facts())
    with os.fdopen(os.dup(1), "wb") as out:
        out.write(getattr(os, "fsencode", str)(answer))


main()
