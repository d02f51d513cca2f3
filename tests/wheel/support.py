"""Runs programs in a Python of their own, since a process has one JVM and ends once."""

import os
import re
import subprocess
import sys
import tempfile
import textwrap
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
GATHERED = Path(os.environ["JYNX_TEST_GATHERED"])
JARS = str(GATHERED / "lib" / "*")
JAVA = Path(os.environ["JAVA_HOME"], "bin", "java")
START = "import jynx, os, sys, threading, time; jynx.start()\n"
HANG_SECONDS = 120 * int(os.environ.get("JYNX_TEST_SLOWDOWN", "1"))

needs_posix = pytest.mark.skipif(os.name != "posix", reason="Windows has no fork and no kill")


def command(*words, cwd=None, **variables):
    """A variable that is None is removed."""
    merged = os.environ | {"PYTHONIOENCODING": "utf-8", "PYTHONUNBUFFERED": None} | variables
    # Not pipes, which Wine's own helper processes would inherit and hold open.
    with printed() as out, printed() as err:
        result = subprocess.run(
            list(map(str, words)),
            cwd=cwd,
            env={name: str(value) for name, value in merged.items() if value is not None},
            stdin=subprocess.DEVNULL,
            stdout=out,
            stderr=err,
            timeout=HANG_SECONDS,
        )
        out.seek(0), err.seek(0)
        result.stdout, result.stderr = out.read(), err.read()
    return result


def printed():
    return tempfile.TemporaryFile("w+", encoding="utf-8", errors="replace")


def run(source, prelude=START, **settings):
    return command(sys.executable, "-c", prelude + textwrap.dedent(source), **settings)


def lines(result, status=0):
    """What a program printed, if it ended with that status and complained of nothing."""
    assert (result.returncode, result.stderr) == (status, ""), result
    return result.stdout.splitlines()


def examples(page):
    text = (ROOT / "docs" / page).read_text("utf-8")
    blocks = re.findall(r"(?ms)^```python(?: host)?\n(.*?)^```$", text)
    assert blocks
    return blocks
