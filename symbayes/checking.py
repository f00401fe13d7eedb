"""The Python interface to checking an answer."""

from functools import cached_property
from os import PathLike
from typing import Any
from weakref import WeakKeyDictionary

from symbayes.errors import ProblemError
from symbayes.homework.facts import Facts
from symbayes.homework.feedback import false_part, feedback
from symbayes.homework.marking import Marked, Marker
from symbayes.printable import Printable
from symbayes.render.answers import asked
from symbayes.render.document import (
    Block,
    Box,
    Document,
    Grid,
    Paragraph,
    Strong,
    Text,
    Title,
    Verbatim,
)
from symbayes.render.maths.unicode import UnicodeMath
from symbayes.render.page import Style
from symbayes.render.setup import filled
from symbayes.solution import Solution, solve

_WORST_FIRST = ("false", "open", "unread", "true")


class Verdict(Printable):
    """The judgement on one answer."""

    def __init__(self, marker: Marker, marked: Marked) -> None:
        self._marker, self._marked = marker, marked
        self.verdict: str = marked.verdict
        self.first_bad_line: int | None = marked.first_bad_line
        self.mistakes: tuple[str, ...] = tuple(finding.name for finding in marked.findings)

    @cached_property
    def feedback(self) -> str:
        return self._plain(feedback(self._marked))

    def _plain(self, text: Text) -> str:
        return UnicodeMath(Style().notation(self._marker.facts.problem), folds=True).plain(text)

    def _lines(self) -> list[tuple[int, str, str, Text, bool]]:
        """Each line that is not blank: its number, text and status, its false part, and whether that
        only carries an earlier slip forward."""
        rows = []
        for number, text in enumerate(self._marked.lines, 1):
            links = [link for link in self._marked.links if link.right.line == number]
            status = min((link.status for link in links), key=_WORST_FIRST.index, default="unread")
            false = [link for link in links if link.status == "false"]
            if text.strip():
                rows.append(
                    (
                        number,
                        text.strip(),
                        status,
                        false_part(false[0]) if false else (),
                        bool(false) and all(link.follows for link in false),
                    )
                )
        return rows

    def to_dict(self) -> dict[str, Any]:
        lines = [
            {"line": number, "text": text, "status": status}
            | ({"false_part": self._plain(part), "follows": follows} if part else {})
            for number, text, status, part, follows in self._lines()
        ]
        return {
            "verdict": self.verdict,
            "mistakes": list(self.mistakes),
            "first_bad_line": self.first_bad_line,
            "feedback": self.feedback,
            "value": self._marked.value or None,
            "lines": lines,
        }

    def _document(self, style: Style) -> Document:
        problem = self._marker.facts.problem
        title = Title(filled(problem, problem.title), "Marked working")
        blocks: list[Block] = [
            title,
            Paragraph((*asked(self._marker.result.question),), "Question:"),
        ]
        if self._marked.links:
            rows = [
                ((str(number),), (Verbatim(text),), _mark(status, follows), () if follows else part)
                for number, text, status, part, follows in self._lines()
            ]
            blocks.append(
                Grid((("Line",), ("Working",), ("Mark",), ()), tuple(rows), word_columns=4)
            )
        elif self._marked.lines:
            blocks.append(
                Paragraph((Verbatim(" ".join(self._marked.lines).strip()),), "Answer given:")
            )
        blocks.append(Box(f"{self.verdict.capitalize()}.", feedback(self._marked)))
        return Document(title.text or title.kind, tuple(blocks), style.notation(problem))


def _mark(status: str, follows: bool) -> Text:
    if status == "false":
        return ("follows from the slip",) if follows else (Strong("false"),)
    return ({"true": "true", "open": "not fixed by the givens", "unread": "not checked"}[status],)


_MARKERS: WeakKeyDictionary[Solution, dict[int, Marker]] = WeakKeyDictionary()


def marker_for(solution: Solution, question: int | None = None) -> Marker:
    """What is learnt while marking lasts as long as the solution does."""
    count = len(solution.results)
    if question is not None and not 1 <= question <= count:
        raise ProblemError("name", f"There is no question {question}: the problem has {count}.")
    index, markers = (question or count) - 1, _MARKERS.setdefault(solution, {})
    if index not in markers:
        result = solution.results[index]
        markers.setdefault(
            index,
            Marker(Facts(solution.session.engine_for(result.question), result.question), result),
        )
    return markers[index]


def check(
    problem: str | PathLike[str] | Solution, answer: str, *, question: int | None = None
) -> Verdict:
    """Judge an answer, or lines of working, to the problem's last question or to the one numbered.

    Pass a `Solution` to solve once for a whole class. No answer raises an error: one that cannot be
    read is `unreadable`. Raises `ProblemError` if the problem is at fault.
    """
    marker = marker_for(problem if isinstance(problem, Solution) else solve(problem), question)
    return Verdict(marker, marker.mark(str(answer)))
