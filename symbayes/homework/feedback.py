"""What a student is told. It never holds the answer."""

import re
from collections.abc import Iterator

from symbayes.homework.diagnosis import Finding
from symbayes.homework.marking import Marked
from symbayes.homework.mistakes import CATALOGUE
from symbayes.homework.working import Link
from symbayes.render.document import Span, Text, Verbatim

_OPENINGS = {
    ("correct", ""): "Your answer is correct.",
    (
        "close",
        "",
    ): "Your answer is near the right value, but it is not right to the digits you give.",
    (
        "close",
        "rounding",
    ): "Your answer is close, but too much was lost in rounding. Keep more digits.",
    ("close", "percent"): "Your answer is close. If it is a percent, it needs its % sign.",
    ("wrong", ""): "Your answer is not correct.",
    ("unreadable", "no-value"): "No final value could be read here, so a teacher will look at it.",
    ("unreadable", "two-values"): "Two different values are offered, so a teacher will look at it.",
    (
        "unreadable",
        "too-large",
    ): "This is too long or too large to check, so a teacher will look at it.",
}
_LONGEST_QUOTE = 80


def feedback(marked: Marked) -> Text:
    sentences: list[Text] = [(_OPENINGS[marked.verdict, marked.note],)]
    false = marked.false_links
    if false:
        sentences.append(
            (
                f"{'But line' if marked.verdict == 'correct' else 'Line'} {false[0].right.line} is false: ",
                *false_part(false[0]),
                ".",
            )
        )
    if marked.findings:
        sentences.append(explanation(marked.findings[0]))
    later = [link for link in false if link.right.line > false[0].right.line]
    goes_on = (
        any(link.right.line > false[0].right.line for link in marked.links) if false else False
    )
    if goes_on and marked.verdict != "correct" and all(link.follows for link in later):
        sentences.append(("The later lines follow rightly from that one slip.",))
    return tuple(span for i, sentence in enumerate(sentences) for span in (" ", *sentence)[not i :])


def false_part(link: Link) -> Text:
    left, right = (
        Verbatim(s.text if len(s.text) <= _LONGEST_QUOTE else s.text[:_LONGEST_QUOTE] + "…")
        for s in (link.left, link.right)
    )
    return (
        left,
        " is not equal to " if link.sign in ("=", "≈") else " does not compare in that way with ",
        right,
    )


def explanation(finding: Finding) -> Text:
    advice = tuple(_advice(finding))
    if finding.slip is None:
        return advice
    target, wrong = finding.slip
    return ("This is what you get if you take ", target, " to be ", wrong, ". ", *advice)


def _advice(finding: Finding) -> Iterator[Span]:
    for position, part in enumerate(re.split(r"\{(\w+)\}", CATALOGUE[finding.name].advice)):
        yield getattr(finding.setting, part) if position % 2 else part
