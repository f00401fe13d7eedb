"""Who each row of a roster or of a class's answers is about."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from symbayes.errors import ProblemError
from symbayes.tables import Table, open_table

# For each thing that a column may hold, its usual headings, best first.
HEADINGS = {
    "email": ("emailaddress", "email", "studentemail", "mail"),
    "id": (
        "id",
        "studentid",
        "idnumber",
        "studentnumber",
        "studentno",
        "userid",
        "matriculationnumber",
    ),
    "login": ("username", "login", "sisloginid"),
    "sis": ("sisid", "sisuserid"),
    "name": (
        "name",
        "student",
        "studentname",
        "fullname",
        "yourname",
        "pupil",
        "learner",
        "who",
        "candidate",
    ),
    "first": ("firstname", "givenname", "forename"),
    "last": ("lastname", "surname", "familyname"),
    "section": ("section",),
    "variant": ("variant", "variantid", "version", "yourvariant", "yourvariantid"),
}
_NOT_STUDENTS = frozenset(("overallaverage", "groupaverage", "pointspossible"))


def squashed(heading: str) -> str:
    return re.sub(r"[\W_]", "", heading).casefold()


def is_heading(cell: str) -> bool:
    return any(squashed(cell) in headings for headings in HEADINGS.values())


def column(table: Table, name: str) -> int:
    """The column that a teacher names by its heading, the start of it, or its number from 1."""
    for matches in (str.__eq__, str.startswith):
        found = [
            i
            for i, heading in enumerate(table.header)
            if squashed(name) and matches(squashed(heading), squashed(name))
        ]
        if name.isdecimal() and len(name) < 5 and 0 < int(name) <= len(table.header):
            return int(name) - 1
        if len(found) == 1:
            return found[0]
    raise table.source.fault(f"'{name}' does not pick out one column. {numbered_columns(table)}")


def numbered_columns(table: Table, among: Sequence[int] | None = None) -> str:
    indices = range(len(table.header)) if among is None else among
    return (
        "The columns are: "
        + ", ".join(f"{i + 1} '{table.header[i][:30]}'" for i in list(indices)[:30])
        + "."
    )


@dataclass(frozen=True)
class Person:
    name: str
    details: dict[str, str]  # by the keys of HEADINGS

    @property
    def keys(self) -> list[str]:
        """What tells them apart, surest first. Case and spacing do not."""
        texts = [self.details.get(role, "") for role in ("chosen", "email", "id", "login", "sis")]
        return [" ".join(text.split()).casefold() for text in (*texts, self.name) if text]


class Register:
    """Reads the people out of a table."""

    def __init__(self, table: Table, chosen: str | None) -> None:
        self.table = table
        headings = list(map(squashed, table.header))
        self.roles = {
            role: next(headings.index(name) for name in names if name in headings)
            for role, names in HEADINGS.items()
            if not set(names).isdisjoint(headings)
        }
        if chosen is not None or len(headings) == 1:
            self.roles["chosen"] = 0 if chosen is None else column(table, chosen)
        if not self.roles.keys() - {"section", "variant"}:
            raise table.source.fault(
                f"no column says who each student is. Choose one with --student. {numbered_columns(table)}"
            )

    def rows(self) -> Iterator[tuple[Person, list[str]]]:
        """Every row that is not empty, however ragged: no student may be lost."""
        table, width = self.table, len(self.table.header)
        raw = (row for batch in table.source.batches(None) for row in batch)
        for number, row in enumerate(raw, 1):
            cells = [cell.strip() for cell in row] + [""] * (width - len(row))
            first = next(filter(None, cells), "")
            if (
                number > table.above
                and first
                and tuple(cells[:width]) != table.header
                and squashed(first) not in _NOT_STUDENTS
            ):
                yield self._person(cells, number), cells

    def _person(self, cells: list[str], number: int) -> Person:
        details = {role: cells[index].removeprefix("'") for role, index in self.roles.items()}
        both = " ".join(filter(None, (details.get("first"), details.get("last"))))
        others = (details.get(role) for role in ("chosen", "email", "login", "id", "sis"))
        return Person(
            details.get("name") or both or next(filter(None, others), f"(row {number})"), details
        )


def roster(path: Path, chosen: str | None) -> list[Person]:
    table = open_table(path, is_heading)
    if len(table.header) == 1 and not is_heading(table.header[0]) and chosen is None:
        table = replace(table, header=("name",), above=table.above - 1)  # a bare list of names
    people = [person for person, _ in Register(table, chosen).rows()]
    seen: set[str] = set()
    for person in people:
        if person.keys[0] in seen:
            raise ProblemError(
                "data",
                f"{path.name} lists {person.name} twice. Add an email or an ID column, or remove one row.",
            )
        seen.add(person.keys[0])
    if not people:
        raise table.source.fault("there are no students in it.")
    return people
