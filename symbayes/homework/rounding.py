"""Decimals as shown, and the contract's test of whether one rounds a value."""

import re
from dataclasses import dataclass
from fractions import Fraction

from symbayes.algebra.nodes import Formula, Negative, Power, Times, Typed

_DECIMAL = re.compile(r"([\d, ]*?)(?:[.,](\d+))?(…?)(?:e([+-]?\d+))?(%?)")
_SIGNIFICANT = 12
_SLACK = Fraction(1, 10**60)  # irrational numbers are compared to this relative precision


@dataclass(frozen=True)
class Decimal:
    value: Fraction
    places: int  # a whole percent has two
    is_cut: bool = False  # it ends in dots

    @property
    def unit(self) -> Fraction:
        return Fraction(10) ** -self.places

    def rounds(self, exact: Fraction) -> bool:
        """Ties go either way."""
        if (
            self.is_cut
            and 0 <= (abs(exact) - abs(self.value)) < self.unit
            and exact * self.value >= 0
        ):
            return True
        surplus = len(str(abs(self.value / self.unit).numerator % 10**2000)) - _SIGNIFICANT
        if surplus > 0:  # a calculator's or a spreadsheet's last digits are noise
            unit = self.unit * 10**surplus
            return (
                abs(round(self.value / unit) * unit - exact) * 2 <= unit
                or abs(self.value - exact) * 2 <= unit
            )
        return abs(self.value - exact) * 2 <= self.unit

    def as_percent(self) -> "Decimal":
        return Decimal(self.value / 100, self.places + 2, self.is_cut)


def decimal(formula: Formula) -> Decimal | None:
    """The formula as a lone decimal or percent, `9.9 × 10^-5` included; None for any other form."""
    if type(formula) is Negative:
        inner = decimal(formula.args[0])
        return inner and Decimal(-inner.value, inner.places, inner.is_cut)
    if (
        type(formula) is Times
        and len(formula.args) == 2
        and type(power := formula.args[1]) is Power
    ):
        digits, base, exponent = map(decimal, (formula.args[0], *power.args))
        if (
            digits
            and base
            and exponent
            and base.value == 10
            and not exponent.places
            and abs(exponent.value) < 1000
        ):
            return Decimal(
                digits.value * Fraction(10) ** int(exponent.value),
                digits.places - int(exponent.value),
                digits.is_cut,
            )
    match = _DECIMAL.fullmatch(formula.text) if type(formula) is Typed else None
    if match is None:
        return None
    shift = 2 * bool(match[5]) - int(match[4] or 0)
    is_grouped = (
        (formula.value * Fraction(10) ** shift).denominator == 1
        and "." not in formula.text
        and len(match[2] or "") == 3
    )
    return Decimal(
        formula.value, shift + (0 if is_grouped else len(match[2] or "")), bool(match[3])
    )


def same(a: Fraction, b: Fraction) -> bool:
    """Equal; or, for two long approximations to irrational numbers, equal to sixty digits."""
    if a == b:
        return True
    is_long = max(a.denominator, b.denominator).bit_length() > 200
    return is_long and abs(a - b) <= _SLACK * abs(a)


def within_factor_two(value: Fraction, exact: Fraction) -> bool:
    return value * exact > 0 and abs(exact) <= 2 * abs(value) <= 4 * abs(exact)


def grade(value: Fraction, shown: Decimal | None, exact: Fraction, is_chance: bool) -> str:
    """`correct`, `close` or `wrong`, for a value alone."""
    if same(value, exact) or (shown and _is_fair_rounding(shown, exact)):
        return "correct"
    gap = abs(value - exact)
    near = gap * 100 <= (min(exact, 1 - exact) if is_chance else abs(exact))
    if shown:
        near = (
            near
            or (shown.places >= 1 and shown.rounds(exact))
            or (shown.places >= 2 and gap < shown.unit)
        )
    if near and within_factor_two(value, exact):
        return "close"
    return "close" if lacks_percent(value, shown, exact) else "wrong"


def lacks_percent(value: Fraction, shown: Decimal | None, exact: Fraction) -> bool:
    return same(value / 100, exact) or (
        shown is not None and _is_fair_rounding(shown.as_percent(), exact)
    )


def _is_fair_rounding(shown: Decimal, exact: Fraction) -> bool:
    is_near = abs(shown.value - exact) * 10 <= abs(exact)
    return shown.places >= 2 and is_near and shown.value != 1 and shown.rounds(exact)
