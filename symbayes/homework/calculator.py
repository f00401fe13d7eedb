"""A student's arithmetic, in fractions, within a fixed allowance of work."""

from collections.abc import Mapping
from fractions import Fraction
from typing import Any

from symbayes import limits
from symbayes.algebra.evaluate import Arithmetic
from symbayes.algebra.exact import bits, symbols_of
from symbayes.algebra.names import fold
from symbayes.algebra.nodes import (
    SURE,
    Count,
    Formula,
    Infinity,
    Letter,
    Prob,
    Quantity,
    Series,
    Times,
    Typed,
)
from symbayes.errors import too_large
from symbayes.homework.facts import Facts, rational
from symbayes.limits import Budget

_TOO_LARGE = "The numbers in this answer are too large."


class NotKnown(Exception):
    """The givens do not fix something in a formula, or (`is_read` false) it could not be read."""

    def __init__(self, is_read: bool) -> None:
        self.is_read = is_read


class Calculator(Arithmetic):
    def __init__(self, facts: Facts) -> None:
        self.facts = facts
        self.world = 0
        self.variables: dict[Letter, Formula] = {}  # the student's own
        self.population: Fraction | None = None  # imagined by the student
        self.stand_ins: Mapping[Formula, Fraction] = {}
        self.met_symbols = False
        self._work = Budget(limits.ANSWER_WORK, "This answer takes too much arithmetic to check.")
        self._asked: set[Formula] = set()
        self._allowance = limits.ANSWER_QUANTITIES
        self._results: dict[tuple[Any, ...], Fraction] = {}
        self._depth = 0

    def value(self, formula: Formula) -> Any:
        if type(formula) is Typed and not self.stand_ins:
            return self._sized(formula.value)
        if formula in self.stand_ins:
            return self.stand_ins[formula]
        self._work.spend()
        if type(formula) is Series and type(formula.args[3]) is Infinity:
            raise too_large("An infinite sum in an answer cannot be checked.")
        if type(formula) is Times:  # one factor at a time, so that the size is watched as it grows
            result = Fraction(1)
            for factor in formula.args:
                result = self._sized(result * self.value(factor))
            return result
        return self._sized(super().value(formula))

    def _sized(self, value: Fraction) -> Fraction:
        size = bits(value)
        if size > 500:
            if size > limits.ANSWER_BITS:
                raise too_large(_TOO_LARGE)
            self._work.spend((size // 700) ** 2)
        return value

    def apply(self, function: str, arguments: list[Any]) -> Fraction:
        key = (function, *arguments)
        if key not in self._results:
            if (
                function == "power"
                and abs(arguments[1]) * (bits(arguments[0]) - 1) > limits.ANSWER_BITS
            ):
                raise too_large(_TOO_LARGE)
            if function in _GROWING and any(
                abs(argument) > limits.ANSWER_BITS // 4
                for argument in arguments[:1] + arguments[2:]
            ):
                raise too_large(_TOO_LARGE)
            result = super().apply(function, arguments)
            self._work.spend(
                0
                if isinstance(result, Fraction) and function != "sqrt"
                else limits.ANSWER_WORK // 20
            )
            self._results[key] = self._sized(rational(result))
        return self._results[key]

    def admits(self, formula: Formula) -> bool:
        """Whether there is still the allowance to find out about this."""
        if formula not in self._asked:
            if self._allowance <= 0:
                return False
            self._allowance -= self.facts.cost()
            self._asked.add(formula)
        return True

    def _true(self, formula: Formula) -> Fraction:
        if not self.admits(formula) or (
            isinstance(formula, Quantity) and not self.facts.can_read(formula)
        ):
            raise NotKnown(is_read=False)
        value = self.facts.truth(formula).value
        if value is None:
            raise NotKnown(is_read=True)
        self.met_symbols |= bool(symbols_of(value))
        return self.facts.at(value, self.world)

    def quantity(self, quantity: Quantity) -> Fraction:
        if type(quantity) is Count and self.population is not None:
            return self.population * (
                1 if quantity.event == SURE else self._true(Prob(*quantity.args))
            )
        return self._true(quantity)

    def letter(self, letter: Letter) -> Any:
        if (known := self.facts.symbols.get(fold(letter.text))) is not None:
            return self._true(known)
        if letter not in self.variables or self._depth > 8:
            raise NotKnown(is_read=False)
        self._depth += 1
        try:
            return self.value(self.variables[letter])
        finally:
            self._depth -= 1


_GROWING = ("exp", "factorial", "sin", "cos", "tan")
