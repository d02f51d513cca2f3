"""Data that the chosen modules share."""

import enum
from dataclasses import KW_ONLY, dataclass, field
from datetime import date
from decimal import Decimal
from typing import ClassVar, Literal, NamedTuple, TypedDict

from pydantic import BaseModel, Field
from typing_extensions import NotRequired

Mode = Literal["fast", "very-exact"]


class Size(enum.Enum):
    SMALL = 1
    LARGE = 2
    default = 3


@dataclass(frozen=True)
class Named:
    item_name: str


@dataclass(frozen=True)
class Item(Named):
    """Something to sell."""

    LIMIT: ClassVar[int] = 3
    price: Decimal
    size: Size
    _: KW_ONLY
    count: int = 1
    date: "date | None" = None
    parts: list["Item"] = field(default_factory=list)

    def total(self) -> Decimal:
        return self.price * self.count + sum(part.total() for part in self.parts)


class Point(NamedTuple):
    x: float
    y: float


class Options(TypedDict):
    mode: Mode
    top_k: NotRequired[int]


Headers = TypedDict("Headers", {"content-type": str, "class": int}, total=False)


class Customer(BaseModel):
    full_name: str = Field(alias="name")
    home: Point
