"""Times one row from Jython. Arguments: ROW WARM_UPS ITERATIONS MILLISECONDS PREFIX."""

import sys

import workloads
from java.lang import System

BATCH = 1000


def noop():
    call = workloads.noop
    for _ in range(BATCH):
        result = call()
    assert result is None


def add():
    call = workloads.add
    for i in range(BATCH):
        result = call(i, 1)
    assert result == BATCH


def str32():
    call = workloads.upper
    for _ in range(BATCH):
        result = call("the quick brown fox jumps over a")
    assert result == "THE QUICK BROWN FOX JUMPS OVER A"


def kwargs():
    call = workloads.scale
    for _ in range(BATCH):
        result = call(1.5, by=2.0)
    assert result == 3.0


def method():
    counter = workloads.Counter()
    for _ in range(BATCH):
        result = counter.bump(1)
    assert result == BATCH


def list_in():
    call, numbers = workloads.total, [i * 0.5 for i in range(1000)]
    for _ in range(BATCH):
        result = call(numbers)
    assert result == sum(numbers)


def nanoseconds_a_call(row, milliseconds):
    start, batches = System.nanoTime(), 0
    while System.nanoTime() - start < milliseconds * 1000000:
        row()
        batches += 1
    return float(System.nanoTime() - start) / (batches * BATCH)


def main(name, warm_ups, iterations, milliseconds, prefix):
    rounds = range(int(warm_ups) + int(iterations))
    times = [nanoseconds_a_call(globals()[name], int(milliseconds)) for _ in rounds]
    timed = sorted(times[int(warm_ups) :])
    print(prefix + str(timed[len(timed) // 2]))


main(*sys.argv[1:])
