"""Answers that are not one value: yes or no, undefined, a range, or several values."""

import re
from collections.abc import Sequence
from contextlib import suppress
from fractions import Fraction

from symbayes.algebra.exact import Undefined, Value
from symbayes.algebra.nodes import Formula, Prob, quantities
from symbayes.homework.calculator import Calculator, NotKnown
from symbayes.homework.facts import Facts
from symbayes.homework.reading import Chain
from symbayes.homework.rounding import decimal, grade
from symbayes.outcome import (
    Bounds,
    Decided,
    NotDefined,
    Outcome,
    Proved,
    Refuted,
    Several,
    Undetermined,
)

_CANNOT = r"(?:can ?not|can ' t|can't|cant|impossible to|not possible to|unable to|no way to)"
_OPEN = re.compile(
    rf"\b(?:{_CANNOT} (?:be )?(?:uniquely )?(?:determined?|tell|say|found|find|known?|calculated?|computed?|decided?)"
    r"|(?:not enough|insufficient|too little|need more) (?:information|info|data|givens)"
    r"|undetermined|indeterminate|not (?:uniquely )?(?:determined|fixed)|it depends)\b"
)
_UNDEFINED = re.compile(r"\b(?:undefined|not defined|does not exist|doesn't exist|dne)\b")
_YES = re.compile(r"\b(?:yes|true|proved|holds|independent)\b")
_NO = re.compile(
    r"\b(?:no(?! (?:idea|clue))|false|refuted|dependent|(?:not|aren't|isn't) (?:independent|true)|does not hold)\b"
)
_UNSURE = re.compile(r"\b(?:not sure|maybe|don't know|dont know|yes or no|true or false|if)\b")
_ORDER = ("wrong", "close", "correct")


def says_no_value(words: str) -> bool:
    return bool(_OPEN.search(words) or _UNDEFINED.search(words)) and not re.search(
        r"\b(?:i|we) ", words
    )


def verdict_in_words(outcome: Outcome, words: str) -> str | None:
    if _OPEN.search(words):
        return (
            "correct"
            if isinstance(outcome, Bounds | Undetermined)
            else None
            if isinstance(outcome, Several | NotDefined) and re.search(r"\d", words)
            else "wrong"
        )
    if _UNDEFINED.search(words):
        return "correct" if isinstance(outcome, NotDefined) else "wrong"
    is_yes_or_no = isinstance(outcome, Undetermined) and isinstance(outcome.values[0], bool)
    if not is_yes_or_no and not isinstance(outcome, Decided | Proved | Refuted):
        return None
    no, yes = bool(_NO.search(words)), bool(_YES.search(_NO.sub(" ", words)))
    if no == yes or _UNSURE.search(words):
        return "unreadable"
    truth = (
        outcome.truth
        if isinstance(outcome, Decided)
        else None
        if is_yes_or_no
        else isinstance(outcome, Proved)
    )
    return "correct" if yes is truth else "wrong"


def verdict_on_values(
    facts: Facts,
    outcome: Outcome,
    chains: Sequence[Chain],
    calculator: Calculator,
    asked: Formula | None,
) -> str:
    """The values on the last line that has any, against the two ends or the several values."""
    found: list[tuple[int, Formula, Fraction]] = []
    for chain in (chain for chain in chains if not chain.is_aside):
        signs = [*chain.signs, ""]
        for side, following in zip(chain.sides, signs, strict=True):
            if (
                following not in ("=", "≈")
                and not quantities(side.formula)
                and side.formula != asked
            ):
                with suppress(NotKnown, Undefined):
                    found.append((side.line, side.formula, calculator.value(side.formula)))
    if not found:
        return "unreadable"
    wanted: list[Value] = []
    if isinstance(outcome, Bounds):
        wanted = [end.value for end in (outcome.low, outcome.high) if end.value is not None]
    elif isinstance(outcome, Several):
        wanted = list(outcome.values)
    offered = [entry for entry in found if entry[0] == found[-1][0]]
    if len(offered) < len(wanted):  # one to a line
        offered = found[-len(wanted) :]
    if isinstance(outcome, Undetermined) and len(offered) > 1:
        return "unreadable"  # the true range is not known
    grades = [
        [
            _ORDER.index(grade(v, decimal(f), facts.at(truth), type(asked) is Prob))
            for _, f, v in offered
        ]
        for truth in wanted
    ]
    best = [max(row) for row in (*grades, *zip(*grades, strict=True))]
    return _ORDER[min(best, default=0)]
