"""Work that never leaves Python: calls, allocation, strings, a dict and a sort."""

import time

COUNT = 100_000


def fibonacci(n: int) -> int:
    return n if n < 2 else fibonacci(n - 1) + fibonacci(n - 2)


def work() -> None:
    assert fibonacci(26) == 121_393
    numbers = {str(i): i for i in range(COUNT)}
    keys = sorted(numbers, key=lambda key: key[::-1])
    assert sum(numbers[key] for key in keys) == COUNT * (COUNT - 1) // 2


def time_once() -> int:
    start = time.perf_counter_ns()
    work()
    return time.perf_counter_ns() - start


def best_time(repeats: int) -> int:
    """The shortest of that many runs, in nanoseconds."""
    return min(time_once() for _ in range(repeats))
