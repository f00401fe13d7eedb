"""A class's answers, as Moodle, Canvas or Google Forms exports them, or in a plain table."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path

from symbayes.classroom.people import (
    Person,
    Register,
    column,
    is_heading,
    numbered_columns,
    squashed,
)
from symbayes.classroom.template import ID
from symbayes.tables import Table, open_table

_ANSWER = re.compile(
    r"(?:response|answer|finalanswer|youranswer|working|work|solution|q|question)\d*"
)
_CANVAS_QUESTION = re.compile(r"\d+: ")
_CLERICAL = re.compile(
    r"(?:timestamp|status|state|started\w*|completed|duration|timetaken|submitted|attempt|date|time|class|group"
    r"|institution|department|section\w*|rootaccount|ncorrect|nincorrect|\w*score|\w*feedback|grade\d*|mark|comments?"
    r"|notes?|rightanswer\d+|\d*)"
)
_FROM_QUIZ = re.compile(rf"Variant ({ID.pattern}), question (\d+)")
_TIMES = ("timestamp", "completed", "submitted", "started", "startedon")
_TIME_FORMATS = (
    "%Y-%m-%d %H:%M:%S",
    "%Y/%m/%d %I:%M:%S %p",
    "%d %B %Y %I:%M %p",
    "%Y-%m-%d %H:%M",
    "%Y/%m/%d %H:%M:%S",
)
_MONTH = "(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_DATE = re.compile(
    rf"(?i)\d{{4}}-\d\d-\d\d(?:[ T][\d:.]+)?|\d\d?([./-])\d\d?\1\d{{4}}(?: [\d:]+)?"
    rf"|\d\d?[-. ]+{_MONTH}(?:[- ]\d+)?|{_MONTH}[- ]\d+"
)


@dataclass(frozen=True)
class Response:
    question: int
    text: str
    variant: str
    fault: str = ""  # why it cannot be marked, whatever it says


@dataclass(frozen=True)
class Attempt:
    person: Person
    responses: tuple[Response, ...]


@dataclass(frozen=True)
class Columns:
    """What the teacher has said about the table."""

    student: str | None = None
    answers: Sequence[str] = ()
    variant: str | None = None
    questions: Sequence[int] = ()


def attempts(path: Path, columns: Columns, asked: Sequence[str]) -> list[list[Attempt]]:
    """Each student's attempts, earliest first, with the students in the order of the file.

    `asked` is the text of each of the problem's questions.
    """
    named = {squashed(name) for name in (columns.student or "", *columns.answers)} - {""}
    table = open_table(path, lambda cell: is_heading(cell) or squashed(cell) in named)
    export = _Export(table, columns, asked)
    by_student: dict[str, list[tuple[Person, list[str]]]] = {}
    for person, cells in export.register.rows():
        by_student.setdefault(person.keys[0], []).append((person, cells))
    if not by_student:
        raise table.source.fault("there are no students in it.")
    return [
        [
            Attempt(person, export.responses(person, cells))
            for person, cells in export.in_order(rows)
        ]
        for rows in by_student.values()
    ]


class _Export:
    def __init__(self, table: Table, columns: Columns, asked: Sequence[str]) -> None:
        self._table, self._headings = table, list(map(squashed, table.header))
        self.register = Register(table, columns.student)
        if columns.variant:
            self.register.roles["variant"] = column(table, columns.variant)
        found = [column(table, name) for name in columns.answers] or self._answer_columns()
        self._is_canvas = "ncorrect" in self._headings or any(
            map(_CANVAS_QUESTION.match, table.header)
        )
        self._questions = self._matched(found, columns.questions, asked)
        if not all(0 < number <= len(asked) for number in self._questions.values()):
            raise table.source.fault(
                f"it has an answer to a question that the problem, with {len(asked)}, does not have."
            )

    def _answer_columns(self) -> list[int]:
        header, headings = self._table.header, self._headings
        free = [
            i
            for i, heading in enumerate(headings)
            if i not in self.register.roles.values() and not is_heading(heading)
        ]
        tests = (
            lambda i: _CANVAS_QUESTION.match(header[i]),
            lambda i: headings[i].startswith("response") and _ANSWER.fullmatch(headings[i]),
            lambda i: _ANSWER.fullmatch(headings[i]) and not headings[i].startswith("question"),
            lambda i: not _CLERICAL.fullmatch(headings[i]) and "variant" not in headings[i],
        )
        for index in (
            i for i in free if "variant" in headings[i] and not _CANVAS_QUESTION.match(header[i])
        ):
            self.register.roles.setdefault("variant", index)
        return next((found for test in tests if (found := list(filter(test, free)))), [])

    def _matched(
        self, found: list[int], chosen: Sequence[int], asked: Sequence[str]
    ) -> dict[int, int]:
        """The question that each column answers."""
        header = self._table.header
        labelled = {i: int(match[2]) for i in found if (match := _FROM_QUIZ.search(header[i]))}
        spelt = [re.sub(r"\s", "", text) for text in asked]
        titled = {
            i: n
            for i in found
            for n, text in enumerate(spelt, 1)
            if text in re.sub(r"\s", "", header[i]) and len(text) > 3
        }
        if chosen and len(chosen) == len(found):
            return dict(zip(found, chosen, strict=True))
        if labelled or (
            titled
            and not chosen
            and len(set(titled.values())) == len(titled) >= min(len(found), len(asked))
        ):
            return labelled or titled
        kinds = {self._headings[i].rstrip("0123456789") for i in found}
        if not chosen and len(found) == 1:
            return {found[0]: len(asked)}
        if (
            not chosen
            and len(found) == len(asked)
            and (len(kinds) == 1 or kinds.isdisjoint(("working", "work")))
        ):
            return dict(zip(found, range(1, len(asked) + 1), strict=True))
        raise self._table.source.fault(
            "it is not clear which columns hold the answers. Choose each with --answer, and say which "
            f"question it answers with --question. {numbered_columns(self._table)}"
        )

    def in_order(self, rows: list[tuple[Person, list[str]]]) -> list[tuple[Person, list[str]]]:
        """By attempt number or time where those can be read. Otherwise Canvas lists the newest first."""
        rows = rows[::-1] if self._is_canvas else rows
        for heading in ("attempt", *_TIMES) if len(rows) > 1 else ():
            if heading in self._headings:
                times = [_moment(cells[self._headings.index(heading)]) for _, cells in rows]
                if None not in times:
                    return [rows[i] for _, i in sorted(zip(times, range(len(rows)), strict=True))]
        return rows

    def responses(self, person: Person, cells: list[str]) -> tuple[Response, ...]:
        """One for each question. Canvas gives each variant a column, blank for those not drawn."""
        found: dict[int, Response] = {}
        for response in self._responses(person, cells):
            if response.question not in found or not found[response.question].text:
                found[response.question] = response
        return tuple(found[question] for question in sorted(found))

    def _responses(self, person: Person, cells: list[str]) -> Iterator[Response]:
        table, width = self._table, len(self._table.header)
        overflow = list(filter(None, cells[width:]))
        for index, question in self._questions.items():
            text, fault = "" if cells[index] == "-" else cells[index], ""
            if (
                overflow and index == width - 1
            ):  # an answer with a bare separator in it, such as 0,76
                text = (table.source.separator or " ").join([text, *overflow])
            elif overflow:
                fault = "This row has more cells than the header, so its answer is not certain."
            if _DATE.fullmatch(text):
                fault = "A spreadsheet seems to have turned this answer into a date."
            wording = self._wording(index, cells)
            variant = person.details.get("variant", "") if wording is None else wording[1]
            yield Response(question if wording is None else int(wording[2]), text, variant, fault)

    def _wording(self, index: int, cells: list[str]) -> re.Match[str] | None:
        """The label that a quiz of ours puts in the question's text, which an export may repeat."""
        twin = self._headings[index].replace("response", "question")
        beside = (
            cells[self._headings.index(twin)]
            if twin != self._headings[index] and twin in self._headings
            else ""
        )
        return _FROM_QUIZ.search(beside) or _FROM_QUIZ.search(self._table.header[index])


def _moment(text: str) -> timedelta | None:
    if text.isdecimal() and len(text) < 10:
        return timedelta(seconds=int(text))
    bare = re.sub(
        r"\s*(?:UTC|GMT|[A-Z]{1,2}[SD]?T)\S*$", "", " ".join(text.replace(",", " ").split())
    )
    for form in _TIME_FORMATS:
        with suppress(ValueError):
            return datetime.strptime(bare, form) - datetime.min
    return None
