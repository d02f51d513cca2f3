"""Checks what Python receives from Java, which the timed loops in workloads.py throw away."""

from typing import Any


def check_static(cls: Any) -> None:
    assert cls.add(2**40, 1) == 2**40 + 1


def check_string(target: Any) -> None:
    answer = target.echo("the quick brown fox")
    assert isinstance(answer, str)
    assert answer == "the quick brown fox"


def check_iteration(numbers: Any) -> None:
    assert type(numbers) not in (list, tuple), "this is a copy, not the live Java list"
    assert [float(number) for number in numbers] == [i * 0.5 for i in range(1000)]


def check_construction(cls: Any) -> None:
    assert cls().serial() + 1 == cls().serial()
