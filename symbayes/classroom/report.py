"""How the class did."""

from collections import Counter
from collections.abc import Iterator, Sequence
from fractions import Fraction

from symbayes.classroom.grading import VERDICTS, Entry, Graded
from symbayes.printable import Printable
from symbayes.render import pictures
from symbayes.render.document import (
    Block,
    Document,
    Figure,
    Figures,
    Grid,
    Heading,
    Notation,
    Paragraph,
    Text,
    Title,
    Verbatim,
)
from symbayes.render.maths.ruler import Ruler
from symbayes.render.page import Style

_MOST_MISTAKES = 8
_LONGEST_ANSWER = 200
_LONGEST_BAR = 20


class Report(Printable):
    """With `draws`, the chart is a picture; otherwise it is made of characters, for a terminal."""

    def __init__(self, title: str, entries: Sequence[Entry], draws: bool) -> None:
        self._title, self._entries, self._draws = title, entries, draws
        self._answers = [(entry, answer) for entry in entries for answer in entry.answers]
        self._questions = sorted({answer.response.question for _, answer in self._answers})

    def _document(self, style: Style) -> Document:
        blocks = (
            Title(self._title, "Class report"),
            *self._verdicts(),
            *self._mistakes(),
            *self._waiting(),
        )
        return Document(self._title or "Class report", blocks)

    def _verdicts(self) -> Iterator[Block]:
        count, repeats = len(self._entries), sum(entry.attempts > 1 for entry in self._entries)
        again = (
            f" {repeats:,} of them had more than one row, which were taken as repeat attempts."
            * bool(repeats)
        )
        yield Paragraph((f"{count:,} student{'s' * (count != 1)}.{again}",))
        tally = Counter((answer.verdict, answer.response.question) for _, answer in self._answers)
        header = [
            (f"Question {n}" if len(self._questions) > 1 else "Students",) for n in self._questions
        ]
        rows = (
            ((verdict,), *((f"{tally[verdict, n]:,}",) for n in self._questions))
            for verdict in VERDICTS
        )
        yield Grid((("Verdict",), *header), tuple(rows))

    def _mistakes(self) -> Iterator[Block]:
        common = Counter(
            answer.mistake for _, answer in self._answers if answer.mistake
        ).most_common(_MOST_MISTAKES)
        if not common:
            return
        opening = Paragraph(("The likeliest explanation of each answer.",), "Commonest mistakes.")
        if self._draws:
            groups: list[tuple[Text, list[tuple[float, Text]]]] = [
                ((name,), [(count, (f"{count:,}",))]) for name, count in common
            ]
            summary = "; ".join(f"{name}: {count}" for name, count in common)
            yield Figures((Figure(opening, pictures.bars(Ruler(Notation()), groups, summary)),))
        else:
            rows = (
                (
                    (name,),
                    (
                        f"{'#' * max(1, round(Fraction(_LONGEST_BAR * count, common[0][1])))} {count:,}",
                    ),
                )
                for name, count in common
            )
            yield from (opening, Grid((("Mistake",), ("Answers",)), tuple(rows), word_columns=2))

    def _waiting(self) -> Iterator[Block]:
        waiting = [(entry, answer) for entry, answer in self._answers if answer.mark is None]
        if waiting:
            yield Heading(("These need a look",))
            rows = (
                (
                    (self._who(entry, answer),),
                    (Verbatim(_short(answer.response.text)),),
                    (answer.feedback,),
                )
                for entry, answer in waiting
            )
            yield Grid((("Student",), ("Answer",), ("Why",)), tuple(rows), word_columns=3)

    def _who(self, entry: Entry, answer: Graded) -> str:
        return entry.person.name + f", question {answer.response.question}" * (
            len(self._questions) > 1
        )


def _short(text: str) -> str:
    return " ".join(text[:_LONGEST_ANSWER].split()) + "…" * (len(text) > _LONGEST_ANSWER)
