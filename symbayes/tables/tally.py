"""Counts the combinations of values in a few columns, in one pass and without keeping any row."""

from collections import Counter
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from itertools import chain
from operator import itemgetter

from symbayes import limits
from symbayes.errors import too_large
from symbayes.tables.cells import plain
from symbayes.tables.sources import Progress, Row
from symbayes.tables.table import Table

_TOTALS = frozenset(("total", "totals", "grandtotal", "sum", "total:"))


@dataclass(frozen=True)
class Tally:
    columns: tuple[int, ...]
    counts: dict[tuple[str, ...], int]


def tally(
    table: Table, wanted: Iterable[int], values: Collection[str], progress: Progress | None
) -> Tally:
    """Tally the wanted columns, and every other that holds one of the values."""
    columns = set(wanted) | _holding(table.sample, range(len(table.header)), values)
    while True:
        found = _pass(table, sorted(columns) or [0], values, progress)
        if isinstance(found, Tally):
            return found
        columns |= found


def _holding(rows: list[Row], columns: Iterable[int], values: Collection[str]) -> set[int]:
    if not values:
        return set()
    return {c for c in columns if any(plain(cell) in values for cell in {row[c] for row in rows})}


def _pass(
    table: Table, columns: list[int], values: Collection[str], progress: Progress | None
) -> Tally | set[int]:
    """The tally; or, as soon as one turns up, a further column that holds one of the values."""
    others = (
        [column for column in range(len(table.header)) if column not in columns] if values else []
    )
    pick, pick_others = itemgetter(*columns), itemgetter(*others or [0], *others[:1] or [0])
    needles = [f"\0{value}\0" for value in values]
    counts: Counter[tuple[str, ...] | str] = Counter()
    last: Row = []
    for rows in table.batches(progress):
        counts.update(map(pick, rows))
        last = rows[-1] if rows else last
        if len(counts) > limits.COMBINATIONS:
            raise too_large(
                f"The columns used have more than {limits.COMBINATIONS:,} combinations of values."
            )
        if others:  # one search through the whole batch is far quicker than a look at each cell
            text = "\0".join(chain([""], *map(pick_others, rows), [""]))
            text = text.lower().replace(" ", "") if text.isascii() else plain(text)
            if any(needle in text for needle in needles) and (
                fresh := _holding(rows, others, values)
            ):
                return fresh
    first = next((plain(cell) for cell in last if cell.strip()), "")
    if first in _TOTALS and not any(
        first in map(plain, row) for row in table.sample if row != last
    ):
        raise table.fault(
            lambda row: row[: len(last)] == last, "looks like a row of totals. Delete it."
        )
    return Tally(
        tuple(columns), {key if isinstance(key, tuple) else (key,): n for key, n in counts.items()}
    )
