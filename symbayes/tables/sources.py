"""Raw rows from each kind of source. Nothing here knows which row is the header."""

import csv
import io
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import IO, Any, TypeAlias

from symbayes import files
from symbayes.errors import ProblemError

Row: TypeAlias = list[str]
Progress: TypeAlias = Callable[[int, int], None]  # how much is done, of how much
BATCH = 500  # rows; small enough to stay in the processor's cache
_SEPARATORS = ";\t|,"
_SAMPLE_BYTES = 1 << 16
_END = "\ue000"  # a last row of our own: an unclosed quotation mark swallows it


@dataclass(frozen=True)
class Source:
    name: str
    batches: Callable[[Progress | None], Iterator[list[Row]]]
    separator: str = ""  # none for a workbook or a frame, whose numbers are not text

    def fault(self, message: str) -> ProblemError:
        return ProblemError("data", f"{self.name}: {message}")


def text_file(path: Path) -> Source:
    with path.open("rb") as file:
        encoding = files.encoding_of(_telling_part(file), path.name)
    with path.open(encoding=encoding, errors="replace", newline="") as text:
        separator = _separator(text.read(_SAMPLE_BYTES))

    def batches(progress: Progress | None) -> Iterator[list[Row]]:
        with path.open("rb") as file, io.TextIOWrapper(file, encoding, newline="") as text:
            reader = csv.reader(chain(text, [_END]), delimiter=separator, skipinitialspace=True)
            size, line = path.stat().st_size, 0
            try:
                while batch := list(islice(reader, BATCH)):
                    if batch[-1] and batch[-1][-1].endswith(_END) and batch.pop() != [_END]:
                        place = line + sum(map(height, batch)) + 1
                        raise source.fault(f"a quotation mark on line {place} is never closed.")
                    line = reader.line_num
                    yield batch
                    if progress:
                        progress(file.tell(), size)
            except csv.Error:
                raise source.fault(
                    f"a cell after line {line} has no end. Look for a stray quotation mark."
                ) from None
            except UnicodeError:
                raise source.fault(
                    f"the encoding changes after line {line}. Save the file as UTF-8."
                ) from None

    source = Source(path.name, batches, separator)
    return source


def height(row: Row) -> int:
    """How many lines of the file a row takes."""
    return 1 + sum(cell.count("\n") for cell in row)


def _telling_part(file: IO[bytes]) -> bytes:
    """The first stretch of whole lines that is not plain ASCII, so that memory stays small."""
    first = b""
    while part := file.read(_SAMPLE_BYTES) + file.readline(_SAMPLE_BYTES):
        part = (
            part[:-1] if len(part) % 2 and part.endswith(b"\n") else part
        )  # UTF-16 comes in pairs
        if not part.isascii():
            return part
        first = first or part
    return first


def _separator(sample: str) -> str:
    """The one that gives the most rows of one width. `csv.Sniffer` is misled by a title."""

    def fit(separator: str) -> int:
        widths: Counter[int] = Counter()
        with suppress(csv.Error):
            rows = csv.reader(
                io.StringIO(sample, newline=""), delimiter=separator, skipinitialspace=True
            )
            widths.update(len(row) for row in islice(rows, 200) if any(row))
        width, count = max(widths.items(), key=lambda pair: pair[::-1], default=(1, 0))
        return count if width > 1 else 0

    # Decimal commas line up as well as separators do, so a comma must beat the others outright.
    best = max(_SEPARATORS, key=fit)
    return best if fit(best) else ","


def workbook(path: Path) -> Source:
    """The first sheet that holds anything."""
    from python_calamine import CalamineError, CalamineWorkbook

    def batches(progress: Progress | None) -> Iterator[list[Row]]:
        try:
            with CalamineWorkbook.from_path(path) as book:
                sheets = (book.get_sheet_by_name(name) for name in book.sheet_names)
                sheet = next((sheet for sheet in sheets if sheet.height), None)
                yield from _in_batches(sheet.iter_rows(), sheet.height, progress) if sheet else ()
        except CalamineError:
            raise source.fault(
                "this is not a workbook that can be read. Save it again as .xlsx or .csv."
            ) from None

    source = Source(path.name, batches)
    return source


def frame(data: Any) -> Source:
    """A pandas or Polars frame, or a list of dicts."""
    if hasattr(data, "columns"):
        header, size = list(data.columns), len(data)

        def rows() -> Iterator[Any]:
            is_polars = hasattr(data, "iter_rows")
            yield from data.iter_rows() if is_polars else data.itertuples(index=False, name=None)
    else:
        records = list(data) if hasattr(data, "__iter__") else [data]
        if not all(isinstance(record, Mapping) for record in records):
            raise ProblemError(
                "data", "Pass the data as a pandas or Polars frame, or as a list of dicts."
            )
        header, size = (
            list(dict.fromkeys(key for record in records for key in record)),
            len(records),
        )

        def rows() -> Iterator[Any]:
            yield from (map(record.get, header) for record in records)

    return Source("the data", lambda progress: _in_batches(chain([header], rows()), size, progress))


def _in_batches(rows: Iterator[Any], size: int, progress: Progress | None) -> Iterator[list[Row]]:
    done = 0
    while batch := [
        [cell if type(cell) is str else _text(cell) for cell in row] for row in islice(rows, BATCH)
    ]:
        yield batch
        done += len(batch)
        if progress:
            progress(min(done, size), size)


def _text(cell: object) -> str:
    if isinstance(cell, float):
        return format(cell, ".15g")  # the digits that were typed, without the float's own error
    return "" if cell is None else str(cell)
