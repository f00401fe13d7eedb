"""A whole worked solution, as a document."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from symbayes.derivation import Calculation, Checked, Lemma, Misfit, Result
from symbayes.options import Detail
from symbayes.problem import Problem, Prove
from symbayes.render.answers import answer, asked
from symbayes.render.document import (
    Block,
    Document,
    Heading,
    Item,
    Line,
    Math,
    Notation,
    Paragraph,
    Steps,
)
from symbayes.render.reasons import roles
from symbayes.render.remarks import misfit, remark_blocks
from symbayes.render.setup import filled, opening
from symbayes.render.steps import StepWriter


@dataclass(frozen=True)
class Style:
    detail: Detail = "normal"
    digits: int = 4


def notation_of(problem: Problem) -> Notation:
    return Notation(problem.notation.get("not", "word"), problem.notation.get("and", "cap"))


Worded = list[tuple[Checked, list[Item]]]


def worded(
    problem: Problem, results: Sequence[Result], style: Style
) -> Iterator[tuple[Worded, Worded]]:
    """For each question, the steps to show before the answer and after it, each with its items."""
    writer = StepWriter(problem, style.detail, style.digits)
    for result in results:
        steps = [
            (step, writer.items(step)) for step in result.steps if _is_shown(step, result, style)
        ]
        yield steps, [(step, writer.items(step)) for step in result.aside]


def _is_shown(checked: Checked, result: Result, style: Style) -> bool:
    return (
        style.detail != "brief"
        or not isinstance(checked.step, Lemma)
        or isinstance(result.question, Prove)
    )


def page(problem: Problem, results: Sequence[Result], style: Style) -> Document:
    blocks = list(opening(problem))
    for number, (result, (steps, aside)) in enumerate(
        zip(results, worded(problem, results, style), strict=True), 1
    ):
        task = "Prove or refute " if isinstance(result.question, Prove) else "Find "
        label = f"Question {number}. " if len(results) > 1 else ""
        blocks.append(Heading((label + task, *asked(result.question))))
        blocks += [misfit(result.remark)] if isinstance(result.remark, Misfit) else []
        blocks += _working(result, steps)
        blocks.append(answer(problem, result, style.digits, _ending(steps)))
        blocks += remark_blocks(
            result, Steps(tuple(i for _, items in aside for i in items)), style.digits
        )
    proofs = all(isinstance(result.question, Prove) for result in results)
    kind = "Proof" if proofs else "Worked solution"
    return Document(filled(problem, problem.title), kind, tuple(blocks), notation_of(problem))


def _ending(steps: Worded) -> Math | None:
    """The form in which the last calculation left its value."""
    last = (
        steps[-1][1][-1].parts[-1] if steps and isinstance(steps[-1][0].step, Calculation) else None
    )
    return last.links[-1][1] if isinstance(last, Line) else None


def _working(result: Result, steps: Worded) -> Iterator[Block]:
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
    steps = (checked.step for checked in reversed(result.steps))
    texts = (roles(step.law) for step in steps if isinstance(step, Calculation))
    return next((Paragraph(text, "Solution.") for text in texts if text), None)
