"""The rows of the table of interfaces, as loops that check their last answer.

Both Jython 2.7 and CPython run this. The target is workloads.py or its likeness in Java.
"""

NUMBERS = [i * 0.5 for i in range(1000)]


def noop(target, n):
    call = target.noop
    for _ in range(n):
        result = call()
    assert result is None


def add(target, n):
    call = target.add
    for i in range(n):
        result = call(i, 1)
    assert result == n


def str32(target, n):
    call = target.upper
    for _ in range(n):
        result = call("the quick brown fox jumps over a")
    assert result == "THE QUICK BROWN FOX JUMPS OVER A"


def kwargs(target, n):
    call = target.scale
    for _ in range(n):
        result = call(1.5, by=2.0)
    assert result == 3.0


def method(target, n):
    counter = target.counter
    first = counter.bump(1000)
    for _ in range(n):
        result = counter.bump(1)
    assert result == first + n


def list_in(target, n):
    call = target.total
    for _ in range(n):
        result = call(NUMBERS)
    assert result == sum(NUMBERS)


def list_out(target, n):
    call = target.floats
    for _ in range(n):
        result = sum(call())
    assert result == sum(NUMBERS)


def in_stream(streams, target, row, n):
    """Here the loop, and the check, are in Java."""
    callbacks = {
        "noop": target.noop,
        "add": target.add,
        "str32": target.upper,
        "method": target.counter.bump,
        "list_in": target.total,
        "list_out": target.floats,
    }
    getattr(streams, row)(callbacks[row], n)
