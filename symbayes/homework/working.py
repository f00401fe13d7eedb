"""Judges each `=` of some working by itself, tracing the numbers that were rounded on the way.

A number that rounds an earlier true value stands for that value. Widening every decimal into an
interval instead would accept a quarter of the workings that leave a factor out.
"""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from itertools import islice, product

from symbayes.algebra.distribution import is_identity
from symbayes.algebra.exact import Undefined
from symbayes.algebra.nodes import (
    ALLOWED,
    Count,
    Formula,
    Letter,
    Over,
    Quantity,
    Typed,
    equation,
    find,
    minus,
    outside_events,
    quantities,
)
from symbayes.homework.calculator import Calculator, NotKnown
from symbayes.homework.reading import Chain, Side
from symbayes.homework.rounding import Decimal, decimal, same, within_factor_two

_MOST_READINGS = 48
_MOST_UNTRACED = 4
_LEDGER = 80  # of the latest values


@dataclass(frozen=True)
class Link:
    left: Side
    sign: str
    right: Side
    status: str  # true, false, open or unread
    label: Formula | None  # the quantity that the chain is working out
    chain: Chain
    follows: bool = False  # false, but only by carrying an earlier slip forward


class Judge:
    def __init__(self, calculator: Calculator) -> None:
        self._calculator, self._facts = calculator, calculator.facts
        self._ledger: list[
            tuple[Fraction, Fraction]
        ] = []  # as shown, and the exact value behind it
        self._slips: list[tuple[Fraction, Fraction]] = []  # a wrong number, and what it should be
        self.meanings: dict[int, list[Fraction]] = {}  # by `id` of a side: what it may stand for
        self.populations: list[Fraction] = []

    def links(self, chain: Chain) -> Iterator[Link]:
        first = chain.sides[0].formula
        label = next((s.formula for s in chain.sides if isinstance(s.formula, Quantity)), None)
        self._define(chain)
        if not chain.signs:
            self._note(chain.sides[0], None, self._ledger)
        intended = self._written(label) if label is not None and label is first else None
        is_sound = True
        for position, sign in enumerate(chain.signs):
            left, right = chain.sides[position : position + 2]
            status, carried = self._status(left, sign, right)
            is_loose = (position == 0 and (chain.loose_start or _is_adrift(chain))) or (
                position == len(chain.signs) - 1 and (chain.loose_end or chain.is_broken)
            )
            status = "unread" if status == "false" and is_loose else status
            follows = status == "false" and bool(self._slips) and self._follows(left, sign, right)
            yield Link(left, sign, right, status, label, chain, follows)
            if status == "false" and is_sound:
                is_sound, intended = (
                    False,
                    self._written(left.formula) if intended is None else intended,
                )
            if is_sound:
                self._note(left, None, self._ledger)
                self._note(right, carried, self._ledger)
            elif intended is not None:
                self._note(right, [intended], self._slips)

    def _define(self, chain: Chain) -> None:
        """`x = P(A)` names a quantity for good; `x = 0.3` names a number until it is named again."""
        variables, known = self._calculator.variables, self._facts.symbols.values()
        for letter, other in ((0, 1), (-1, 0)) if chain.signs[:1] in (["="], ["≈"]) else ():
            name, meaning = chain.sides[letter].formula, chain.sides[other].formula
            if isinstance(name, Letter) and name not in known and name not in find(meaning, Letter):
                if (
                    name not in variables
                    or not quantities(variables[name])
                    or isinstance(meaning, Quantity)
                ):
                    variables[name] = meaning
                return

    def _written(self, formula: Formula) -> Fraction | None:
        with suppress(NotKnown, Undefined):
            value: Fraction = self._calculator.value(formula)
            return value
        return None

    def _note(
        self, side: Side, meanings: list[Fraction] | None, ledger: list[tuple[Fraction, Fraction]]
    ) -> None:
        shown = self._written(side.formula)
        if shown is None:
            return
        if meanings is None and id(side) not in self.meanings:
            meanings = self._readings(side.formula, self._ledger)
        if ledger is self._ledger:
            self.meanings.setdefault(id(side), meanings or [])
        ledger += [(shown, exact) for exact in meanings or () if (shown, exact) not in ledger[-4:]]
        del ledger[:-_LEDGER]

    def _stand_ins(
        self, number: Typed, ledger: Iterable[tuple[Fraction, Fraction]]
    ) -> list[Fraction]:
        """The exact values that a number may be standing for."""
        shown, value = decimal(number), number.value
        found = [
            exact
            for written, exact in ledger
            if exact != value
            and (written == value or (shown and written != value and _is_near(shown, written)))
        ]
        return list(dict.fromkeys(reversed(found)))[:3]

    def _readings(
        self, formula: Formula, ledger: Sequence[tuple[Fraction, Fraction]]
    ) -> list[Fraction]:
        """The formula's value as written, and with its numbers standing for exact ones."""
        numbers = list(dict.fromkeys(p for p in outside_events(formula) if type(p) is Typed))
        options = {n: found for n in numbers if (found := self._stand_ins(n, ledger))}
        return list(self._values(formula, {n: [*found, n.value] for n, found in options.items()}))

    def _values(self, formula: Formula, options: dict[Typed, list[Fraction]]) -> Iterator[Fraction]:
        calculator = self._calculator
        for choice in islice(product(*options.values()), _MOST_READINGS):
            calculator.stand_ins = dict(zip(options, choice, strict=True))
            try:
                value = self._written(formula)
            finally:
                calculator.stand_ins = {}
            yield from () if value is None else (value,)

    def _status(self, left: Side, sign: str, right: Side) -> tuple[str, list[Fraction] | None]:
        """The link's status, and the exact values that it hands on to its right side."""
        calculator = self._calculator
        has_counts = any(
            type(q) is Count for side in (left, right) for q in quantities(side.formula)
        )
        for population in (
            [calculator.population, *self.populations] if has_counts else [calculator.population]
        ):
            before, calculator.population = calculator.population, population
            status, carried = self._status_here(left, sign, right)
            if status == "true":
                return status, carried
            calculator.population = before
        if has_counts and status == "open" and calculator.population is None:
            self._imagine(left, right)
        return status, None

    def _imagine(self, left: Side, right: Side) -> None:
        """The first count that a student states fixes the size of their population."""
        self._calculator.population = Fraction(1)
        share, count = self._written(left.formula), self._written(right.formula)
        fixes = type(left.formula) is Count and not quantities(right.formula) and share and count
        self._calculator.population = count / share if fixes and count and share else None

    def _status_here(self, left: Side, sign: str, right: Side) -> tuple[str, list[Fraction] | None]:
        calculator = self._calculator
        calculator.met_symbols = False
        try:
            a, b = calculator.value(left.formula), calculator.value(right.formula)
        except NotKnown as missing:
            return self._open_status(left, sign, right) if missing.is_read else "unread", None
        except Undefined:
            return "unread", None
        lefts = self.meanings.get(id(left)) or [a]
        if sign not in ("=", "≈"):
            holds = (a > b) - (a < b) in ALLOWED[sign]
            is_rounded = sign != "!=" and any(
                _rounds(s.formula, v, "=") for s, v in ((left, b), (right, a))
            )
            return (
                "open" if calculator.met_symbols else "true" if holds or is_rounded else "false",
                None,
            )
        if same(a, b) or (
            not calculator.met_symbols and self._holds(left, sign, right, self._ledger)
        ):
            return "true", self.meanings.get(id(left)) or (
                lefts if quantities(left.formula) else self._readings(left.formula, self._ledger)
            )
        return "false", None

    def _holds(
        self, left: Side, sign: str, right: Side, ledger: list[tuple[Fraction, Fraction]]
    ) -> bool:
        a, b = self._written(left.formula), self._written(right.formula)
        if a is None or b is None:
            return False
        if _rounds(right.formula, a, sign) or (
            not right.formula.is_Atom and _rounds(left.formula, b, sign)
        ):
            return True
        parts = [
            v
            for part in outside_events(left.formula)[1:40]
            if isinstance(part, Formula) and (v := self._written(part)) is not None
        ]
        known = [*ledger, *((part, part) for part in parts)]
        lefts = [a, *self.meanings.get(id(left), ()), *self._readings(left.formula, ledger)]
        if decimal(right.formula):  # as a result, a number stands only for what it was shown to be
            return any(
                _rounds(right.formula, v, sign)
                or (b, v) in ledger
                or self._rounds_shown(right, v, ledger)
                for v in lefts
            )
        if any(same(x, y) for y in self._readings(right.formula, known) for x in lefts):
            return True
        if (
            sign == "≈"
            and not quantities(right.formula)
            and _is_simple(right.formula)
            and abs(a - b) * 20 <= abs(a)
        ):
            return True
        return self._holds_untraced(right.formula, lefts, known) or self._holds_untraced(
            left.formula, [b] if quantities(right.formula) else [], known
        )

    def _rounds_shown(
        self, right: Side, exact: Fraction, ledger: list[tuple[Fraction, Fraction]]
    ) -> bool:
        return any(meant == exact and _rounds(right.formula, shown, "=") for shown, meant in ledger)

    def _holds_untraced(
        self, formula: Formula, targets: list[Fraction], ledger: list[tuple[Fraction, Fraction]]
    ) -> bool:
        """A number from nowhere may round a chance in the problem; failing that, it is an interval."""
        if not targets:
            return False
        exact = self._facts.givens | {shown for shown, _ in ledger}
        options: dict[Typed, list[Fraction]] = {}
        ranges: dict[Typed, list[Fraction]] = {}
        for number in dict.fromkeys(p for p in outside_events(formula) if type(p) is Typed):
            shown, traced = decimal(number), self._stand_ins(number, ledger)
            if (
                shown
                and shown.places > 0
                and number.value not in exact
                and not traced
                and number.value not in self._facts.familiar
            ):
                traced = sorted(v for v in self._facts.familiar if _is_near(shown, v))[:3]
                if abs(shown.value) >= 10 * shown.unit:
                    ranges[number] = [
                        shown.value - shown.unit / 2,
                        shown.value + shown.unit / (1 if shown.is_cut else 2),
                    ]
            options |= {number: [*traced, number.value]} if traced else {}
        if any(same(x, y) for y in self._values(formula, options) for x in targets):
            return True
        if not 0 < len(ranges) <= _MOST_UNTRACED:
            return False
        corners = list(
            self._values(formula, {**{n: found[:1] for n, found in options.items()}, **ranges})
        )
        return bool(corners) and any(min(corners) <= target <= max(corners) for target in targets)

    def _follows(self, left: Side, sign: str, right: Side) -> bool:
        return self._holds(left, sign, right, [*self._ledger, *self._slips])

    def _open_status(self, left: Side, sign: str, right: Side) -> str:
        """What the givens leave open is false only if no allowed value could make it true."""
        facts, difference = self._facts, minus(left.formula, right.formula)
        measures = quantities(difference)
        if find(difference, Letter) or len(measures) > 8 or not all(map(facts.can_read, measures)):
            return "open"
        with facts.lock:
            if sign in ("=", "≈") and is_identity(
                facts.space, equation(left.formula, right.formula)
            ):
                return "true"
        if not self._calculator.admits(difference):
            return "open"
        truth = facts.truth(difference)
        low, high = (
            (truth.value, truth.value)
            if isinstance(truth.value, Fraction)
            else (truth.low, truth.high)
        )
        shown = [
            d
            for side in (left, right)
            for p in outside_events(side.formula)
            if (d := decimal(p)) and d.places > 0
        ]
        slack = sum((number.unit for number in shown), Fraction(0))
        possible = (
            {-1}
            if high is not None and high < -slack
            else {1}
            if low is not None and low > slack
            else {-1, 0, 1}
        )
        if low == high == 0:
            return "true" if 0 in ALLOWED.get(sign, (0,)) else "false"
        return "open" if possible & set(ALLOWED.get(sign, (0,))) else "false"


