"""Compiles each C file into an extension module, with the compiler that this Python expects.

Usage: PYTHON build_extensions.py DESTINATION SOURCE...
"""

import sys
from pathlib import Path

from setuptools import Extension, setup


def main(destination: str, *sources: str) -> None:
    flags = [] if sys.platform == "win32" else ["-O1", "-Wall", "-Werror"]
    setup(
        name="fixtures",
        py_modules=[],
        ext_modules=[
            # CPython's macros check their arguments with assert.
            Extension(
                Path(source).stem, [source], extra_compile_args=flags, undef_macros=["NDEBUG"]
            )
            for source in sources
        ],
        script_args=["--quiet", "build_ext", "--force", "--build-lib", destination],
    )


if __name__ == "__main__":
    main(*sys.argv[1:])
