"""From text to checked steps with their LaTeX, beside other tools and alone."""

import json
import re
from fractions import Fraction
from random import Random

import peers
from timing import heading, median_time, row, seconds, shown, verdict
from workloads import Evidence, Hypotheses

import symbayes


def ours(text):
    return symbayes.solve(text).to_dict()["answers"]


def our_time(problems):
    truths = {problem.text(): problem.truth() for problem in problems}

    def check(text, answers):
        assert Fraction(answers[0]["value"]) == truths[text]

    return median_time(ours, truths, check)


def beside_peers(random: Random, _files):
    heading("work", "ours", "peer", "peer's time", "times faster", "goal")
    for name, kind, size, runs in [
        ("the drug test", Evidence, 1, 60),
        ("100 hypotheses", Hypotheses, 100, 5),
        ("5 pieces of evidence", Evidence, 5, 3),
    ]:
        problems = [kind.draw(random, size) for _ in range(runs * 4)]
        mine = our_time(problems)

        def agrees(problem, value):
            assert value == problem.truth()

        theirs = median_time(peers.sympy_stats, problems[:runs], agrees)
        ratio = theirs / mine
        row(
            name,
            shown(mine),
            "`sympy.stats`",
            shown(theirs),
            f"{ratio:.1f}",
            f"10: {verdict(ratio >= 10)}",
        )


def alone(random: Random, _files):
    heading("work", "ours", "goal")
    for name, kind, size in [
        ("1,000 hypotheses", Hypotheses, 1000),
        ("100 pieces of evidence", Evidence, 100),
    ]:
        mine = our_time([kind.draw(random, size) for _ in range(5)])
        row(name, shown(mine), f"0.5 s: {verdict(mine < 0.5)}")


def _problems(random, path):
    """The problems of a JSON-lines file; a problem file; or random queries on a bare network."""
    text = path.read_text("utf-8")
    if path.suffix == ".jsonl":
        return [json.loads(line)["text"] for line in text.splitlines() if line]
    if "= ?" in text:
        return [text]
    variables = re.findall(r"^partition (.+): (.+)$", text, re.MULTILINE)
    queries = []
    for _ in range(8):
        chosen = random.sample(variables, 4)
        asked, *seen = (f"{name} = {random.choice(values.split(', '))}" for name, values in chosen)
        queries.append(f"{text}\nP({asked} | {', '.join(seen)}) = ?")
    return queries


def _answers_or_none(text):
    try:
        return ours(text)
    except symbayes.ProblemError:
        return []


def files(random: Random, paths):
    if paths:
        heading(
            "file", "problems", "median", "slowest", "goal", "exact answers with a full derivation"
        )
    for path in paths:
        runs = [seconds(_answers_or_none, text) for text in _problems(random, path)]
        times = sorted(elapsed for elapsed, _ in runs)
        exact = [a for _, answers in runs for a in answers if a["status"] == "exact"]
        derived = sum(
            all(s["rule"] not in ("solver", "elimination") for s in a["steps"]) for a in exact
        )
        middle, slowest = times[len(times) // 2], times[-1]
        row(
            path.name,
            len(runs),
            shown(middle),
            shown(slowest),
            f"1 s: {verdict(slowest < 1)}",
            f"{derived} of {len(exact)}",
        )
