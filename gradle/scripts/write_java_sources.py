"""Have a built core write the Java sources that it derives from the type registry.

Usage: write_java_sources.py CORE_LIBRARY OUTPUT_DIRECTORY

The core leaves CPython's symbols undefined, so only a Python of its own version can load it.
"""

import ctypes
import os
import sys


def main(library: str, directory: str) -> None:
    write = ctypes.CDLL(library).jynx_write_java_sources
    write.argtypes = [ctypes.c_char_p]
    write.restype = ctypes.c_bool
    if not write(os.fsencode(directory)):
        sys.exit(f"{library} could not write its Java sources to {directory}")


if __name__ == "__main__":
    main(*sys.argv[1:])
