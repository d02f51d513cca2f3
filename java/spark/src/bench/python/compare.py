"""Runs the same functions through Jynx and through PySpark, on the same cores."""

import argparse
import json
import os
import platform
import subprocess
import sys
import tempfile
from pathlib import Path

import pyspark

HERE = Path(__file__).parent
CORES = 2
SEPARATE = "2 executors of 1 core"
SHARED = "1 executor of 2 cores"
MASTERS = {SEPARATE: f"local-cluster[{CORES},1,2048]", SHARED: f"local[{CORES}]"}

Rates = dict[str, dict[str, dict[str, float]]]
"""Millions of rows a second, by layout, workload and way."""


def submit(master: str, options: argparse.Namespace, scratch: Path) -> dict[str, dict[str, list]]:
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
    command += [HERE / "measure.py", str(options.rows), str(options.rounds), output]
    variables = {
        "SPARK_HOME": str(home),
        "SPARK_LOCAL_IP": "127.0.0.1",
        "PYSPARK_PYTHON": sys.executable,
        "PYTHONDONTWRITEBYTECODE": "1",
    }
    log = Path("spark-bench.log").absolute()
    with log.open("w") as out:
        ended = subprocess.run(
            command, env=os.environ | variables, cwd=scratch, stdout=out, stderr=out
        )
    if ended.returncode:
        sys.exit(f"Spark failed on {master}. See {log}")
    return json.loads(output.read_text())


def measure(options: argparse.Namespace) -> Rates:
    rates: Rates = {}
    digests: dict[str, list[int]] = {}
    for layout, master in MASTERS.items():
        print(f"Measuring on {layout}...", flush=True)
        with tempfile.TemporaryDirectory() as scratch:
            report = submit(master, options, Path(scratch))
        rates[layout] = {workload: {} for workload in report}
        for workload, ways in report.items():
            for way, runs in ways.items():
                for _, digest in runs:
                    if digest[0] != options.rows or digest != digests.setdefault(workload, digest):
                        sys.exit(f"The results of {workload} differ: {way} on {layout}.")
                rates[layout][workload][way] = options.rows / 1e6 / min(time for time, _ in runs)
    return rates


def print_table(title: str, header: list[str], rows: list[list[str]]) -> None:
    widths = [max(map(len, column)) for column in zip(header, *rows, strict=True)]
    rule = ["-" * widths[0], *("-" * (width - 1) + ":" for width in widths[1:])]
    print(f"\n{title}\n")
    for first, *rest in [header, rule, *rows]:
        cells = [first.ljust(widths[0]), *map(str.rjust, rest, widths[1:])]
        print(f"| {' | '.join(cells)} |")


def compare(rates: Rates, title: str, way: str, peers: dict[str, str], target: float) -> None:
    """Jynx has the layout that its manual advises, and each peer the better of the two."""
    rows = []
    for workload, ways in rates[SEPARATE].items():
        theirs = [max(layout[workload][peer] for layout in rates.values()) for peer in peers]
        ratio = ways[way] / max(theirs)
        verdict = [f"{ratio:.2f}x", f">= {target:.2f}x", "yes" if ratio >= target else "no"]
        rows.append([workload, *(f"{rate:.2f}" for rate in [ways[way], *theirs]), *verdict])
    print_table(title, ["Function", "Jynx", *peers.values(), "Ratio", "Target", "Met"], rows)


def print_layouts(rates: Rates) -> None:
    forms = {"jynx": "UDF", "jynx_unbatched": "UDF, row by row", "jynx_frames": "mapInPandas"}
    rows = []
    for way, form in forms.items():
        for workload in rates[SEPARATE]:
            separate, shared = (rates[layout][workload][way] for layout in (SEPARATE, SHARED))
            cells = [f"{separate:.2f}", f"{shared:.2f}", f"{shared / separate:.2f}x"]
            rows.append([f"{form}: {workload}", *cells])
    print_table("Jynx by layout:", ["Form", SEPARATE, SHARED, "Ratio"], rows)


def main() -> None:
    parser = argparse.ArgumentParser(prog="./dev bench spark", description=__doc__)
    parser.add_argument("--rows", type=int, default=3_000_000, help="default: %(default)s")
    parser.add_argument(
        "--rounds", type=int, default=2, help="the best counts; default: %(default)s"
    )
    parser.add_argument("--jars", required=True, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.rows < 1 or options.rounds < 1:
        parser.error("--rows and --rounds must be positive")
    # Every JVM and Python worker inherits this.
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:CORES])

    rates = measure(options)
    print(
        f"\nMillions of rows a second, over {options.rows:,} rows, with Spark {pyspark.__version__}"
        f" and Python {platform.python_version()}{sys.abiflags}. All results are equal."
    )
    compare(
        rates, "Scalar UDF:", "jynx", {"pickled": "PySpark pickled", "arrow": "PySpark Arrow"}, 2
    )
    compare(rates, "Batch form:", "jynx_frames", {"frames": "PySpark mapInPandas"}, 1)
    print_layouts(rates)


if __name__ == "__main__":
    main()
