"""Runs the same functions through Jynx and through PySpark, on the same cores."""

import argparse
import json
import os
import platform
import subprocess
import sys
import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import pyspark

HERE = Path(__file__).parent
CORES = 2
SEPARATE = "2 executors of 1 core"
SHARED = "1 executor of 2 cores"
MASTERS = {SEPARATE: f"local-cluster[{CORES},1,2048]", SHARED: f"local[{CORES}]"}

FUNCTIONS = ["numeric", "string", "JSON"]

Report = dict[str, dict[str, Any]]
"""What measure.py writes, by function."""


def submit(master: str, options: argparse.Namespace, scratch: Path) -> Report:
    output = scratch / "times.json"
    settings = {
        "spark.ui.enabled": "false",
        "spark.ui.showConsoleProgress": "false",
        "spark.driver.host": "127.0.0.1",
        "spark.driver.memory": "2g",
        "spark.executor.memory": "2g",
        "spark.cores.max": CORES,
        "spark.scheduler.minRegisteredResourcesRatio": 1,
        "spark.locality.wait": "1h",
        "spark.sql.inMemoryColumnarStorage.compressed": "false",
        "spark.jynx.python": sys.executable,
    }
    home = Path(pyspark.__file__).parent
    command = [home / "bin/spark-submit", "--master", master, "--jars", options.jars]
    command += ["--py-files", HERE / "spark_workloads.py"]
    command += [word for key, value in settings.items() for word in ("--conf", f"{key}={value}")]
    command += [HERE / "measure.py", str(options.rows), str(options.seconds)]
    command += [",".join(options.functions), output]
    variables = {
        "SPARK_HOME": str(home),
        "SPARK_LOCAL_IP": "127.0.0.1",
        "PYSPARK_PYTHON": sys.executable,
        "PYTHONDONTWRITEBYTECODE": "1",
    }
    if "t" in sys.abiflags:
        # Importing pandas 2 would turn the GIL back on.
        variables["PYTHON_GIL"] = "0"
    log = Path("spark-bench.log").absolute()
    with log.open("w") as out:
        ended = subprocess.run(
            command, env=os.environ | variables, cwd=scratch, stdout=out, stderr=out
        )
    if ended.returncode:
        sys.exit(f"Spark failed on {master}. See {log}")
    return json.loads(output.read_text())


class Results:
    """The runs on each layout."""

    def __init__(self, options: argparse.Namespace) -> None:
        self.rows = options.rows
        self.functions = options.functions
        self.reports: dict[str, Report] = {}
        for layout, master in MASTERS.items():
            print(f"Measuring on {layout}...", flush=True)
            with tempfile.TemporaryDirectory() as scratch:
                self.reports[layout] = submit(master, options, Path(scratch))
        for function in self.functions:
            self._require_equal(function)

    def _require_equal(self, function: str) -> None:
        expected = [self.rows, self.reports[SEPARATE][function]["runs"]["pickled"][0]["digest"][1]]
        for layout, report in self.reports.items():
            for way, runs in report[function]["runs"].items():
                if any(run["digest"] != expected for run in runs):
                    sys.exit(f"The results of {function} differ: {way} on {layout}.")

    def nanos(self, function: str, way: str, clock: str, layouts: Iterable[str]) -> float:
        """A row's time in the best run."""
        runs = (run for each in layouts for run in self.reports[each][function]["runs"][way])
        return min(run[clock] for run in runs) * 1e9 / self.rows


def print_table(title: str, header: list[str], rows: list[list[str]]) -> None:
    widths = [max(map(len, column)) for column in zip(header, *rows, strict=True)]
    rule = ["-" * widths[0], *("-" * (width - 1) + ":" for width in widths[1:])]
    print(f"\n{title}\n")
    for first, *rest in [header, rule, *rows]:
        cells = [first.ljust(widths[0]), *map(str.rjust, rest, widths[1:])]
        print(f"| {' | '.join(cells)} |")


def compare(results: Results, title: str, way: str, peers: dict[str, str], target: float) -> None:
    """Each way counts with the layout that suits it better."""
    rows = []
    for function in results.functions:
        ours, ours_cpu = (results.nanos(function, way, by, MASTERS) for by in ("wall", "cpu"))
        theirs = [results.nanos(function, peer, "wall", MASTERS) for peer in peers]
        theirs_cpu = min(results.nanos(function, peer, "cpu", MASTERS) for peer in peers)
        ratio = min(theirs) / ours
        rates = [f"{1000 / nanos:.2f}" for nanos in [ours, *theirs]]
        verdict = [times(ratio), f"≥ {times(target)}", "yes" if ratio >= target else "no"]
        rows.append([function, *rates, times(theirs_cpu / ours_cpu), *verdict])
    header = ["Function", "Jynx", *peers.values(), "CPU ratio", "Ratio", "Target", "Met"]
    print_table(f"{title}, in millions of rows a second:", header, rows)


def times(ratio: float) -> str:
    return f"{ratio:.2f}\N{MULTIPLICATION SIGN}"


def print_layouts(results: Results) -> None:
    forms = {"jynx": "scalar", "jynx_unbatched": "scalar, row by row", "jynx_frames": "pandas"}
    rows = []
    for way, form in forms.items():
        for function in results.functions:
            if way in results.reports[SEPARATE][function]["runs"]:
                apart, shared = (results.nanos(function, way, "wall", [each]) for each in MASTERS)
                cells = [f"{1000 / apart:.2f}", f"{1000 / shared:.2f}", times(apart / shared)]
                rows.append([f"{function}, {form}", *cells])
    header = ["Function", *MASTERS, "Ratio"]
    print_table("Jynx by layout, in millions of rows a second:", header, rows)


def print_shares(results: Results) -> None:
    rows = []
    for function in results.functions:
        reports = results.reports.values()
        alone = [min(report[function]["alone"][i] for report in reports) for i in (0, 1)]
        ours = results.nanos(function, "jynx", "cpu", MASTERS)
        theirs = min(results.nanos(function, way, "cpu", MASTERS) for way in ("pickled", "arrow"))
        rows.append([function, *(f"{nanos:,.0f}" for nanos in (ours, alone[0], theirs, alone[1]))])
    header = ["Function", "Jynx", "of it the function", "PySpark", "of it the function"]
    print_table("A scalar function's row, in nanoseconds of CPU time:", header, rows)


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="./dev bench spark",
        description=__doc__,
        formatter_class=argparse.ArgumentDefaultsHelpFormatter,
    )
    parser.add_argument("--rows", type=int, default=3_000_000, help="rows in a run")
    parser.add_argument("--seconds", type=float, default=45, help="time for a function's rounds")
    parser.add_argument("--functions", nargs="+", choices=FUNCTIONS, default=FUNCTIONS)
    parser.add_argument("--jars", required=True, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.rows < 100_000:
        parser.error("--rows must be at least 100000, or a run is too short to time")
    # Every JVM and Python worker inherits this.
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:CORES])

    results = Results(options)
    print(
        f"\n{options.rows:,} rows, Spark {pyspark.__version__}, Python"
        f" {platform.python_version()}{sys.abiflags}. All results are equal."
    )
    row_wise = {"pickled": "PySpark, pickled", "arrow": "PySpark, Arrow"}
    compare(results, "A scalar function", "jynx", row_wise, 2)
    compare(results, "mapInPandas", "jynx_frames", {"frames": "PySpark"}, 1)
    print_shares(results)
    print_layouts(results)


if __name__ == "__main__":
    main()
