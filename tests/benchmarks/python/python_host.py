"""Measures the bridges with which Python starts the JVM. ./dev bench host runs it.

Usage: python_host.py WHEEL_SITE JARS
"""

import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

BUILD = Path(__file__).resolve().parents[1] / "build"
PEERS = {"JPype": "jpype1==1.8.1", "jpy": "jpy==2.2.0"}
# By row: the unit, and the ratios to reach over JPype and jpy.
ROWS = {
    "py_static": ("ns", 2.5, 1.2),
    "py_string": ("ns", 2.5, 1.2),
    # jpy cannot iterate a Java list.
    "py_iter": ("ns", 2.5, None),
    "py_new": ("ns", 2.5, 1.2),
    "start_up": ("ms", 1.0, None),
    "million_rows": ("ms", 5.0, None),
}
PROCESSES = 3
WARM_SECONDS, TIMED_SECONDS = 1.5, 1.0
MILLION = 1_000_000


def start(bridge: str, class_path: list[str]) -> Callable[[str], Any]:
    """Returns the bridge's function from a name to a class."""
    if bridge == "Jynx":
        import jynx

        jynx.start(class_path)
        return jynx.jclass
    if bridge == "JPype":
        import jpype

        jpype.startJVM(classpath=class_path, convertStrings=True)
        return jpype.JClass
    import jpyutil

    jpyutil.init_jvm(jvm_classpath=class_path)
    import jpy

    return jpy.get_type


def time_loop(loop: Callable[[], object], operations: int) -> float:
    def run_for(seconds: float) -> list[float]:
        times, end = [], time.perf_counter() + seconds
        while (began := time.perf_counter()) < end:
            loop()
            times.append(time.perf_counter() - began)
        return times

    run_for(WARM_SECONDS)
    return statistics.fmean(run_for(TIMED_SECONDS)) / operations * 1e9


def time_crossing(row: str, find: Callable[[str], Any]) -> float:
    import answers
    import workloads

    callee, count = find("dev.jynx.bench.Callee"), 10_000
    check, loop, subject, rounds = {
        "py_static": (answers.check_static, workloads.call_static, callee, count),
        "py_string": (answers.check_string, workloads.call_string, callee(), count),
        "py_iter": (
            answers.check_iteration,
            workloads.iterate,
            callee.numbers(1000),
            count // 1000,
        ),
        "py_new": (answers.check_construction, workloads.construct, callee, count),
    }[row]
    check(subject)
    return time_loop(lambda: loop(subject, rounds), count)


def time_rows(bridge: str) -> float:
    """The second of two reads of a table that H2 holds in memory."""
    module = __import__("jynx.dbapi" if bridge == "Jynx" else "jpype.dbapi2", fromlist=["connect"])
    cursor = module.connect("jdbc:h2:mem:bench").cursor()
    cursor.execute(
        "create table t as select x id, cast(x / 4.0 as double) price, 'name ' || x name,"
        f" cast(mod(x, 7) as int) kind from system_range(1, {MILLION})"
    )
    for _ in range(2):
        began = time.perf_counter()
        cursor.execute("select * from t")
        rows = cursor.fetchall()
        seconds = time.perf_counter() - began
        assert len(rows) == MILLION and tuple(rows[-1]) == (MILLION, 250_000, "name 1000000", 1)
        del rows
    return seconds * 1e3


def measure(bridge: str, row: str, jars: str) -> float:
    class_path = [str(BUILD / "classes/java/main"), *map(str, Path(jars).glob("h2-*.jar"))]
    began = time.perf_counter()
    find = start(bridge, class_path)
    if row == "start_up":
        assert find("java.lang.Math").addExact(1, 2) == 3
        return (time.perf_counter() - began) * 1e3
    return time_rows(bridge) if row == "million_rows" else time_crossing(row, find)


def main(site: str, jars: str) -> None:
    sites = {"Jynx": site}
    for peer, requirement in PEERS.items():
        sites[peer] = str(BUILD / "host-peers" / f"{requirement}-{sys.implementation.cache_tag}")
        if not os.path.exists(sites[peer]):
            pip = [sys.executable, "-m", "pip", "install", "--quiet", "--target", sites[peer]]
            subprocess.run([*pip, requirement], check=True)

    def once(bridge: str, row: str) -> float:
        command = [sys.executable, __file__, bridge, row, jars]
        variables = os.environ | {"PYTHONPATH": sites[bridge]}
        return float(subprocess.check_output(command, env=variables))

    print("| Row | Jynx | JPype | jpy | Over JPype | Over jpy |\n|---|--:|--:|--:|--:|--:|")
    for row, (unit, *targets) in ROWS.items():
        bridges = ["Jynx", *(peer for peer, target in zip(PEERS, targets, strict=True) if target)]
        runs = [[once(bridge, row) for bridge in bridges] for _ in range(PROCESSES)]
        own, *others = map(statistics.median, zip(*runs, strict=True))
        blanks = [""] * (len(PEERS) - len(others))
        times = [f"{each:,.1f}" for each in (own, *others)]
        ratios = [
            f"{it / own:.2f} (target {goal})" for it, goal in zip(others, targets, strict=False)
        ]
        print(
            "|", " | ".join([f"{row} ({unit})", *times, *blanks, *ratios, *blanks]), "|", flush=True
        )


if __name__ == "__main__":
    main(*sys.argv[1:]) if len(sys.argv) == 3 else print(measure(*sys.argv[1:]))
