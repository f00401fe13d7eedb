"""Which mistakes explain a wrong value or a false line."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction

from symbayes.algebra.evaluate import Arithmetic
from symbayes.algebra.exact import Undefined
from symbayes.algebra.nodes import (
    SURE,
    Both,
    Either,
    Formula,
    Over,
    Plus,
    Prob,
    Quantity,
    Times,
    no,
    plus,
    quantities,
    times,
)
from symbayes.algebra.space import Measure
from symbayes.errors import ProblemError
from symbayes.homework.calculator import Calculator, NotKnown
from symbayes.homework.facts import Facts
from symbayes.homework.mistakes import CATALOGUE, SHIFTS, Setting
from symbayes.homework.rounding import decimal, same
from symbayes.homework.working import Link

_MOST_CASES = 12


@dataclass(frozen=True)
class Finding:
    """A mistake, with the false equation behind it and the value that it gives, where it has those."""

    name: str
    setting: Setting | None = None
    slip: tuple[Formula, Formula] | None = None
    value: Fraction | None = None
    is_direct: bool = True  # rather than spread from an earlier quantity


class _Misled(Arithmetic):
    """Works a quantity out by the usual route, with one false equation in it."""

    def __init__(
        self, facts: Facts, route: dict[Measure, Formula], target: Measure, wrong: Formula
    ) -> None:
        self._facts, self._route, self._target, self._wrong = facts, route, target, wrong
        self._is_inside = self.met_slip = False

    def quantity(self, quantity: Quantity) -> Fraction:
        measure = self._facts.space.measure(quantity)
        if not self._is_inside and measure == self._target:
            self._is_inside = self.met_slip = True
            value: Fraction = self.value(self._wrong)
            self._is_inside = False
            return value
        if not self._is_inside and measure in self._route and self._reaches(measure):
            value = self.value(self._route[measure])
            return value
        if (true := self._facts.number(quantity)) is None:
            raise Undefined("the givens leave it open")
        return true

    def _reaches(self, measure: Measure, depth: int = 3) -> bool:
        inner = (
            map(self._facts.space.measure, quantities(self._route[measure]))
            if depth and measure in self._route
            else ()
        )
        return measure == self._target or any(
            self._reaches(m, depth - 1) for m in inner if m != measure
        )


class Catalogue:
    """The catalogue applied to one question."""

    def __init__(self, facts: Facts, asked: Formula | None) -> None:
        self._facts, self._asked = facts, asked
        self._values: dict[Measure, list[Finding]] = {}

    def _settings(self, quantity: Formula | None) -> Iterator[Setting]:
        if type(quantity) is not Prob:
            return
        event, given = quantity.args
        if given == SURE and isinstance(event, Both | Either) and len(event.args) == 2:
            yield Setting(*event.args, (event.args[0], no(event.args[0])))
        cases, evidence = self._facts.engine.cases(quantity) or ((), given)
        if given != SURE:
            key = self._facts.space.key
            named = tuple(event if key(case) == key(event) else case for case in cases)
            yield Setting(
                event,
                given,
                named if event in named and len(named) <= _MOST_CASES else (event, no(event)),
            )
        elif 0 < len(cases) <= _MOST_CASES:
            yield Setting(cases[0], evidence, cases)

    def wrong_values(self, quantity: Formula | None) -> list[Finding]:
        """Every catalogued way to get this quantity wrong."""
        facts = self._facts
        if not isinstance(quantity, Quantity) or not facts.can_read(quantity):
            return []
        measure = facts.space.measure(quantity)
        if measure not in self._values:
            with facts.lock:
                settings = dict.fromkeys((*self._settings(self._asked), *self._settings(quantity)))
                self._values[measure] = [
                    found for setting in settings for found in self._apply(setting, quantity)
                ]
        return self._values[measure]

    def _apply(self, setting: Setting, quantity: Quantity) -> Iterator[Finding]:
        facts, measure = self._facts, self._facts.space.measure
        route = {measure(target): formula for target, formula in setting.route().items()}
        truth = facts.number(quantity)
        for mistake in CATALOGUE.values():
            for target, wrong in mistake.slips(setting):
                misled = _Misled(facts, route, measure(target), wrong)
                with suppress(Undefined, ProblemError):
                    value = misled.value(quantity)
                    is_direct = measure(target) == measure(quantity)
                    is_plausible = (
                        is_direct
                        or mistake.name != "percent-slip"
                        or 0 <= misled.value(target) <= 1
                    )
                    if (
                        misled.met_slip
                        and is_plausible
                        and (truth is None or not same(value, truth))
                    ):
                        yield Finding(mistake.name, setting, (target, wrong), value, is_direct)

    def explaining(
        self, quantity: Formula | None, formula: Formula, value: Fraction
    ) -> list[Finding]:
        """The mistakes that give this value: exact matches first, and then the nearest."""
        shown, matches = decimal(formula), []
        for finding in self.wrong_values(quantity):
            assert finding.value is not None
            gap = abs(finding.value - value)
            is_rounded = (
                shown is not None
                and shown.places >= 2
                and shown.rounds(finding.value)
                and gap * 3 <= abs(finding.value)
            )
            is_carried = gap * 400 <= abs(finding.value) and not formula.is_Atom
            if same(finding.value, value) or is_rounded or is_carried:
                matches.append(
                    (gap != 0, finding.name == "percent-slip", not finding.is_direct, finding)
                )
        return [finding for *_, finding in sorted(matches, key=lambda match: match[:3])]


def diagnose(
    catalogue: Catalogue, calculator: Calculator, links: Sequence[Link], asked: Formula | None
) -> list[Finding]:
    """What explains the false links of one line, likeliest first."""
    shapes: list[Finding] = []
    values: list[Finding] = []
    for link in links:
        with suppress(NotKnown, Undefined):
            a, b = calculator.value(link.left.formula), calculator.value(link.right.formula)
            shapes += _by_shape(calculator, link, a, b)
            wrong = link.left if link.right.formula == link.label else link.right
            if link is links[0]:
                label = asked if link.label is None else link.label
                found = catalogue.explaining(label, wrong.formula, a if wrong is link.left else b)
                is_about_label = link.label is not None or (
                    label is not None and calculator.value(label) == a
                )
                values += found if is_about_label else []
    first = links[0]
    is_arithmetic = (
        not quantities(first.left.formula) and not quantities(first.right.formula) and not shapes
    )
    if not is_arithmetic:
        return shapes + values
    slip = Finding(
        "arithmetic-slip"
    )  # a number that merely happens to match a mistake comes second
    return [slip, *values] if decimal(first.right.formula) else [*values[:1], slip, *values]


def _by_shape(calculator: Calculator, link: Link, a: Fraction, b: Fraction) -> Iterator[Finding]:
    left, right = link.left.formula, link.right.formula
    if not quantities(left) and any(_is_about(calculator, part, a) for part in _leading(right)):
        yield Finding("run-on-equals")
    for formula, other in ((right, a), (left, b)):
        for regrouped in _regrouped(formula):
            with suppress(Undefined):
                value = calculator.value(regrouped)
                if abs(value - other) * 50 <= abs(other) or (
                    formula is left and _is_about(calculator, right, value)
                ):
                    yield Finding("missing-brackets")
    if not quantities(right) and any(
        _is_about(calculator, right, a * shift.value) for shift in SHIFTS
    ):
        yield from (
            [Finding("percent-slip")]
            if left.is_Atom
            or isinstance(left, Quantity)
            or "%" in link.left.text + link.right.text
            or b > 1
            else []
        )


def _is_about(calculator: Calculator, formula: Formula, value: Fraction) -> bool:
    shown = decimal(formula)
    is_rounded = (
        shown is not None and shown.rounds(value) and abs(shown.value - value) * 10 <= abs(value)
    )
    return is_rounded or same(calculator.value(formula), value)


def _leading(formula: Formula) -> Iterator[Formula]:
    """What a formula starts with, where it goes on to a further operation."""
    while isinstance(formula, Plus | Times | Over):
        formula = formula.args[0]
        yield formula


def _regrouped(formula: Formula) -> Iterator[Formula]:
    """The formula as it would be with all that follows a slash in the denominator."""
    terms = list(formula.args) if isinstance(formula, Plus) else [formula]
    for position, term in enumerate(terms):
        quotient, *factors = term.args if isinstance(term, Times) else (term,)
        if isinstance(quotient, Over) and (factors or len(terms) > 1):
            top, bottom = quotient.args
            yield Over(
                plus([*terms[:position], top]),
                plus([times([bottom, *factors]), *terms[position + 1 :]]),
            )
