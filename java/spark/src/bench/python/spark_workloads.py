"""The functions that both Jynx and PySpark run: one of a row, and one of frames."""

import json
import time
from collections.abc import Iterator
from typing import Any

Frames = Iterator[Any]


def numeric(x: float, y: float) -> float:
    return x * 0.75 + y * y


def numeric_frames(frames: Frames) -> Frames:
    for frame in frames:
        yield frame[["id"]].assign(result=frame.x * 0.75 + frame.y * frame.y)


def string(name: str) -> str:
    return name.strip().lower().replace(" ", "-")


def string_frames(frames: Frames) -> Frames:
    for frame in frames:
        yield frame[["id"]].assign(result=frame.name.map(string))


def parse(document: str) -> int:
    order = json.loads(document)
    return int(order["quantity"] * order["cents"])


def parse_frames(frames: Frames) -> Frames:
    for frame in frames:
        yield frame[["id"]].assign(result=frame.document.map(parse))


def alone(name: str, *arguments: object) -> float:
    """The nanoseconds that a function of a row takes in this process, with no bridge."""
    function, calls, times = globals()[name], range(10_000), []
    for _ in range(10):
        start = time.thread_time_ns()
        for _ in calls:
            function(*arguments)
        times.append(time.thread_time_ns() - start)
    return min(times) / len(calls)
