"""Aligned Unicode text, for a terminal."""

import textwrap
import unicodedata
from collections.abc import Iterator, Sequence

from symbayes.render.document import (
    Block,
    Box,
    Document,
    Formulas,
    Grid,
    Heading,
    Item,
    Line,
    Paragraph,
    Span,
    Steps,
    Strong,
)
from symbayes.render.unicode_math import UnicodeMath

_WIDTH = 100
_WIDEST_LEFT = 30
_WIDEST_MATHS = 64  # beyond this, a reason goes under its line
_GLUE = "\0"  # a space that must not break; no problem can hold this character
_BOLD, _FAINT, _ACCENT = "1", "2", "1;34"


def write(document: Document, colour: bool = False) -> str:
    return _Writer(document, colour).page()


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    return sum(
        0 if unicodedata.combining(c) else 1 + (unicodedata.east_asian_width(c) in "WF")
        for c in text
    )


def _pad(text: str, width: int) -> str:
    return " " * max(0, width - _width(text))


def _wrap(text: str, first: str = "", rest: str = "") -> list[str]:
    if len(first) + len(text) <= _WIDTH:
        return [first + text.replace(_GLUE, " ")]
    lines = textwrap.wrap(
        text,
        _WIDTH,
        initial_indent=first,
        subsequent_indent=rest,
        break_on_hyphens=False,
        break_long_words=False,
    )
    return [line.replace(_GLUE, " ") for line in lines]


class _Math(UnicodeMath):
    def unbroken(self, quantity: str) -> str:
        return quantity.replace(" ", _GLUE) if len(quantity) < _WIDEST_MATHS else quantity


class _Writer:
    def __init__(self, document: Document, colour: bool) -> None:
        self._document, self._colour = document, colour
        self._math = _Math(document.notation)

    def _styled(self, text: str, code: str) -> str:
        return f"\x1b[{code}m{text}\x1b[0m" if self._colour and text else text

    def _text(self, spans: Sequence[Span]) -> str:
        return "".join(
            span
            if isinstance(span, str)
            else span.text
            if isinstance(span, Strong)
            else self._glued(self._math(span))
            for span in spans
        )

    def _glued(self, maths: str) -> str:
        return maths.replace(" ", _GLUE) if len(maths) < _WIDEST_MATHS else maths

    def page(self) -> str:
        title = self._document.title
        blocks = [[self._styled(title, _BOLD), "═" * min(_WIDTH, _width(title))]] if title else []
        blocks += [list(self._block(block)) for block in self._document.blocks]
        return "\n\n".join("\n".join(line.rstrip() for line in block) for block in blocks) + "\n"

    def _block(self, block: Block) -> Iterator[str]:
        match block:
            case Heading(text):
                lines = _wrap(self._text(text))
                yield from (self._styled(line, _BOLD) for line in lines)
                yield "─" * max(map(_width, lines))
            case Paragraph(text, lead):
                yield from self._led(lead, self._text(text), "")
            case Formulas(lead, items):
                yield from self._led(
                    lead,
                    ",  ".join(self._glued(self._math(item)) for item in items),
                    " " * (len(lead) + 1),
                )
            case Grid():
                yield from self._grid(block, "  ")
            case Steps(items):
                yield from self._steps(items)
            case Box(lead, statement, comment):
                answer = (
                    self._line(statement) if isinstance(statement, Line) else self._text(statement)
                )
                yield from (
                    self._styled(line, _ACCENT)
                    for line in _wrap(answer, f"{lead} ", " " * (len(lead) + 1))
                )
                yield from _wrap(self._text(comment)) if comment else ()

    def _led(self, lead: str, text: str, indent: str) -> Iterator[str]:
        first, *rest = _wrap(text, f"{lead} " if lead else "", indent)
        yield self._styled(lead, _BOLD) + first[len(lead) :]
        yield from rest

    def _links(self, line: Line) -> str:
        return " ".join(
            f"{self._math.signs[sign]}{_GLUE}{self._math(part)}" for sign, part in line.links
        )

    def _line(self, line: Line) -> str:
        return (
            self._links(line)
            if line.left is None
            else f"{self._math(line.left)} {self._links(line)}"
        )

    def _steps(self, items: Sequence[Item]) -> Iterator[str]:
        lines = [part for item in items for part in item.parts if isinstance(part, Line)]
        sides = {
            id(line): ("" if line.left is None else self._math(line.left), self._links(line))
            for line in lines
        }
        margin = max(len(item.label) for item in items) + 3
        left = max(
            (w for w in (_width(side) for side, _ in sides.values()) if w <= _WIDEST_LEFT),
            default=0,
        )
        right = max(
            (w for w in (_width(side) for _, side in sides.values()) if left + w <= _WIDEST_MATHS),
            default=0,
        )
        for position, item in enumerate(items):
            if position and (len(item.parts) > 1 or len(items[position - 1].parts) > 1):
                yield ""
            label = item.label.rjust(margin - 2) + "  "
            for part in item.parts:
                if isinstance(part, Line):
                    yield from self._aligned(
                        label,
                        *sides[id(part)],
                        self._text(part.reason).replace(_GLUE, " "),
                        left,
                        right,
                    )
                elif isinstance(part, Paragraph):
                    yield from _wrap(self._text(part.text), label, " " * margin)
                else:
                    yield from ("", *self._grid(part, " " * margin), "")
                label = " " * margin

    def _aligned(
        self, label: str, lhs: str, rhs: str, reason: str, left: int, right: int
    ) -> Iterator[str]:
        indent = " " * (len(label) + left + 1)
        head = f"{label}{_pad(lhs, left)}{lhs.replace(_GLUE, ' ')} "
        if _width(lhs) > left and _width(head + rhs) > len(indent) + right:
            yield from _wrap(lhs, label, " " * (len(label) + 2))
            head = indent
        rows = _wrap(self._breakable(rhs), head, indent + "  ")
        column = len(indent) + right + 3
        if max(_width(rows[-1]) + 3, column) + _width(reason) > _WIDTH and reason:
            column = max(0, _WIDTH - _width(reason))
            rows += [""] if _width(rows[-1]) + 3 > column else []
        gap = " " * max(3, column - _width(rows[-1]))
        yield from rows[:-1]
        yield rows[-1] + gap + self._styled(reason, _FAINT)

    def _breakable(self, maths: str) -> str:
        """A long line breaks before a sign, and within a term only if the term is long."""
        if len(maths) <= _WIDEST_MATHS:
            return maths
        for sign in "+−":
            maths = maths.replace(f" {sign} ", f"\n{sign} ")
        return " ".join(map(self._glued, maths.replace(f" ={_GLUE}", f"\n={_GLUE}").split("\n")))

    def _grid(self, grid: Grid, indent: str) -> Iterator[str]:
        rows = [
            [self._text(cell).replace(_GLUE, " ") for cell in row]
            for row in (grid.header, *grid.rows)
        ]
        widths = [max(map(_width, column)) for column in zip(*rows, strict=True)]
        for position, row in enumerate(rows):
            cells = [
                _pad(c, w) + c if i else c + _pad(c, w)
                for i, (c, w) in enumerate(zip(row, widths, strict=True))
            ]
            yield indent + "   ".join(cells)
            if position == 0:
                yield indent + "─" * (sum(widths) + 3 * (len(widths) - 1))
