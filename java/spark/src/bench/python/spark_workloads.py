"""The functions that both Jynx and PySpark run: one of a row, and one of frames."""

import json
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
