r"""Ends */ no comment, at C:\users, for <b> & {@code or
@deprecated. Grüße 🐍
"""

from __future__ import annotations

import asyncio
import datetime as dt
from collections.abc import AsyncIterator, Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from fractions import Fraction
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal, NewType, Optional
from uuid import UUID

from . import models
from .models import Item, Mode, Size

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    from shop.models import Customer, Headers, Options

Sku = NewType("Sku", str)


@dataclass
class Order:
    items: dict[Size, list[Item]]
    visits: int = field(init=False, default=0)


@dataclass
class List:
    """It has the name of one of Java's classes."""

    values: list[int]


def total(order: Order) -> Decimal:
    """Adds up the prices.

    Example:
        total(order)
    """
    assert all(isinstance(size, Size) for size in order.items)
    return sum((item.total() for items in order.items.values() for item in items), Decimal())


def visited(order: Order) -> Order:
    order.visits += 1
    return order


def larger(item: Item, *, by: int = 1) -> Item:
    return replace(item, size=Size.LARGE, count=item.count + by)


def describe(a: int, /, b: str = "b", *, new: bool, c: float | None = 0.5) -> str:
    return repr((a, b, new, c))


def find(sku: Sku, mode: Mode | None) -> Optional[str]:  # noqa: UP045
    return mode and f"{sku} {mode}"


def sign(number: int | float) -> Literal["+", "-"]:
    return "+" if number >= 0 else "-"


def shapes(
    pair: tuple[int, Size], many: tuple[str, ...], fixed: frozenset[int], point: models.Point
) -> tuple[str, set[int], models.Point]:
    return repr((pair, many, fixed, point)), set(fixed), point._replace(x=0)


def keys(options: Options, headers: Headers) -> tuple[str, Options]:
    return repr((options, headers)), options


def greet(customer: Customer) -> str:
    return customer.model_dump_json()


def values(
    day: dt.date, span: dt.timedelta, key: UUID, file: Path | str, data: bytes
) -> tuple[dt.datetime, UUID, Path, bytes]:
    return dt.datetime.combine(day, dt.time()) + span, key, Path(file) / "x", data[::-1]


def epoch() -> Annotated[dt.datetime, "aware"]:
    return dt.datetime.fromtimestamp(0, dt.timezone.utc)


def add(first: int, *rest: int) -> int:
    return first + sum(rest)


def spread(*sizes: Size, **extra: int) -> str:
    return repr((sizes, extra))


def append(numbers: list[int], more: Sequence[int], wrapped: List) -> None:
    numbers += [*more, *wrapped.values]


def loose(table: Mapping[str, Any], change: Callable[[Any], Any]) -> dict[str, Any]:
    return {key: change(value) for key, value in table.items()}


def third() -> Fraction:
    return Fraction(1, 3)


def wait(part: Fraction) -> float:
    return float(part * 3)


def column_sums(
    rows: np.ndarray[tuple[int, int], np.dtype[np.float64]],
) -> NDArray[np.float32]:
    return rows.sum(axis=0).astype("float32")


def counting(item: Item) -> Iterator[Item]:
    while True:
        yield item
        item = larger(item)


async def later(item: Item) -> Item | None:
    await asyncio.sleep(0)
    return item


async def pause() -> None:
    await asyncio.sleep(0)


async def ticks(count: int) -> AsyncIterator[int]:
    for tick in range(count):
        yield tick


async def parts(item: Item) -> AsyncIterator[Item]:
    for part in item.parts:
        yield part


def _hidden(value: int | str) -> None: ...
