"""Ten times the problem, against ourselves: time and peak memory, from text to checked steps."""

from fractions import Fraction

from solving import ours
from timing import heading, in_turns, peak_bytes, row, shown, verdict
from workloads import Chain, Evidence, Hypotheses

GOAL = 15
TURNS = 3


def _compare(random, name, kind, sizes):
    def drawn():
        problems = {size: kind.draw(random, size) for size in sizes}
        return {size: (problem.text(), problem.truth()) for size, problem in problems.items()}

    steps = {}

    def check(size, pair, answers):
        assert Fraction(answers[0]["value"]) == pair[size][1], (name, size)
        steps[size] = len(answers[0]["steps"])

    works = {size: lambda pair, size=size: ours(pair[size][0]) for size in sizes}
    times = in_turns(works, [[drawn() for _ in range(3)] for _ in range(TURNS)], check)
    peaks = {size: peak_bytes(work, drawn()) for size, work in works.items()}
    small, large = sizes
    slower, larger = times[large] / times[small], peaks[large] / peaks[small]
    row(
        f"{small:,} → {large:,} {name}",
        f"{steps[small]} → {steps[large]}",
        f"{shown(times[small])} → {shown(times[large])}",
        f"{slower:.1f}",
        f"{peaks[small] / 1e6:.2f} → {peaks[large] / 1e6:.2f} MB",
        f"{larger:.1f}",
        f"{GOAL}: {verdict(max(slower, larger) <= GOAL)}",
    )


def tenfold(random, _files):
    # The steps are counted because a derivation too long to read is left out, which saves time.
    heading("ten times the size", "steps", "time", "ratio", "peak memory", "ratio", "goal")
    for name, kind, size in [
        ("hypotheses", Hypotheses, 100),
        ("pieces of evidence", Evidence, 10),
        ("links in a chain", Chain, 3),
        ("links in a chain", Chain, 30),
    ]:
        _compare(random, name, kind, (size, 10 * size))