def _is_near(shown: Decimal, exact: Fraction) -> bool:
    """Whether a number could fairly stand for a value that was not said to be rounded to it."""
    is_fine_enough = shown.places > 0 or exact > 1
    return is_fine_enough and abs(shown.value - exact) * 10 <= abs(exact) and shown.rounds(exact)


def _rounds(formula: Formula, exact: Fraction, sign: str) -> bool:
    shown = decimal(formula)
    if shown is None:
        return False
    if (
        sign == "≈"
        and abs(shown.value - exact) < shown.unit
        and (
            shown.places >= 2
            or abs(shown.value - exact) * 20 <= max(abs(exact), 1) / (1 if shown.value else 5)
        )
    ):
        return True
    is_fine_enough = shown.places > 0 or abs(exact) > 1
    return (
        is_fine_enough
        and shown.rounds(exact)
        and within_factor_two(shown.value, exact)
        and shown.value != 2 * exact
    )


def _is_simple(formula: Formula) -> bool:
    return formula.is_Atom or (
        isinstance(formula, Over) and all(part.is_Atom for part in formula.args)
    )


def _is_adrift(chain: Chain) -> bool:
    """In "machine 1 = 0.3", the 1 is part of the words."""
    first = chain.sides[0].formula
    return (
        type(first) is Typed
        and first.text.isdigit()
        and bool(chain.before)
        and chain.before[-1].isalpha()
    )
