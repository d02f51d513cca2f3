"""Runs CPython's own tests under `python` and under Jynx's command line, and compares them.

Usage: PYTHON compare_cpython_tests.py JAVA JAR KNOWN_DIFFERENCES LOG_DIRECTORY [MODULE...]

It exits with 1 if a test ends differently and KNOWN_DIFFERENCES does not list it.
"""

import contextlib
import fnmatch
import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from xml.etree import ElementTree

MODULES = [
    "test_multiprocessing_spawn",
    "test_multiprocessing_forkserver",
    "test_multiprocessing_fork",
    "test_concurrent_futures",
    "test_asyncio",
    "test_signal",
    "test_subprocess",
    "test_multiprocessing_main_handling",
    "test_threading",
    "test_threading_local",
    "test_thread",
    "test_threadsignals",
    "test_fork1",
    "test_wait3",
    "test_wait4",
]
# The tests mostly sleep.
MODULES_AT_ONCE = 4
SECONDS_A_MODULE = 900
# Many of the tests depend on timing, so a difference counts only if it comes back each time.
RERUNS = 2

Outcomes = dict[str, str]


def run(command: list[str], module: str, only: list[str], log: Path) -> Outcomes:
    """Each test's outcome. No resource is enabled, so none uses the network."""
    report = log.with_suffix(".xml")
    report.unlink(missing_ok=True)
    options = ["-m", "test", "-v", f"--junit-xml={report}", *(f"--match={name}" for name in only)]
    with log.open("w") as output:
        # A build in the background ignores SIGINT, and its children would too.
        process = subprocess.Popen(
            ["env", "--default-signal", *command, *options, module],
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            cwd=log.parent,
            start_new_session=True,
        )
        try:
            process.wait(SECONDS_A_MODULE)
        except subprocess.TimeoutExpired:
            pass
        finally:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
            process.wait()
    if not report.exists():
        raise SystemExit(f"{module} crashed or hung. See {log}")
    outcomes: Outcomes = {}
    for case in ElementTree.parse(report).iter("testcase"):
        # A subtest has its parameters after its name.
        name = case.get("name", "").split(" ")[0]
        endings = {part.tag for part in case} & {"error", "failure", "skipped"}
        if outcomes.get(name, "passed") == "passed":
            outcomes[name] = min(endings, default="passed")
    return outcomes


def read_known(path: Path) -> list[str]:
    """The patterns. Each must follow a comment that gives its cause."""
    patterns = []
    for paragraph in path.read_text().strip().split("\n\n"):
        if not paragraph.startswith("#"):
            raise SystemExit(f"{path} gives no cause for {paragraph}")
        patterns += [line for line in paragraph.splitlines() if not line.startswith("#")]
    return patterns


class Comparison:
    def __init__(self, jynx: list[str], known: list[str], logs: Path) -> None:
        self._commands = {"python": [sys.executable], "jynx": jynx}
        self._known = known
        self._logs = logs

    def is_known(self, test: str) -> bool:
        return any(fnmatch.fnmatchcase(test, pattern) for pattern in self._known)

    def compare(self, module: str) -> tuple[int, dict[str, str]]:
        """The number of tests, and how each that differs does so."""
        count, differences = self._once(module, [], 0)
        if count == 0:
            raise SystemExit(f"{module} ran no test. See {self._logs}")
        for attempt in range(1, RERUNS + 1):
            if suspects := [test for test in differences if not self.is_known(test)]:
                # A class or a module that fails to set up is not a name that can be selected.
                only = suspects if all(test.startswith("test.") for test in suspects) else []
                _, again = self._once(module, only, attempt)
                for test in set(suspects) - set(again):
                    print(f"unsteady  {test}: {differences.pop(test)}", flush=True)
        print(f"{module}: {len(differences)} of {count} differ", flush=True)
        return count, differences

    def _once(self, module: str, only: list[str], attempt: int) -> tuple[int, dict[str, str]]:
        expected, actual = (
            run(command, module, only, self._logs / f"{module}-{name}-{attempt}.log")
            for name, command in self._commands.items()
        )
        return len(expected), {
            test: f"python {expected.get(test, 'did not run it')},"
            f" Jynx {actual.get(test, 'did not run it')}"
            for test in sorted(expected.keys() | actual.keys())
            if expected.get(test) != actual.get(test)
        }


def main(java: str, jar: str, known: str, log_directory: str, *modules: str) -> int:
    logs = Path(log_directory).resolve()
    logs.mkdir(parents=True, exist_ok=True)
    jynx = [java, f"-Djynx.python={sys.executable}", "-jar", os.path.abspath(jar)]
    comparison = Comparison(jynx, read_known(Path(known)), logs)
    with ThreadPoolExecutor(MODULES_AT_ONCE) as pool:
        results = list(pool.map(comparison.compare, modules or MODULES))
    differences = {test: how for _, found in results for test, how in found.items()}
    unlisted = [test for test in differences if not comparison.is_known(test)]
    for test, how in differences.items():
        print(f"{'UNLISTED' if test in unlisted else 'listed  '}  {test}: {how}")
    total = sum(count for count, _ in results)
    print(f"{len(differences)} of {total} tests differ, {len(unlisted)} unlisted. Logs: {logs}")
    return 1 if unlisted else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
