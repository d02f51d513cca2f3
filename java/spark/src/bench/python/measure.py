"""Times each way of running the workloads in one Spark application, and writes the times as JSON.

compare.py submits this. Both engines run in the same executors on the same cached rows; Jynx's Java
API is reached through py4j, which carries no rows.
"""

import json
import sys
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import spark_workloads
from pyspark.sql import DataFrame, SparkSession
from pyspark.sql import functions as sql

PARTITIONS = 4
WARM_UP_SHARE = 10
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

    return {
        "jynx": jynx_udf,
        "jynx_unbatched": lambda data: jynx_udf(data, 1),
        "pickled": lambda data: pyspark_udf(data, arrow=False),
        "arrow": lambda data: pyspark_udf(data, arrow=True),
        "jynx_frames": jynx_frames,
        "frames": lambda data: data.mapInPandas(of_frames, schema),
    }


def run(results: DataFrame) -> tuple[float, list[int]]:
    """The seconds, and a digest that ties each result to its row."""
    digest = results.selectExpr("count(result)", "bit_xor(xxhash64(id, result))")
    start = time.perf_counter()
    row = digest.collect()[0]
    return time.perf_counter() - start, list(row)


def main(rows: int, rounds: int, output: Path) -> None:
    spark = SparkSession.builder.getOrCreate()
    spark.sparkContext.setLogLevel("ERROR")
    report = {}
    for name, work in WORKLOADS.items():
        columns = [f"{expression} as {column}" for column, expression in work.columns.items()]
        data = spark.range(0, rows, 1, PARTITIONS).selectExpr("id", *columns).cache()
        data.count()
        chosen = ways(spark, work)
        for way in chosen.values():
            run(way(data.where(f"id % {WARM_UP_SHARE} = 0")))
        runs = {way: [] for way in chosen}
        for _ in range(rounds):
            for way, apply in chosen.items():
                runs[way].append(run(apply(data)))
        report[name] = runs
        data.unpersist(blocking=True)
    output.write_text(json.dumps(report))
    spark.stop()


if __name__ == "__main__":
    main(int(sys.argv[1]), int(sys.argv[2]), Path(sys.argv[3]))
