"""The list of who has which variant."""

from collections.abc import Sequence
from pathlib import Path

from symbayes.classroom.gradebook import Cell, Key, as_csv
from symbayes.classroom.people import Person, Register, is_heading
from symbayes.tables import open_table

_ROLES = ("email", "id", "login")


def read(path: Path) -> list[Person]:
    table = open_table(path, is_heading)
    register = Register(table, "key" if "key" in table.header else None)
    if "variant" not in register.roles:
        raise table.source.fault("it has no column headed 'variant'.")
    return [person for person, _ in register.rows()]


def by_key(people: Sequence[Person]) -> dict[str, str]:
    """Each student's variant, under every identifier that is theirs alone."""
    owners: dict[str, set[str]] = {}
    for person in people:
        for key in person.keys:
            owners.setdefault(key, set()).add(person.details["variant"])
    return {key: min(variants) for key, variants in owners.items() if len(variants) == 1}


def written(people: Sequence[Person]) -> str:
    roles = [role for role in _ROLES if any(person.details.get(role) for person in people)]
    rows: list[list[Cell]] = [["student", *roles, "variant", "key"]]
    for person in people:
        rows.append(
            [
                Key(text)
                for text in (
                    person.name,
                    *(person.details.get(role, "") for role in (*roles, "variant")),
                    person.keys[0],
                )
            ]
        )
    return "\ufeff" + as_csv(rows)
