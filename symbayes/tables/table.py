"""A header and the rows under it."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from symbayes.errors import ProblemError
from symbayes.tables import sources
from symbayes.tables.sources import Progress, Row, Source

__all__ = ["Progress", "Table", "from_frame", "open_table"]
_WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
_TITLE_ROWS = 30


@dataclass(frozen=True)
class Table:
    source: Source
    header: tuple[str, ...]
    above: int  # rows, up to and including the header
    sample: list[Row]  # the first few hundred rows

    def batches(self, progress: Progress | None = None) -> Iterator[list[Row]]:
        """Rows as wide as the header. Empty rows and repeats of the header are left out."""
        width, raw_header = len(self.header), None
        for batch in self.source.batches(progress):
            if raw_header is None:
                raw_header, batch = batch[self.above - 1], batch[self.above :]
            rows = list(filter(any, batch))
            if raw_header in rows:
                rows = [row for row in rows if row != raw_header]
            if set(map(len, rows)) - {width}:
                rows = [self._fitted(row) for row in rows if any(map(str.strip, row))]
            yield rows

    def _fitted(self, row: Row) -> Row:
        width = len(self.header)
        if len(row) < width or any(map(str.strip, row[width:])):
            count = f"{len(row)} cell{'s' * (len(row) != 1)}"
            advice = "Look for a missing or an extra separator, or delete the line if it is a note."
            raise self.fault(row.__eq__, f"has {count}, but the header has {width}. {advice}")
        return row[:width]

    def fault(self, is_at_fault: Callable[[Row], bool], message: str) -> ProblemError:
        """An error about the first such row. Lines are counted only now, to keep reading quick."""
        line = 1
        for position, row in enumerate(row for batch in self.source.batches(None) for row in batch):
            if position >= self.above and any(row) and is_at_fault(row):
                break
            line += sources.height(row) if self.source.separator else 1
        return self.source.fault(f"{'line' if self.source.separator else 'row'} {line} {message}")


def open_table(path: Path, is_heading: Callable[[str], bool] = lambda _: False) -> Table:
    """`is_heading` recognises the columns that are wanted, which helps to tell a title from the header."""
    try:
        if path.exists() and not path.is_file():
            raise ProblemError("data", f"{path} is not a file.")
        path.open("rb").close()
        is_workbook = path.suffix.lower() in _WORKBOOKS
        return _table(
            sources.workbook(path) if is_workbook else sources.text_file(path), is_heading
        )
    except OSError as error:
        raise ProblemError("data", f"Cannot read {path}: {error.strerror}.") from None


def from_frame(data: Any) -> Table:
    return _table(sources.frame(data), None)


def _table(source: Source, is_heading: Callable[[str], bool] | None) -> Table:
    rows = next(source.batches(None), [])
    filled = [sum(bool(cell.strip()) for cell in row) for row in rows]
    if not any(filled):
        raise source.fault("there is nothing in it.")
    position = 0
    if is_heading:
        # A title fills fewer cells than the header, which may itself leave one blank over row numbers.
        counts = sorted(filter(None, filled))
        usual = counts[len(counts) * 3 // 4]
        full = [
            i
            for i, count in enumerate(filled[:_TITLE_ROWS])
            if count >= max(usual - 1, min(usual, 2))
        ]
        named = [
            i
            for i in range(min(len(rows), _TITLE_ROWS))
            if filled[i] >= min(usual, 2) and any(map(is_heading, rows[i]))
        ]
        position = (named or full or [filled.index(max(filled))])[0]
    header = [cell.strip() for cell in rows[position]]
    while not header[-1]:
        header.pop()
    below = [row for row in rows[position + 1 :] if any(row)]
    return Table(
        source, tuple(header), position + 1, [row for row in below if len(row) >= len(header)]
    )
