"""Runs the integration tests in a JVM that Gradle cannot drive, such as one under Wine or qemu.

Each class has a journal in the results folder, which RigRunner writes test by test. A JVM that
crashes or stays silent fails the test that it was in, and another takes over.
"""

import argparse
import os
import re
import signal
import subprocess
import sys
import time
from collections import Counter
from fnmatch import fnmatchcase
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parents[2]
NO_METHOD = "(class)"
VERDICTS = ("failed", "passed", "skipped")
JNI_COMPLAINT = re.compile(r"^.*(?:in native method|WARNING: JNI|Warning: SIG).*$", re.M)


class Event(NamedTuple):
    kind: str
    method: str
    remark: str = ""


class Journal:
    """What has happened to the tests of one class. Journal.java describes the file."""

    def __init__(self, folder: Path, name: str) -> None:
        self.name = name
        self.short_name = name.rpartition(".")[2]
        self.file = folder / f"{name}.tsv"

    def read(self) -> list[Event]:
        text = self.file.read_text("utf-8") if self.file.exists() else ""
        return [Event(*line.split("\t")) for line in text.split("\n") if line.count("\t") == 2]

    def add(self, *events: Event) -> None:
        with self.file.open("a", encoding="utf-8") as file:
            file.writelines("\t".join(event) + "\n" for event in events)

    def methods(self, kind: str) -> set[str]:
        return {event.method for event in self.read() if event.kind == kind}

    def prepare(self, skips: dict[str, str], resume: bool) -> None:
        """Forgets what is to run again, and marks what the rig skips."""
        if resume and self.methods("finished") and not self.methods("failed"):
            return
        good = self.methods("ended") - self.methods("failed") - skips.keys() if resume else set()
        kept = [event for event in self.read() if event.method in good]
        self.file.unlink(missing_ok=True)
        self.file.with_suffix(".log").unlink(missing_ok=True)
        self.add(*kept)
        for method, reason in skips.items():
            self.add(Event("skipped", method, reason), Event("ended", method))

    def blame(self, reason: str) -> None:
        """Fails what a JVM was running when it ended."""
        for method in self.methods("started") - self.methods("ended") or {NO_METHOD}:
            last = "finished" if method == NO_METHOD else "ended"
            self.add(Event("failed", method, reason), Event(last, method))


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    option = parser.add_argument
    option("--gathered", type=Path, required=True, help="what the tasks gatherTests wrote")
    option("--python", type=Path, required=True, help="the rig's Python, with the tests' packages")
    option(
        "--fixtures", type=Path, required=True, help="the C modules and plugins, built for the rig"
    )
    option("--results", type=Path, required=True, help="the folder for journals and logs")
    option("--skips", type=Path, help="lines of the form Class.method: why the rig cannot run it")
    option("--tests", action="append", help="a pattern for the names of classes")
    option("--resume", action="store_true", help="run only what failed or has not run")
    option("--slowdown", type=int, default=1, help="the factor for the tests' hang limits")
    option("--silence", type=int, help="seconds that a test may take (default 360 times slowdown)")
    option("--drive", help="for a Windows JVM, the drive that holds this machine's files")
    option("--ignored-signals", nargs="+", default=[], help="those that the JVM does not handle")
    option("java", nargs="+", help="after --, the rig's java command with any options")
    return parser.parse_args()


def find_classes(folder: Path, patterns: list[str]) -> list[str]:
    files = (file.relative_to(folder).with_suffix("") for file in folder.rglob("*Test.class"))
    names = sorted(".".join(file.parts) for file in files)
    return [
        name
        for name in names
        if any(fnmatchcase(name, each) or fnmatchcase(name, f"*.{each}") for each in patterns)
    ]


def read_skips(file: Path | None, classes: Path) -> dict[str, dict[str, str]]:
    skips: dict[str, dict[str, str]] = {}
    for line in file.read_text("utf-8").splitlines() if file else []:
        if line and not line.startswith("#"):
            test, _, reason = line.partition(": ")
            name, _, method = test.partition(".")
            compiled = [each.read_bytes() for each in classes.rglob(f"{name}.class")]
            if not (method and reason and any(method.encode() in each for each in compiled)):
                sys.exit(f"{file}: this line names no test, or gives no reason: {line}")
            skips.setdefault(name, {})[method] = reason
    return skips


