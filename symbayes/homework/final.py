"""Which value a student offers as the answer."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from symbayes.algebra.nodes import quantities
from symbayes.homework.reading import Chain, Side
from symbayes.homework.rounding import decimal, same

_LABELS = frozenset(("answer", "ans", "result", "final", "finally"))
_HEDGES = frozenset(("or", "maybe", "perhaps", "possibly", "±", r"\pm", "either", "vs"))
_DENIALS = frozenset(
    (
        "not",
        "isn't",
        "isnt",
        "than",
        "least",
        "most",
        "under",
        "below",
        "above",
        "from",
        "<",
        ">",
        "≤",
        "≥",
        "<=",
        ">=",
        r"\le",
        r"\ge",
        "≠",
        "!=",
    )
)
_FILLERS = frozenset(
    (
        "about",
        "around",
        "roughly",
        "approximately",
        "approx",
        "the",
        "a",
        "just",
        "only",
        "exactly",
        "~",
        "≈",
        ".",
    )
)
_MOVEMENT = re.compile(
    r"\b(?:r[ai]+s|rose|up|down|go|went|[id][ne]creas|fall|fell|drop|mov|chang|jump|lower|shift)"
)
_CUES = frozenset(
    (
        "is",
        "=",
        ":",
        "≈",
        "get",
        "got",
        "gives",
        "be",
        "so",
        "therefore",
        "thus",
        "hence",
        "to",
        "it's",
        "its",
        "equals",
    )
)


@dataclass(frozen=True)
class Offer:
    chain: Chain
    side: Side
    value: Fraction
    is_labelled: bool  # as the question's value
    is_named: bool  # by the word "answer", or a box


def is_named(chain: Chain) -> bool:
    """Whether the words before a value call it the answer."""
    clause = re.split(r" (?:[,;]|but|because|since|check|if|when) ", f" {' '.join(chain.before)} ")[
        -1
    ].split()
    return chain.is_boxed or not _LABELS.isdisjoint(clause[-6:])


def value_side(chain: Chain) -> Side | None:
    """The value that a chain ends in. `0.76 = P(D | E)` ends in its label instead."""
    for side in (chain.sides[-1], *chain.sides[-2:-1]) if set(chain.signs) <= {"=", "≈"} else ():
        if not quantities(side.formula):
            return side
        if side.formula not in quantities(side.formula):
            break
    return None


def agree(a: Offer, b: Offer) -> bool:
    """Whether two values are one, perhaps rounded."""
    pairs = ((decimal(a.side.formula), b.value), (decimal(b.side.formula), a.value))
    return same(a.value, b.value) or any(
        d and d.places > 0 and abs(d.value - other) < d.unit for d, other in pairs
    )


def _is_denied(offer: Offer) -> bool:
    words = [word for word in offer.chain.before if word not in _FILLERS]
    return not offer.chain.signs and bool(words) and words[-1] in _DENIALS


def _is_hedge(first: Offer, second: Offer) -> bool:
    between = [word for word in second.chain.before if word not in _FILLERS]
    is_adjacent = second.side.line - first.side.line <= 1 and len(between) <= 4
    opens_range = first.chain.before[-1:] in (["between"], ["from"], [])
    moves = _MOVEMENT.search(" ".join(first.chain.before))  # "it rises from 5% to 76%" is no range
    is_range = between in (["and"], ["to"]) and opens_range and not moves
    return (
        is_adjacent and not agree(first, second) and (is_range or not _HEDGES.isdisjoint(between))
    )


def final_offer(offers: Sequence[Offer], givens: frozenset[Fraction]) -> Offer | str:
    """The offer to judge, or why there is none."""
    stated = [offer for offer in offers if not _is_denied(offer)]
    labelled = [offer for offer in stated if offer.is_labelled or offer.is_named]
    main = [offer for offer in stated if not offer.chain.is_aside] or stated
    if not stated:
        return "no-value"
    chosen = (
        labelled[-1]
        if labelled
        else _in_sentence([o for o in main if o.side.line == main[-1].side.line], givens)
    )
    if chosen is None:
        return "two-values"
    later = [offer for offer in offers if offer.side.line >= chosen.side.line - 1]
    for pair in zip(later, later[1:], strict=False):
        if (
            _is_hedge(*pair)
            and any(agree(offer, chosen) for offer in pair)
            and pair[1].side.line >= chosen.side.line
        ):
            return "two-values"
    return chosen


def _in_sentence(offers: list[Offer], givens: frozenset[Fraction]) -> Offer | None:
    """A sentence may quote the givens, or count things, on its way to the value."""
    tests = (
        lambda offer: bool(offer.chain.signs) and offer is offers[-1],
        lambda offer: (
            not (
                offer.side.formula.is_Atom
                and offer.side.text[:1].isdigit()
                and offer.value.denominator == 1
                and offer.value > 1
            )
        ),
        lambda offer: offer.value not in givens,
        lambda offer: (
            not _CUES.isdisjoint([word for word in offer.chain.before if word not in _FILLERS][-1:])
        ),
        lambda offer: bool(offer.chain.signs),
    )
    if len(offers) > 1 and not any(map(tests[1], offers)) and not offers[-1].chain.signs:
        return None  # only counts, such as "28 against 67"
    for test in (lambda _: True, *tests):
        offers = [offer for offer in offers if test(offer)] or offers
        if all(agree(offers[0], other) for other in offers):
            shown = {id(offer): decimal(offer.side.formula) for offer in offers}
            return max(
                reversed(offers), key=lambda offer: d.places if (d := shown[id(offer)]) else 10**6
            )
    return None
