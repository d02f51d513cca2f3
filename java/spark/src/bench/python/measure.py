"""Times each way of running the workloads in one Spark application, and writes the times as JSON.

compare.py submits this. Both engines run in the same executors on the same cached rows; Jynx's Java
API is reached through py4j, which carries no rows.
"""

import json
import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import spark_workloads
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as sql

PARTITIONS = 4
TURN_SECONDS = 2
"""A way repeats for this long in each round, so a fast one is as warmed up as a slow one."""
ORDER = "id, concat('item-', id % 997) item, id % 9 quantity, id % 5000 cents"


@dataclass(frozen=True)
class Workload:
    function: str
    result: str
    columns: dict[str, str]


WORKLOADS = {
    "numeric": Workload("numeric", "double", {"x": "id / 7d", "y": "id % 1000 / 8d"}),
    "string": Workload(
        "string", "string", {"name": "concat(' Customer ', id, ' of Shop ', id % 97)"}
    ),
    "JSON": Workload(
        "parse",
        "long",
        {"document": f"to_json(struct({ORDER}))"},
    ),
}


def ways(spark: SparkSession, work: Workload) -> dict[str, Callable[[DataFrame], DataFrame]]:
    jynx = spark._jvm.dev.jynx
    of_rows = getattr(spark_workloads, work.function)
    of_frames = getattr(spark_workloads, f"{work.function}_frames")
    schema = f"id long, result {work.result}"

    def reference(function: Callable[..., object]) -> object:
        return jynx.function.PythonFunction.of(function.__module__, function.__name__)

    def jynx_udf(data: DataFrame, batch_rows: int | None = None) -> DataFrame:
        spark.conf.unset("spark.jynx.batchRows")
        if batch_rows:
            spark.conf.set("spark.jynx.batchRows", batch_rows)
        jynx.spark.JynxSpark.udf(spark._jsparkSession, reference(of_rows), work.result).register(
            "f"
        )
        return data.select("id", sql.call_function("f", *work.columns).alias("result"))

    def jynx_frames(data: DataFrame) -> DataFrame:
        mapped = jynx.spark.JynxSpark.mapInPandas(data._jdf, reference(of_frames), schema)
        return DataFrame(mapped, spark)

    def pyspark_udf(data: DataFrame, *, arrow: bool) -> DataFrame:
        function = sql.udf(of_rows, work.result, useArrow=arrow)
        return data.select("id", function(*work.columns).alias("result"))

    # Once is enough to show what a crossing for each row costs.
    unbatched = {"jynx_unbatched": lambda data: jynx_udf(data, 1)}
    return (unbatched if work.function == "numeric" else {}) | {
        "jynx": jynx_udf,
        "pickled": lambda data: pyspark_udf(data, arrow=False),
        "arrow": lambda data: pyspark_udf(data, arrow=True),
        "jynx_frames": jynx_frames,
        "frames": lambda data: data.mapInPandas(of_frames, schema),
    }


def cpu_seconds(process: int) -> float:
    """What a process and its descendants have used."""
    try:
        fields = Path(f"/proc/{process}/stat").read_text().rpartition(")")[2].split()
    except OSError:
        return 0
    own = sum(map(int, fields[11:15])) / os.sysconf("SC_CLK_TCK")
    return own + sum(map(cpu_seconds, children(process)))


def children(process: int) -> Iterator[int]:
    for listing in Path(f"/proc/{process}/task").glob("*/children"):
        # A thread may end meanwhile.
        with suppress(OSError):
            yield from map(int, listing.read_text().split())


def run(results: DataFrame) -> dict[str, object]:
    """The times, and a digest that ties each result to its row."""
    digest = results.selectExpr("count(result)", "bit_xor(xxhash64(id, result))")
    # The parent is the driver's JVM, from which the executors and PySpark's workers descend.
    cpu, start = cpu_seconds(os.getppid()), time.perf_counter()
    row = digest.collect()[0]
    wall = time.perf_counter() - start
    return {"wall": wall, "cpu": cpu_seconds(os.getppid()) - cpu, "digest": list(row)}


def alone(spark: SparkSession, work: Workload, data: DataFrame) -> list[float]:
    """What the function itself takes in Jynx's Python, and in PySpark's."""
    jynx = spark._jvm.dev.jynx
    reference = jynx.function.PythonFunction.of("spark_workloads", "alone")
    jynx.spark.JynxSpark.udf(spark._jsparkSession, reference, "double").register("alone")
    arguments = [sql.lit(work.function), *work.columns]
    row = spark.createDataFrame(data.tail(1), data.schema)
    calls = [
        sql.call_function("alone", *arguments),
        sql.udf(spark_workloads.alone, "double", useArrow=False)(*arguments),
    ]
    return [row.select(call).collect()[0][0] for call in calls]


def main(rows: int, seconds: float, names: list[str], output: Path) -> None:
    spark = SparkSession.builder.getOrCreate()
    spark.sparkContext.setLogLevel("ERROR")
    report = {}
    for name in names:
        work = WORKLOADS[name]
        columns = [f"{expression} as {column}" for column, expression in work.columns.items()]
        data = spark.range(0, rows, 1, PARTITIONS).selectExpr("id", *columns).cache()
        data.count()
        chosen = ways(spark, work)
        runs = {way: [] for way in chosen}
        end = time.monotonic() + seconds
        rounds = 0
        while rounds < 2 or time.monotonic() < end:
            for way, apply in chosen.items():
                turn_end = time.monotonic() + TURN_SECONDS
                while time.monotonic() < turn_end:
                    runs[way].append(run(apply(data)))
            rounds += 1
        report[name] = {"runs": runs, "alone": alone(spark, work, data)}
        data.unpersist(blocking=True)
    output.write_text(json.dumps(report))
    spark.stop()


if __name__ == "__main__":
    main(int(sys.argv[1]), float(sys.argv[2]), sys.argv[3].split(","), Path(sys.argv[4]))
