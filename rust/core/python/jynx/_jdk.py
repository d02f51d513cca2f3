"""Finds the JDK to start, and tries its options in a process of their own.

A JVM that cannot start often ends its process, and can never be tried again in it.
"""

import locale
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence

_OLDEST_JAVA = 17
_ADVICE = f"Install a JDK {_OLDEST_JAVA} or later, and name it with java_home= or JAVA_HOME."


class StartError(RuntimeError):
    """The JVM cannot be started as asked."""

    __module__ = "jynx"


def _launchers(java_home: str | None) -> Iterator[tuple[str, str]]:
    """Each `java` to try, and where it comes from. One that is named is the only one."""
    for source, home in ("java_home", java_home), ("JAVA_HOME", os.environ.get("JAVA_HOME")):
        if home:
            launcher = shutil.which("java", path=os.path.join(home, "bin"))
            if launcher is None:
                raise StartError(f"{source} is {home}, which has no bin/java. {_ADVICE}")
            yield launcher, source
            return
    if launcher := shutil.which("java"):
        yield launcher, "PATH"
    for folder in "lib/jvm/bin", "Library/lib/jvm/bin":
        if launcher := shutil.which("java", path=os.path.join(sys.base_prefix, folder)):
            yield launcher, "the conda environment"


def _try(launcher: str, options: Sequence[str]) -> str:
    """Returns the JVM's home."""
    # A debugger would wait for its client, or use up its connection.
    tried = [it for it in options if not it.startswith(("-agentlib:jdwp", "-Xrunjdwp"))]
    command = [launcher, *tried, "-XshowSettings:properties", "-version"]
    # Not a pipe, which a process that an agent starts could hold open.
    with tempfile.TemporaryFile() as file:
        try:
            ran = subprocess.run(command, stdin=subprocess.DEVNULL, stdout=file, stderr=file)
        except OSError as error:
            raise StartError(f"cannot be run: {error}") from error
        file.seek(0)
        output = file.read().decode(locale.getpreferredencoding(False), "surrogateescape")
    properties = dict(line.strip().partition(" = ")[::2] for line in output.splitlines())
    if ran.returncode != 0 or "java.home" not in properties:
        raise StartError(f"did not start with the options {list(options)}:\n{output.strip()}")
    version = properties["java.specification.version"]
    if float(version) < _OLDEST_JAVA:
        raise StartError(f"is Java {version}. {_ADVICE}")
    return properties["java.home"]


def find(java_home: str | None, options: Sequence[str]) -> tuple[str, str]:
    """The home of the first JDK that starts with these options, and where it comes from."""
    problems = []
    for launcher, source in _launchers(java_home):
        try:
            return _try(launcher, options), source
        except StartError as problem:
            problems.append(f"{launcher} (from {source}) {problem}")
    raise StartError("\n".join(problems) or f"There is no java on PATH. {_ADVICE}")
