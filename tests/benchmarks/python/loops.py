"""The rows of the table of inputs in which Python calls Java. Each checks its last answer."""

from typing import Any


def py_method(callee: Any, n: int) -> None:
    for i in range(n):
        result = callee.next(i)
    assert result == n


def py_field(callee: Any, n: int) -> None:
    first = callee.count
    for _ in range(n):
        callee.count += 1
    assert callee.counted() == first + n


def py_object(callee: Any, n: int) -> None:
    other = callee.shape(3)
    for _ in range(n):
        result = callee.same(other)
    assert result.sides() == 3


def py_greek(callee: Any, n: int) -> None:
    text = "ξεσκεπάζω την ψυχοφθόρα βδελυγμί"
    for _ in range(n):
        result = callee.echo(text)
    assert result == text


def py_classes(callee: Any, n: int) -> None:
    shapes = [callee.shape(sides) for sides in range(3, 8)]
    result = 0
    for shape in shapes * (n // len(shapes)):
        result += shape.sides()
    assert result == 5 * n


def py_overloads(callee: Any, n: int) -> None:
    values = [2**40, 1.5, "text", True]
    result = 0
    for value in values * (n // len(values)):
        result += callee.kind(value)
    assert result == (1 + 10 + 100 + 1000) * n // len(values)


def py_callback(callee: Any, n: int) -> None:
    assert callee.sumOf(lambda x: x + 1, n) == n * (n + 1) // 2
