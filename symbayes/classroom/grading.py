"""Marks each student's answers against their own variant."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction

from symbayes.checking import check
from symbayes.classroom.people import Person
from symbayes.classroom.responses import Attempt, Response
from symbayes.classroom.template import Template
from symbayes.errors import ProblemError
from symbayes.solution import Solution, solve_text

# Each case's share of a question's marks. "flawed" is a correct value after a false line.
MARKS: dict[str, Fraction | None] = {
    "correct": Fraction(1),
    "flawed": Fraction(1, 2),
    "close": Fraction(1, 2),
    "wrong": Fraction(0),
    "blank": None,
}
VERDICTS = ("correct", "close", "wrong", "unreadable")


@dataclass(frozen=True)
class Graded:
    response: Response
    verdict: str
    mark: Fraction | None
    feedback: str
    first_bad_line: int | None = None
    mistake: str = ""


@dataclass(frozen=True)
class Entry:
    """One student's row."""

    person: Person
    answers: tuple[Graded, ...]
    attempts: int

    @property
    def mark(self) -> Fraction | None:
        """None while any answer waits for the teacher."""
        marks = [answer.mark for answer in self.answers if answer.mark is not None]
        return sum(marks, Fraction(0)) if len(marks) == len(self.answers) else None

    @property
    def verdict(self) -> str:
        return max((answer.verdict for answer in self.answers), key=VERDICTS.index)

    @property
    def feedback(self) -> str:
        if len(self.answers) == 1:
            return self.answers[0].feedback
        return " ".join(
            f"Question {answer.response.question}: {answer.feedback}" for answer in self.answers
        )


class Grader:
    def __init__(
        self, template: Template, marks: Mapping[str, Fraction | None], assigned: Mapping[str, str]
    ) -> None:
        self._template, self._marks, self._assigned = template, marks, assigned
        self._solutions: dict[int | None, Solution] = {}
        self._verdicts: dict[tuple[int | None, int, str], tuple[str, int | None, str, str]] = {}
        self.uses_variants = False

    def solution(self, index: int | None) -> Solution:
        if index not in self._solutions:
            self._solutions[index] = solve_text(self._template.text(index), self._template.folder)
        return self._solutions[index]

    def entries(
        self,
        students: Sequence[Sequence[Attempt]],
        which: str,
        progress: Callable[[int, int], None] | None,
    ) -> Iterator[Entry]:
        named = any(
            r.variant for attempts in students for attempt in attempts for r in attempt.responses
        )
        self.uses_variants = bool(self._template.choices) and (named or bool(self._assigned))
        for done, attempts in enumerate(students, 1):
            chosen = attempts if which == "best" else [attempts[0 if which == "first" else -1]]
            entries = [
                Entry(
                    a.person, tuple(self._graded(a.person, r) for r in a.responses), len(attempts)
                )
                for a in chosen
            ]
            yield max(reversed(entries), key=self._best_possible)
            if progress:
                progress(done, len(students))

    def _best_possible(self, entry: Entry) -> tuple[Fraction, bool]:
        """An unread answer might be right, so an attempt with one beats any that scored less."""
        full = self._marks["correct"] or Fraction(0)
        hoped = (full * bool(a.response.text) if a.mark is None else a.mark for a in entry.answers)
        return sum(hoped, Fraction(0)), entry.mark is not None

    def _graded(self, person: Person, response: Response) -> Graded:
        if not response.text:
            return Graded(response, "unreadable", self._marks["blank"], "No answer was given.")
        identifier = response.variant or next(
            filter(None, map(self._assigned.get, person.keys)), ""
        )
        index = self._template.index(identifier) if self.uses_variants else None
        response = Response(response.question, response.text, identifier, response.fault)
        if self.uses_variants and index is None:
            why = (
                f"'{identifier}' is not a variant of this problem."
                if identifier
                else "This student's variant is not known."
            )
            return Graded(response, "unreadable", None, why)
        if response.fault:
            return Graded(response, "unreadable", None, response.fault)
        verdict, line, mistake, feedback = self._verdict(index, response)
        case = "flawed" if verdict == "correct" and line else verdict
        return Graded(response, verdict, self._marks.get(case), feedback, line, mistake)

    def _verdict(self, index: int | None, response: Response) -> tuple[str, int | None, str, str]:
        key = index, response.question, response.text
        if key not in self._verdicts:
            try:
                verdict = check(self.solution(index), response.text, question=response.question)
            except ProblemError as error:
                if index is None:
                    raise
                return "unreadable", None, "", f"This variant cannot be solved. {error.message}"
            self._verdicts[key] = (
                verdict.verdict,
                verdict.first_bad_line,
                next(iter(verdict.mistakes), ""),
                verdict.feedback,
            )
        return self._verdicts[key]
