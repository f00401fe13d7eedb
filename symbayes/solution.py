"""The Python interface to solving."""

from collections.abc import Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

import sympy

from symbayes.algebra.exact import to_sympy
from symbayes.derivation import Checked, Result
from symbayes.errors import ProblemError
from symbayes.files import read_text
from symbayes.language import parse
from symbayes.options import METHODS, Detail, Method
from symbayes.outcome import Bounds, Decided, Exact, Several
from symbayes.problem import Supply
from symbayes.render import latex, text
from symbayes.render.data import STATUS, Data, question_text
from symbayes.render.page import Style, notation_of, page
from symbayes.render.unicode_math import UnicodeMath
from symbayes.session import Session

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

    def __init__(self, session: Session, results: Sequence[Result]) -> None:
        self._session, self._problem, self._results = session, session.problem, tuple(results)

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


def solve(
    problem: str | PathLike[str],
    *,
    data: Any = None,
    method: Method | None = None,
    steps: bool = True,
) -> Solution:
    """Answer every question of a problem, given as its text or as the `Path` of its file.

    A `str` is always the text itself. `data` is a pandas or Polars frame, or a list of dicts, and
    takes the place of the file on a `data:` line. Raises `ProblemError` if the problem is at fault.
    """
    if method not in (None, *METHODS):
        raise ValueError(f"method must be one of {', '.join(METHODS)}")
    text, folder = text_and_folder(problem)
    return solved(Session(parse(text), Supply(folder, data), steps, method))


def text_and_folder(problem: str | PathLike[str]) -> tuple[str, Path]:
    return (
        (problem, Path())
        if isinstance(problem, str)
        else (read_text(Path(problem)), Path(problem).parent)
    )


def solved(session: Session) -> Solution:
    if not session.problem.questions:
        raise ProblemError("syntax", "There is no question. Add a line such as 'P(A | B) = ?'.")
    return Solution(session, [session.answer(question) for question in session.problem.questions])


def prove(claim: str | None = None) -> Solution:
    """Prove or refute a claim such as `P(A and B) <= P(A)`. With none, derive Bayes' rule.

    Givens may come first, on their own lines or before a `;`.
    """
    return solved(Session(parse(_BAYES if claim is None else claim, last_is_claim=True)))
