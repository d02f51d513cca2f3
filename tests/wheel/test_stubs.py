"""mypy must accept the right uses of the stubs, and refuse each wrong one."""

import re
import sys

import pytest
from support import JARS, START, command, lines

USES = """
import jynx
from pathlib import Path
from typing_extensions import assert_type
from java.lang import IllegalArgumentException, Integer, Math, String, StringBuilder
from java.util import ArrayList, HashMap, List, Map, Optional
from org.apache.lucene.document import Document, Field, TextField

assert_type(Math.abs(-1), int)
assert_type(Math.abs(-1.5), float)
assert_type(StringBuilder("a").append(1).append("b").length(), int)
assert_type(String.format("%s %d", "a", 1), str)
assert_type(Integer.MAX_VALUE, int)
names = ArrayList[str]()
names.add("a")
names.append("b")
names.sort(lambda a, b: len(a) - len(b))
assert_type(names.get(0), str)
assert_type(names[0], str)
assert_type([name for name in names], list[str])
assert_type(names.stream().map(lambda name: len(name)).toList(), List[int])
assert_type(Optional.of("a").get(), str)
assert_type(ArrayList(["a"]).get(0), str)
ages: Map[str, int] = HashMap({"a": 1})
assert_type(ages["a"] + len(ages), int)
assert_type(next(iter(ages.entrySet())), Map.Entry[str, int])
document = Document()
document.add(TextField("title", "text", Field.Store.YES))
assert_type(document.get("title"), str)
try:
    Integer.parseInt("ten")
except IllegalArgumentException as error:
    assert_type(error.getMessage(), str)
assert_type(jynx.is_started(), bool)


def mistakes() -> None:
    names.add(1)  # wrong
    names.get("0")  # wrong
    names.lenght()  # wrong
    Math.abs("1")  # wrong
    ages[1] = 2  # wrong
    numbers: List[int] = names  # wrong
    document.add("text")  # wrong
    TextField("title", "text", True)  # wrong
    Integer.parseInt(Path())  # wrong
    jynx.start(classpath=1)  # wrong
    jynx.begin()  # wrong
"""


def stubs(folder, *packages):
    return command(
        sys.executable, "-m", "jynx", "stubs", "--classpath", JARS, *packages, cwd=folder
    )


def test_mypy_finds_the_wrong_uses_and_the_right_ones_run(tmp_path):
    pytest.importorskip("mypy")
    lines(stubs(tmp_path, "org.apache.lucene.document", "org.apache.lucene.index"))
    (tmp_path / "uses.py").write_text(USES)

    report = command(sys.executable, "-m", "mypy", "uses.py", cwd=tmp_path, MYPYPATH="typings")

    refused = {int(line) for line in re.findall(r"(?m)^uses.py:(\d+): error", report.stdout)}
    wrong = {n for n, line in enumerate(USES.splitlines(), 1) if line.endswith("# wrong")}
    assert refused == wrong, report
    start = START.replace("start()", f"start({JARS!r})")
    lines(command(sys.executable, "-c", start + "import uses", cwd=tmp_path))


def test_a_package_that_is_not_there_is_named(tmp_path):
    result = stubs(tmp_path, "com.missing")
    assert result.returncode == 1 and "no public class in com.missing" in result.stderr
    assert not list(tmp_path.iterdir())
