"""The Python side of the table of inputs, where Java calls Python."""

from collections.abc import Callable
from datetime import datetime, timedelta
from decimal import Decimal
from typing import Any

DAY = timedelta(days=1)
RATE = Decimal("1.19")
ORDERS = [
    {"qty": i, "item": {"name": f"item{i}", "price": 0.5}, "tags": ["new", "sale"]}
    for i in range(100)
]


def same(value: Any) -> Any:
    return value


def successor(number: int) -> int:
    return number + 1


def next_day(moment: datetime) -> datetime:
    return moment + DAY


def with_tax(price: Decimal) -> Decimal:
    return price * RATE


# For a bridge that does not convert the type.
def successor_as_text(text: str) -> str:
    return str(successor(int(text)))


def next_day_as_text(text: str) -> str:
    return next_day(datetime.fromisoformat(text)).isoformat()


def with_tax_as_text(text: str) -> str:
    return str(with_tax(Decimal(text)))


def orders() -> list[dict[str, Any]]:
    return ORDERS


def worth(rows: Any) -> float:
    return sum(row["qty"] * row["item"]["price"] + len(row["tags"]) for row in rows)


def adder(step: int) -> Callable[[int], int]:
    return lambda number: number + step


plus0, plus1, plus2, plus3, plus4, plus5, plus6, plus7 = map(adder, range(8))


class Box:
    def __init__(self, content: int) -> None:
        self.content = content


def box(content: int) -> Box:
    return Box(content)


def unbox(box: Box) -> int:
    return box.content
