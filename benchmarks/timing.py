"""Medians of CPU time, and the table that reports them."""

import gc
import statistics
import time


def seconds(work, *arguments):
    gc.collect()
    start = time.process_time()
    result = work(*arguments)
    return time.process_time() - start, result


def median_time(work, inputs, check=None):
    """The median over different inputs. `check` sees each input with its result."""
    times = []
    for item in inputs:
        elapsed, result = seconds(work, item)
        times.append(elapsed)
        if check:
            check(item, result)
    return statistics.median(times)


def shown(elapsed):
    return f"{elapsed:.2f} s" if elapsed >= 1 else f"{elapsed * 1000:.3g} ms"


def heading(*columns):
    print(f"\n| {' | '.join(columns)} |\n|{'---|' * len(columns)}")


def row(*cells):
    print(f"| {' | '.join(map(str, cells))} |", flush=True)


def verdict(met):
    return "met" if met else "**missed**"
