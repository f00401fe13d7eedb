"""Grades as CSV: in full, or in the shape that Moodle or Canvas imports."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction

from symbayes.classroom.grading import Entry, Graded
from symbayes.classroom.quiz import figure
from symbayes.errors import ProblemError

Cell = str | Fraction | int | None
_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]")
# A spreadsheet set to another separator splits a cell at these, and may then start one with a sign.
_INNER_FORMULA = re.compile(r"(?<=[;\t\r\n])(?=\"?[=+\-@])")
_CHANGED = re.compile(
    r"(?i)\s*(?:[\d\s]+[/:-][\d\s/:.-]*|\d+\s*[a-z]{3,9}\.?|[a-z]{3,9}[\s-]*\d+|0\d+|\d{12,}|[\d.]+e[+-]?\d+|\d+\.\d\d?\.[\d.]*)\s*"
)


def _cell(cell: Cell) -> str:
    """Text that no spreadsheet runs as a formula, or turns into a date or a shorter number."""
    if not isinstance(cell, str):
        return "" if cell is None else figure(round(Fraction(cell), 4))
    return "'" * bool(_FORMULA.match(cell) or _CHANGED.fullmatch(cell)) + _INNER_FORMULA.sub(
        " ", cell
    )


class Key(str):
    """An identifier that an import must match exactly, so that only a formula's sign is guarded."""


def as_csv(rows: Iterable[Sequence[Cell]]) -> str:
    text = io.StringIO()
    csv.writer(text).writerows(
        [c if isinstance(c, Key) and not _FORMULA.match(c) else _cell(c) for c in row]
        for row in rows
    )
    return text.getvalue()


def _details(graded: Graded | None) -> list[Cell]:
    if graded is None:
        return [None] * 6
    return [
        graded.response.text,
        graded.verdict,
        graded.mark,
        graded.first_bad_line,
        graded.mistake,
        graded.feedback,
    ]


def full(entries: Sequence[Entry], _title: str, _out_of: Fraction) -> list[list[Cell]]:
    roles = [
        role
        for role in ("email", "id", "login")
        if any(e.person.details.get(role) for e in entries)
    ]
    has_variants = any(answer.response.variant for entry in entries for answer in entry.answers)
    questions = sorted({answer.response.question for entry in entries for answer in entry.answers})
    names = ["answer", "verdict", "mark", "first_bad_line", "mistake", "feedback"]
    if len(questions) > 1:
        names = [
            "verdict",
            "mark",
            "feedback",
            *(f"{name}_{number}" for number in questions for name in names),
        ]
    rows: list[list[Cell]] = [["student", *roles, *["variant"] * has_variants, *names]]
    for entry in entries:
        answers = {answer.response.question: answer for answer in entry.answers}
        variants = " ".join(dict.fromkeys(answer.response.variant for answer in entry.answers))
        who: list[Cell] = [
            Key(entry.person.name),
            *(Key(entry.person.details.get(role, "")) for role in roles),
            *[variants] * has_variants,
        ]
        overall: list[Cell] = (
            [entry.verdict, entry.mark, entry.feedback] if len(questions) > 1 else []
        )
        rows.append(
            [
                *who,
                *overall,
                *(cell for number in questions for cell in _details(answers.get(number))),
            ]
        )
    return rows


def moodle(entries: Sequence[Entry], title: str, _out_of: Fraction) -> list[list[Cell]]:
    """One unknown user aborts Moodle's whole import, so everyone needs the same kind of identifier."""
    headings = {"email": "Email address", "id": "ID number", "login": "Username"}
    role = next(
        (role for role in headings if all(entry.person.details.get(role) for entry in entries)),
        None,
    )
    if role is None:
        raise ProblemError(
            "data",
            "Moodle needs an email address, ID number or username for every student, and the answers lack one.",
        )
    rows: list[list[Cell]] = [[Key(e.person.details[role]), e.mark, e.feedback] for e in entries]
    return [[headings[role], title, f"{title} feedback"], *rows]


def canvas(entries: Sequence[Entry], title: str, out_of: Fraction) -> list[list[Cell]]:
    """Canvas takes any further column for a new assignment, so there is no feedback here."""
    rows: list[list[Cell]] = [
        ["Student", "ID", "SIS User ID", "SIS Login ID", "Section", Key(title)],
        ["Points Possible", "", "", "", "", out_of],
    ]
    for entry in entries:
        details = (
            Key(entry.person.details.get(role, "")) for role in ("id", "sis", "login", "section")
        )
        rows.append([Key(entry.person.name), *details, entry.mark])
    return rows


SHAPES: dict[str, Callable[[Sequence[Entry], str, Fraction], list[list[Cell]]]] = {
    "csv": full,
    "moodle": moodle,
    "canvas": canvas,
}
