"""A whole worked solution, as a document."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from symbayes.derivation import Calculation, Checked, Lemma, Result
from symbayes.problem import Problem, Prove
from symbayes.render.answers import answer, asked
from symbayes.render.document import (
    Block,
    Detail,
    Document,
    Heading,
    Item,
    Line,
    Math,
    Notation,
    Paragraph,
    Steps,
)
from symbayes.render.reasons import bayes_parts
from symbayes.render.setup import filled, opening
from symbayes.render.steps import StepWriter


@dataclass(frozen=True)
class Style:
    detail: Detail = "normal"
    digits: int = 4


def notation_of(problem: Problem) -> Notation:
    return Notation(problem.notation.get("not", "word"), problem.notation.get("and", "cap"))


def worded(
    problem: Problem, results: Sequence[Result], style: Style
) -> list[list[tuple[Checked, list[Item]]]]:
    """For each question, the steps to show, each with its items."""
    writer = StepWriter(problem, style.detail, style.digits)
    return [
        [(step, writer.items(step)) for step in result.steps if _is_shown(step, result, style)]
        for result in results
    ]


def _is_shown(checked: Checked, result: Result, style: Style) -> bool:
    return (
        style.detail != "brief"
        or not isinstance(checked.step, Lemma)
        or isinstance(result.question, Prove)
    )


def page(problem: Problem, results: Sequence[Result], style: Style) -> Document:
    blocks = list(opening(problem))
    for number, (result, steps) in enumerate(
        zip(results, worded(problem, results, style), strict=True), 1
    ):
        task = "Prove or refute " if isinstance(result.question, Prove) else "Find "
        label = f"Question {number}. " if len(results) > 1 else ""
        blocks.append(Heading((label + task, *asked(result.question))))
        blocks += _working(result, steps)
        blocks.append(answer(problem, result, style.digits, _ending(steps)))
    proofs = all(isinstance(result.question, Prove) for result in results)
    kind = "Proof" if proofs else "Worked solution"
    return Document(filled(problem, problem.title), kind, tuple(blocks), notation_of(problem))


def _ending(steps: list[tuple[Checked, list[Item]]]) -> Math | None:
    """The form in which the last calculation left its value."""
    last = (
        steps[-1][1][-1].parts[-1] if steps and isinstance(steps[-1][0].step, Calculation) else None
    )
    return last.links[-1][1] if isinstance(last, Line) else None


def _working(result: Result, steps: list[tuple[Checked, list[Item]]]) -> Iterator[Block]:
    for checked, items in steps:
        if isinstance(checked.step, Lemma):
            why = "An intersection is the same in either order, so the product rule gives it in two ways."
            yield Paragraph((why,), "Bayes’ rule.")
            yield Steps(tuple(items))
    numbered = [
        item for checked, items in steps if not isinstance(checked.step, Lemma) for item in items
    ]
    if numbered:
        if plan := _plan(result):
            yield plan
        elif len(numbered) < len([item for _, items in steps for item in items]):
            yield Paragraph(("We use it as follows.",), "Solution.")
        yield Steps(tuple(numbered))


def _plan(result: Result) -> Paragraph | None:
    """Names the four parts of Bayes' rule, where it turns a prior into a posterior."""
    for checked in reversed(result.steps):
        step = checked.step
        if isinstance(step, Calculation) and (parts := bayes_parts(step.law)):
            likelihood, prior, evidence = parts
            text = (
                "Bayes’ rule turns the prior ",
                prior,
                " into the posterior ",
                step.target,
                ". It needs the likelihood ",
                likelihood,
                " and the evidence ",
                evidence,
                ".",
            )
            return Paragraph(text, "Solution.")
    return None
