"""What is true in a problem, as a student's lines ask for it. Every answer is remembered."""

from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import combinations, islice, product
from math import prod
from threading import RLock

import sympy

from symbayes.algebra.diagram import ALWAYS, NEVER, opposite
from symbayes.algebra.exact import Point, Undefined, Value, at, symbols_of
from symbayes.algebra.names import fold
from symbayes.algebra.nodes import (
    Formula,
    Letter,
    Name,
    Power,
    Prob,
    Quantity,
    Relation,
    Series,
    find,
    letters,
    quantities,
)
from symbayes.algebra.space import Measure
from symbayes.engine import Engine
from symbayes.errors import ProblemError
from symbayes.model.witness import sample_points
from symbayes.outcome import Bounds, Exact, NotDefined
from symbayes.problem import Question, subjects

_GROWING = (Power, Series)
_DIGITS = 80  # to which an irrational number is taken
_MOST_NAMES, _MOST_OUTCOMES = 12, 2_000
_QUICK, _SLOW = 1, 12  # what a new quantity costs, against an answer's allowance


def rational(value: Value) -> Fraction:
    if isinstance(value, Fraction):
        return value
    digits = value.evalf(_DIGITS)
    if not digits.is_real:
        raise Undefined("it is not a real number")
    ratio = sympy.Rational(digits)
    return Fraction(ratio.p, ratio.q)


@dataclass(frozen=True)
class Truth:
    """A quantity's value; or, if the givens leave it open, the range that it lies in."""

    value: Value | None = None
    low: Fraction | None = None
    high: Fraction | None = None
    is_undefined: bool = False


class Facts:
    def __init__(self, engine: Engine, question: Question) -> None:
        self.engine, self.problem, self.space = engine, engine.problem, engine.problem.space
        self.lock = RLock()  # the planner's tables are not made for threads
        self._asked = [*subjects(question)]
        self._truths: dict[Measure | Formula, Truth] = {}
        asked = [letter for node in self._asked for letter in letters(node)]
        lets = [
            let.letter for let in self.problem.lets if fold(let.letter.text) in self.space.constants
        ]
        self.symbols = {
            fold(letter.text): letter for letter in (*self.problem.letters, *asked, *lets)
        }

    @cached_property
    def points(self) -> list[Point]:
        """Where formulas are compared: values for the parameters at which the givens hold."""
        if not self.symbols:
            return [{}]
        with self.lock:
            first = dict(self.engine.parameters.point)
        taken = first.keys() | self.engine.parameters.unknowns
        free = [
            x.symbol
            for f, x in self.symbols.items()
            if x.symbol not in taken and f not in self.space.constants
        ]
        first |= {symbol: Fraction(1009 + 370 * i, 4001) for i, symbol in enumerate(free)}
        others = (
            islice(sample_points(self.problem.givens), 3, 5)
            if self.engine.model.witness and first
            else ()
        )
        return [first, *({**first, **point} for point in others)]

    def can_read(self, quantity: Quantity) -> bool:
        """Whether its events are known, and simple enough to work out promptly."""
        if any(quantity in quantities(node) for node in self._asked):
            return True
        if len(find(quantity, Name)) > _MOST_NAMES or not all(
            map(self._is_simple, find(quantity, Relation))
        ):
            return False
        try:
            with self.lock:
                self.space.measure(quantity)
        except ProblemError:
            return False
        return True

    def _is_simple(self, comparison: Relation) -> bool:
        variables = [self.space.named.get(fold(name.text)) for name in find(comparison, Name)]
        size = prod(len(variable.events) for variable in variables if variable)
        is_plain = (
            comparison.left.is_Atom and comparison.right.is_Atom and sum(map(bool, variables)) <= 1
        )
        return (
            is_plain
            or self.space.has_key(comparison)
            or (size <= _MOST_OUTCOMES and not comparison.atoms(*_GROWING))
        )

    def cost(self) -> int:
        """Of a new quantity, remembered or not, so that no verdict depends on earlier answers."""
        return _QUICK if len(self.space.variables) <= 4 else _SLOW

    def truth(self, formula: Formula) -> Truth:
        key = self.space.measure(formula) if isinstance(formula, Quantity) else formula
        if key not in self._truths:
            with self.lock:
                self._truths[key] = self._find(formula)
        return self._truths[key]

    def _find(self, formula: Formula) -> Truth:
        engine = self.engine
        if isinstance(formula, Letter) and formula.symbol not in engine.parameters.unknowns:
            named = self.space.constants.get(fold(formula.text))
            return Truth(formula.symbol) if named is None else self._find(named)
        if isinstance(formula, Quantity) and self.space.key(formula.given) == NEVER:
            return Truth(is_undefined=True)
        with suppress(ProblemError, Undefined):
            if (value := engine.quick_value(formula)) is not None:
                return Truth(value)
            outcome = (
                engine.model.settle_linearly(formula)
                if engine.model.part([formula]).is_small
                else None
            )
            if isinstance(outcome, Exact):
                return Truth(outcome.value)
            if isinstance(outcome, Bounds):
                low, high = (
                    None if end.value is None else rational(end.value)
                    for end in (outcome.low, outcome.high)
                )
                return Truth(None, low, high)
            return Truth(is_undefined=isinstance(outcome, NotDefined))
        return Truth()

    def number(self, formula: Formula, world: int = 0) -> Fraction | None:
        value = self.truth(formula).value
        return None if value is None else self.at(value, world)

    def at(self, value: Value, world: int = 0) -> Fraction:
        return value if isinstance(value, Fraction) else rational(at(value, self.points[world]))

    @cached_property
    def givens(self) -> frozenset[Fraction]:
        """The values given, and their complements: numbers that a student has exactly."""
        values = {
            g.stated.value
            for g in self.problem.givens[:200]
            if g.stated and isinstance(g.stated.value, Fraction)
        }
        return frozenset(values | {1 - value for value in values})

    @cached_property
    def familiar(self) -> frozenset[Fraction]:
        """The chances that a route through the question may pass, and so may round unannounced."""
        diagram, found = self.space.diagram, set(self.givens)
        with self.lock:
            part = self.engine.model.part(self._asked)
            keys = (
                [cell for level in part.axes for cell in part.cells(level)] if part.is_small else []
            )
            keys += [
                key
                for key in part.asked
                if key > ALWAYS and key not in keys and opposite(key) not in keys
            ]
            spell = self.engine.spelling.event
            pairs = [
                (a, b)
                for a, b in combinations(keys[:10], 2)
                if diagram.support(a).isdisjoint(diagram.support(b))
            ]
            masses = {
                key: self._mass(Prob(spell(key), spell(ALWAYS)))
                for key in (*keys[:10], *(diagram.both(*p) for p in pairs))
            }
        for (a, b), flip in product(pairs, (False, True)):
            joint, condition = masses[diagram.both(a, b)], masses[a if flip else b]
            found.update([joint / condition] if joint is not None and condition else ())
        return frozenset(found | {mass for mass in masses.values() if mass is not None})

    def _mass(self, quantity: Prob) -> Fraction | None:
        value = self.truth(quantity).value
        return None if value is None or symbols_of(value) else rational(value)
