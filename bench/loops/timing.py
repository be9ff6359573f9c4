"""Runs and times one of a program's loops. A loop is a generator that yields after each iteration.

A comment `slow: ID` marks each line at fault, with the finding that it should get.
"""

import argparse
import fcntl
import json
import os
import statistics
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from itertools import islice, pairwise

Loop = Iterator[None]
LOOPS: dict[str, Callable[[bool], Loop]] = {}
WARM_UP = 10
TIMED = 60


def loop(function: Callable[[bool], Loop]) -> Callable[[bool], Loop]:
    LOOPS[function.__name__] = function
    return function


def arguments(description: str | None) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("name", choices=LOOPS)
    parser.add_argument("--fixed", action="store_true", help="run the twin without the fault")
    return parser


@contextmanager
def turn_on_gpu() -> Iterator[None]:
    """Programs that share the file LOOPS_LOCK use the GPU one at a time."""
    if "LOOPS_LOCK" not in os.environ:
        yield
        return
    with open(os.environ["LOOPS_LOCK"], "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield
        fcntl.flock(lock, fcntl.LOCK_UN)  # A forked worker may still have the file open.


def measure(
    iterations: Loop,
    synchronize: Callable[[], object],
    profiler: AbstractContextManager[object] | None = None,
) -> None:
    """Prints the mean, which includes the wait for the GPU at the end, and the host's median."""
    for _ in islice(iterations, WARM_UP):
        pass
    synchronize()
    with profiler or nullcontext():
        times = [time.perf_counter_ns()]
        for _ in islice(iterations, TIMED):
            times.append(time.perf_counter_ns())
        synchronize()
        mean = (time.perf_counter_ns() - times[0]) // TIMED
    median = statistics.median_high(end - start for start, end in pairwise(times))
    print(json.dumps({"iterations": TIMED, "mean_ns": mean, "median_ns": median}), flush=True)
