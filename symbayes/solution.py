"""The Python interface to solving."""

from collections.abc import Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

import sympy

from symbayes.algebra.exact import to_sympy
from symbayes.derivation import Checked, Result
from symbayes.engine import Engine, read
from symbayes.errors import ProblemError
from symbayes.files import read_text
from symbayes.language import Source, parse
from symbayes.outcome import Bounds, Decided, Exact, Several
from symbayes.render import latex, text
from symbayes.render.data import STATUS, Data, question_text
from symbayes.render.document import Detail
from symbayes.render.page import Style, notation_of, page
from symbayes.render.unicode_math import UnicodeMath

_BAYES = """
title: Bayes' rule
prove: P(A | B) = P(B | A) P(A) / P(B)
prove: P(A | B) = P(B | A) P(A) / (P(B | A) P(A) + P(B | not A) P(not A))
"""


@dataclass(frozen=True)
class Answer:
    """The answer to one question. Its numbers and formulas are SymPy's, and exact."""

    question: str
    status: str
    value: sympy.Basic | None = None
    values: tuple[sympy.Expr, ...] = ()
    low: sympy.Expr | None = None
    high: sympy.Expr | None = None
    steps: tuple[Checked, ...] = ()


class Solution:
    """The answers to a problem's questions, in order."""

    def __init__(self, engine: Engine, results: Sequence[Result]) -> None:
        self._engine, self._problem, self._results = engine, engine.problem, tuple(results)

    @property
    def answers(self) -> tuple[Answer, ...]:
        show = UnicodeMath(notation_of(self._problem))
        return tuple(
            Answer(
                question_text(show, r.question),
                STATUS[type(r.outcome)],
                **_numbers(r),
                steps=r.steps,
            )
            for r in self._results
        )

    def to_dict(self, *, detail: Detail = "normal") -> dict[str, Any]:
        return {"answers": Data(self._problem, Style(detail)).answers(self._results)}

    def to_text(self, *, detail: Detail = "normal", colour: bool = False) -> str:
        return text.write(page(self._problem, self._results, Style(detail)), colour)

    def to_latex(self, *, detail: Detail = "normal") -> str:
        return latex.write(page(self._problem, self._results, Style(detail)))

    def __str__(self) -> str:
        return self.to_text()


def _numbers(result: Result) -> dict[str, Any]:
    match result.outcome:
        case Exact(value):
            return {"value": to_sympy(value)}
        case Decided(truth):
            return {"value": sympy.true if truth else sympy.false}
        case Several(values):
            return {"values": tuple(map(to_sympy, values))}
        case Bounds(low, high):
            return {
                "low": -sympy.oo if low.value is None else to_sympy(low.value),
                "high": sympy.oo if high.value is None else to_sympy(high.value),
            }
    return {}


def solve(problem: str | PathLike[str], *, steps: bool = True) -> Solution:
    """Answer every question of a problem, given as its text or as the `Path` of its file.

    A `str` is always the text itself. Raises `ProblemError` if the problem is at fault.
    """
    return _solved(parse(problem if isinstance(problem, str) else read_text(Path(problem))), steps)


def _solved(source: Source, steps: bool) -> Solution:
    engine = Engine(read(source), steps)
    if not engine.problem.questions:
        raise ProblemError("syntax", "There is no question. Add a line such as 'P(A | B) = ?'.")
    return Solution(engine, [engine.answer(question) for question in engine.problem.questions])


def prove(claim: str | None = None) -> Solution:
    """Prove or refute a claim such as `P(A and B) <= P(A)`. With none, derive Bayes' rule.

    Givens may come first, on their own lines or before a `;`.
    """
    return _solved(parse(_BAYES if claim is None else claim, last_is_claim=True), steps=True)
