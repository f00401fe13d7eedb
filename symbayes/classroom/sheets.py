"""The sheet that students get, and the key that they do not."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from symbayes.algebra.nodes import SURE, TOTAL, Count, Odds, Prob, Typed, find
from symbayes.classroom.variants import Paper
from symbayes.printable import Printable
from symbayes.problem import Definition, Given, Problem, Question
from symbayes.render.answers import phrase, task
from symbayes.render.document import Block, Document, Heading, Paragraph, Text, Title
from symbayes.render.page import Style, solutions
from symbayes.render.setup import filled, opening
from symbayes.solution import Solution

_MOST_SENTENCES = 30


class Sheets(Printable):
    def __init__(self, papers: Sequence[Paper], is_key: bool) -> None:
        self._papers, self._is_key = papers, is_key

    def _document(self, style: Style) -> Document:
        problems = [solution.session.problem for solution in self._papers[0].solutions]
        blocks = (
            block
            for i, paper in enumerate(self._papers)
            for block in self._paper(paper, i > 0, style)
        )
        return Document(
            "Key" if self._is_key else "Problem sheet", tuple(blocks), style.notation(problems[0])
        )

    def _paper(self, paper: Paper, starts_page: bool, style: Style) -> Iterator[Block]:
        titles = [filled(s.session.problem, s.session.problem.title) for s in paper.solutions]
        title = titles[0] if len(titles) == 1 and titles[0] else "Problem sheet"
        yield Title(title, "Key" if self._is_key else "Questions", starts_page)
        yield Paragraph((paper.identifier,), "Variant:")
        yield from [Paragraph((paper.student,), "For:")] * bool(paper.student)
        for number, solution in enumerate(paper.solutions, 1):
            problem = solution.session.problem
            yield from [Heading((f"Problem {number}. {titles[number - 1]}".strip(),))] * (
                len(titles) > 1
            )
            if self._is_key:
                yield from (*opening(problem), *solutions(problem, solution.results, style))
            else:
                yield from (*setting(problem), *_questions(solution))


def setting(problem: Problem) -> Iterator[Block]:
    """All that a student needs and no more. Named values are left out: one may be an answer."""
    text = filled(problem, problem.text)
    givens = [given for given in problem.givens if not given.is_implied]
    is_told = bool(text) and all(
        number.text in text for given in givens for number in find(given.claim, Typed)
    )
    yield from [Paragraph((text,))] * bool(text)
    yield from opening(
        replace(problem, text="", lets=(), givens=(), definitions=_worded_definitions(problem))
    )
    if givens and not (is_told and all(find(given.claim, Typed) for given in givens)):
        for start in range(0, len(givens), _MOST_SENTENCES):
            sentences = (
                _sentence(problem, given) for given in givens[start : start + _MOST_SENTENCES]
            )
            yield Paragraph(
                tuple(
                    span
                    for i, sentence in enumerate(sentences)
                    for span in (" ", *sentence)[not i :]
                )
            )


def _worded_definitions(problem: Problem) -> tuple[Definition, ...]:
    return tuple(
        replace(d, description=filled(problem, d.description)) for d in problem.definitions
    )


def _sentence(problem: Problem, given: Given) -> Text:
    if given.stated is None:
        return ("We know that ", given.claim, ".")
    quantity, value = given.stated.quantity, given.stated.typed
    event = phrase(problem, quantity.event)
    if type(quantity) is Count:
        return (
            "There are ",
            value,
            " cases",
            *((" in all",) if quantity == TOTAL else (" with ", *event)),
            ".",
        )
    start: Text = (
        ("The",)
        if quantity.given == SURE
        else ("Given ", *phrase(problem, quantity.given), ", the")
    )
    return (
        *start,
        *(
            (" odds of ", *event, " are ")
            if type(quantity) is Odds
            else (" chance of ", *event, " is ")
        ),
        value,
        ".",
    )


def _questions(solution: Solution) -> Iterator[Paragraph]:
    questions = solution.session.problem.questions
    for number, question in enumerate(questions, 1):
        yield Paragraph(
            asking(solution.session.problem, question),
            f"Question {number}." if len(questions) > 1 else "Question.",
        )


def asking(problem: Problem, question: Question) -> Text:
    formula = getattr(question, "written", None)
    if type(formula) is not Prob or not any(
        definition.description for definition in problem.definitions
    ):
        return (*task(question), ".")
    condition: Text = () if formula.given == SURE else (" given ", *phrase(problem, formula.given))
    return (*task(question), ", the chance of ", *phrase(problem, formula.event), *condition, ".")
