"""A LaTeX document that needs only standard packages."""

from collections.abc import Iterator, Sequence
from itertools import groupby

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
from symbayes.render.latex_math import LatexMath, escape

_PREAMBLE = r"""\documentclass[11pt]{article}
\usepackage[T1]{fontenc}
\usepackage{lmodern,amsmath,booktabs}
\usepackage[margin=2cm]{geometry}
\setlength{\parindent}{0pt}
\setlength{\parskip}{6pt}
\allowdisplaybreaks
"""


def write(document: Document) -> str:
    writer = _Writer(document)
    title = [rf"\section*{{{escape(document.title)}}}"] if document.title else []
    body = "\n\n".join([*title, *("\n".join(writer.block(block)) for block in document.blocks)])
    macro = rf"\newcommand{{\Not}}[1]{{{writer.math.negation_macro()}}}"
    return f"{_PREAMBLE}{macro}\n\n\\begin{{document}}\n\n{body}\n\n\\end{{document}}\n"


class _Writer:
    def __init__(self, document: Document) -> None:
        self.math = LatexMath(document.notation, macros=True)

    def text(self, spans: Sequence[Span]) -> str:
        return "".join(
            escape(s)
            if isinstance(s, str)
            else rf"\textbf{{{escape(s.text)}}}"
            if isinstance(s, Strong)
            else f"${self.math(s)}$"
            for s in spans
        )

    def _sides(self, line: Line) -> tuple[str, str]:
        links = " ".join(f"{self.math.signs[sign]} {self.math(part)}" for sign, part in line.links)
        return "" if line.left is None else self.math(line.left), links

    def block(self, block: Block) -> Iterator[str]:
        match block:
            case Heading(text):
                yield rf"\subsection*{{{self.text(text)}}}"
            case Paragraph(text, lead):
                yield (rf"\textbf{{{escape(lead)}}} " if lead else "") + self.text(text)
            case Formulas(lead, items):
                yield rf"\textbf{{{escape(lead)}}} " + ", \\quad\n".join(
                    f"${self.math(item)}$" for item in items
                )
            case Grid(header, rows):
                yield rf"\begin{{tabular}}{{l{'r' * (len(header) - 1)}}} \toprule"
                for position, row in enumerate((header, *rows)):
                    yield " & ".join(map(self.text, row)) + (
                        r" \\ \midrule" if position == 0 else r" \\"
                    )
                yield r"\bottomrule \end{tabular}"
            case Steps(items):
                yield from self._steps(items)
            case Box(lead, statement, comment):
                answer = (
                    f"${' '.join(self._sides(statement))}$"
                    if isinstance(statement, Line)
                    else self.text(statement)
                )
                yield rf"\textbf{{{escape(lead)}}} {answer}"
                yield from ("", self.text(comment))

    def _steps(self, items: Sequence[Item]) -> Iterator[str]:
        parts = [
            (item.label if i == 0 else "", part)
            for item in items
            for i, part in enumerate(item.parts)
        ]
        for is_line, run in groupby(parts, lambda pair: isinstance(pair[1], Line)):
            rows = []
            for label, part in run:
                if isinstance(part, Line):
                    left, right = self._sides(part)
                    why = rf"\text{{\small {self.text(part.reason)}}}"
                    rows.append(rf"  \textbf{{{label}}} && {left} &{right} && {why}")
                else:
                    yield from ("", rf"\textbf{{{label}}}", *self.block(part), "")
            if is_line:
                yield from (r"\begin{flalign*}", " \\\\\n".join(rows), r"\end{flalign*}")