def java_command(options: argparse.Namespace) -> list[str]:
    def named(path: Path) -> str:
        text = os.path.abspath(path)
        return options.drive + text.replace("/", "\\") if options.drive else text

    class_path = [options.gathered / "classes", *sorted(options.gathered.glob("lib/*.jar"))]
    return [
        *options.java,
        "-Xcheck:jni",
        "-Xmx2g",
        "-ea",
        # On Windows, a library that is loaded cannot be deleted.
        *["-Djunit.jupiter.tempdir.cleanup.mode.default=NEVER"] * bool(options.drive),
        "--enable-native-access=ALL-UNNAMED",
        f"-Djynx.python={named(options.python)}",
        f"-Djynx.test.root={named(ROOT)}",
        f"-Djynx.test.jar={named(options.gathered / 'lib/jynx.jar')}",
        f"-Djynx.test.fixtures={named(options.fixtures)}",
        f"-Djynx.test.plugins={named(options.fixtures)}",
        "-cp",
        (";" if options.drive else ":").join(map(named, class_path)),
        "dev.jynx.tests.rig.RigRunner",
        named(options.results),
    ]


def run_jvm(options: argparse.Namespace, journals: list[Journal], log: Path) -> str:
    """Returns how the JVM ended."""
    silence = options.silence or 360 * options.slowdown
    environment = os.environ | {"JYNX_TEST_SLOWDOWN": str(options.slowdown), "RUST_BACKTRACE": "0"}
    environment.pop("PYTHONUNBUFFERED", None)
    # Through a pipe, because under Wine no Python starts whose stream is a file that Linux opened.
    with log.open("wb") as output:
        recorder = subprocess.Popen(["cat"], stdin=subprocess.PIPE, stdout=output)
    with recorder.stdin or output as pipe:
        jvm = subprocess.Popen(
            java_command(options) + [journal.name for journal in journals],
            stdin=subprocess.DEVNULL,
            stdout=pipe,
            stderr=pipe,
            cwd=options.results,
            env=environment,
            start_new_session=True,
        )
    started = time.time()
    try:
        while jvm.poll() is None:
            time.sleep(1)
            if time.time() - max(started, *(j.file.stat().st_mtime for j in journals)) > silence:
                return f"no result after {silence} s"
        return f"the JVM exited with status {jvm.returncode}"
    finally:
        if jvm.poll() is None:
            os.killpg(jvm.pid, signal.SIGKILL)
            jvm.wait()


def run_all(options: argparse.Namespace, journals: list[Journal]) -> list[str]:
    """Returns what -Xcheck:jni complained of."""
    complaints: list[str] = []
    while left := [journal for journal in journals if not journal.methods("finished")]:
        # A plugin's entries are never removed, so the tests of plugins have a JVM of their own.
        left = [journal for journal in left if ".plugins." not in journal.name] or left
        log = options.results / time.strftime("jvm-%H%M%S.txt")
        lengths = [len(journal.read()) for journal in left]
        ending = run_jvm(options, left, log)
        complaints += JNI_COMPLAINT.findall(log.read_text("utf-8", "replace"))
        reached = [j for j, length in zip(left, lengths, strict=True) if len(j.read()) > length]
        if not reached:
            sys.exit(f"No test started: {ending}. See {log}")
        if not reached[-1].methods("finished"):
            print(f"In {reached[-1].short_name}, {ending}. See {log}", flush=True)
            reached[-1].blame(f"{ending}; see {log.name}")
    return complaints


def report(journals: list[Journal]) -> bool:
    """Prints each skip and failure, and the counts. Returns whether all is well."""
    tests: Counter[str] = Counter()
    methods: Counter[str] = Counter()
    remarks: set[str] = set()
    for journal in journals:
        results = [event for event in journal.read() if event.kind in VERDICTS]
        tests.update(event.kind for event in results)
        for method in {event.method for event in results}:
            methods[min((e.kind for e in results if e.method == method), key=VERDICTS.index)] += 1
        remarks.update(
            f"{event.kind:8}{journal.short_name}.{event.method}: {event.remark[:300]}"
            for event in results
            if event.kind != "passed"
        )
    print(*sorted(remarks, reverse=True), sep="\n")
    for label, counts in ("Test methods", methods), ("Tests, with generated ones", tests):
        print(f"{label}:", ", ".join(f"{counts[verdict]} {verdict}" for verdict in VERDICTS))
    return bool(tests["passed"] + tests["skipped"]) and not tests["failed"]


def main() -> int:
    options = parse_options()
    options.results.mkdir(parents=True, exist_ok=True)
    classes = options.gathered / "classes"
    skips = read_skips(options.skips, classes)
    names = find_classes(classes, options.tests or ["*"])
    journals = [Journal(options.results, name) for name in names]
    for journal in journals:
        journal.prepare(skips.get(journal.short_name, {}), options.resume)
    print(f"Running {len(names)} classes. Results go to {options.results}", flush=True)
    complaints = [
        line
        for line in run_all(options, journals)
        if not any(signal_name in line for signal_name in options.ignored_signals)
    ]
    for complaint in sorted(set(complaints)):
        print("-Xcheck:jni complained:", complaint)
    return 0 if report(journals) and not complaints else 1


if __name__ == "__main__":
    sys.exit(main())
