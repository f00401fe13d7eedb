"""The problems in worked/: right answers, current solutions and a complete index.

With UPDATE_WORKED=1 in the environment, the solutions are rewritten.
"""

import os
import re
from fractions import Fraction
from functools import cache
from itertools import product
from pathlib import Path

import pytest
import sympy

import symbayes

WORKED = Path(__file__).parent.parent / "worked"
NAMES = sorted(path.stem for path in WORKED.glob("*.bayes"))


def alarm_answers() -> list[str]:
    """P(A) and P(B | J, M), by summing the joint table."""

    def chance(happens: int, thousandths: int) -> Fraction:
        return Fraction(thousandths if happens else 1000 - thousandths, 1000)

    alarm = {(1, 1): 950, (1, 0): 940, (0, 1): 290, (0, 0): 1}
    sounds, both_ring = Fraction(0), [Fraction(0), Fraction(0)]
    for b, e, a in product((0, 1), repeat=3):
        joint = chance(b, 1) * chance(e, 2) * chance(a, alarm[b, e])
        sounds += a * joint
        both_ring[b] += joint * chance(1, 900 if a else 50) * chance(1, 700 if a else 10)
    burglary = both_ring[1] / sum(both_ring)
    assert round(float(burglary), 3) == 0.284  # the textbook's figure
    return [str(sounds), str(burglary)]


# None of these comes from the program's output. A pair is a lower and an upper bound.
ANSWERS: dict[str, list[str | tuple[str, str]]] = {
    "bayes-rule": ["proved"],
    "bayes-rule-expanded": ["proved"],
    "bloggers": ["13/20", "5/13"],
    "burglary-alarm": [*alarm_answers()],
    "comedy": ["1/10", "7/25", "49/85"],
    "drug-test": ["60/79"],
    "inverse-fallacy": ["refuted"],
    "long-hair": ["1/25", "1/4", "12/25", "1/50", "2/27"],
    "modifier": ["7/4", "3/4", "1/2", "1/2"],
    "monty-hall": ["1/3", "2/3"],
    "rain": ["5/6"],
    "restroom-queue": ["98/123"],
    "smokers": ["7/40"],
    "symbolic": ["p*s/(p*s + f*(1 - p))"],
    "tea-and-coffee": [("7/10 + 6/10 - 1", "6/10")],
    "titanic-counts": ["38/99", "61/99", "577/891", "233/314"],
    # Of the 342 who survived and the 549 who did not, 233 and 81 were female, and 136 and 80 were
    # in first class. So were 94 of the 314 females, and 91 of those survived.
    "titanic": [
        *["342/891", "577/891", "233/314", "(233/342) / (314/891)", "91/94", "91/94"],
        "342/891 * (233/342) / (314/891) * (136/342) / (216/891)",
        "(233 * 136/342) / (233 * 136/342 + 81 * 80/549)",
    ],
    "two-tests": ["3600/3619", "72000/6241", "3600/3619"],
}


@cache
def solved(name: str) -> symbayes.Solution:
    return symbayes.solve(WORKED / f"{name}.bayes")


def same(found: str, expected: str) -> bool:
    return bool(sympy.cancel(sympy.sympify(found) - sympy.sympify(expected)) == 0)


@pytest.mark.parametrize("name", NAMES)
def test_the_answers_are_right_and_derived(name: str) -> None:
    for answer, expected in zip(solved(name).to_dict()["answers"], ANSWERS[name], strict=True):
        if isinstance(expected, tuple):
            assert answer["status"] == "bounds"
            assert same(answer["low"], expected[0])
            assert same(answer["high"], expected[1])
        elif expected in ("proved", "refuted"):
            assert answer["status"] == expected
        else:
            assert answer["status"] == "exact"
            assert same(answer["value"], expected)
        rules = {step["rule"] for step in answer["steps"]}
        assert rules
        assert not rules & {"solver", "elimination"}


@pytest.mark.parametrize("ending", ["txt", "tex"])
@pytest.mark.parametrize("name", NAMES)
def test_the_solution_is_current(name: str, ending: str) -> None:
    path = WORKED / f"{name}.{ending}"
    current = solved(name).to_text() if ending == "txt" else solved(name).to_latex()
    if os.environ.get("UPDATE_WORKED") == "1":
        path.write_text(current, encoding="utf-8", newline="\n")
    assert path.read_text(encoding="utf-8") == current, "UPDATE_WORKED=1 rewrites this file"


def test_the_index_links_to_every_file_and_no_other() -> None:
    index = (WORKED / "README.md").read_text(encoding="utf-8")
    expected = {f"{name}.{ending}" for name in NAMES for ending in ("bayes", "txt", "tex")}
    expected |= {path.name for path in WORKED.glob("*.csv")} | {"class"}
    assert set(re.findall(r"\]\(([^)/]+)\)", index)) == expected
    assert {path.name for path in WORKED.glob("*.t[ex][xt]")} <= expected
    assert sorted(ANSWERS) == NAMES
