"""From a solution to its document, pictures included, in each format that needs no other program."""

import json
import statistics
from contextlib import suppress
from pathlib import Path

from timing import heading, row, seconds, shown, verdict

import symbayes

WORKED = Path(__file__).parent.parent / "worked"
FORMATS = ("text", "latex", "markdown", "html")
GOAL = 0.02


def _problems(paths):
    """Those in worked/, and in any JSON-lines files that are given."""
    yield from sorted(WORKED.glob("*.bayes"))
    for path in (path for path in paths if path.suffix == ".jsonl"):
        lines = path.read_text("utf-8").splitlines()
        yield from (json.loads(line)["text"] for line in lines if line)


def writing(_random, paths):
    heading("format", "problems", "median", "slowest", "under 20 ms", "goal for the median")
    for form in FORMATS:
        symbayes.prove().render(form)  # loads the writer
        times = []
        for problem in _problems(paths):
            # Solved afresh for each format, since a solution keeps its pictures' numbers.
            with suppress(symbayes.ProblemError):
                times.append(seconds(symbayes.solve(problem).render, form)[0])
        middle, quick = statistics.median(times), sum(time < GOAL for time in times)
        goal = f"20 ms: {verdict(middle < GOAL)}"
        row(form, len(times), shown(middle), shown(max(times)), quick, goal)
