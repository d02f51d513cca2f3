"""The Python side of the table `data`."""

import io
from collections.abc import Callable
from typing import Any, BinaryIO

import numpy as np
import pandas as pd


def frame(rows: list[dict[str, object]]) -> Any:
    return pd.DataFrame(rows)


def read(file: BinaryIO) -> int:
    count = 0
    while piece := file.read(1 << 20):
        count += len(piece)
    return count


def reader_of_bytes(count: int) -> Callable[[], int]:
    content = b"\1" * count
    return lambda: read(io.BytesIO(content))


class Tensor:
    """Has only DLPack's methods."""

    def __init__(self, array: Any) -> None:
        self.__array = array

    def __dlpack__(self, **options: Any) -> Any:
        return self.__array.__dlpack__(**options)

    def __dlpack_device__(self) -> Any:
        return self.__array.__dlpack_device__()


def floats(count: int, value: float, as_tensor: bool) -> Any:
    array = np.full(count, value, np.float32)
    return Tensor(array) if as_tensor else array
