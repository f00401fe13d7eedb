"""Formulas in Unicode, written so that the language reads them back."""

from typing import ClassVar

from symbayes.algebra.nodes import Event, Formula, Name, No, Over, Times, Typed
from symbayes.render.printer import ATOM, POWER, PRODUCT, Printer, is_simple_fraction

_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_NEGATIONS = {
    "word": "not {}",
    "neg": "¬{}",
    "tilde": "~{}",
    "prime": "{}′",
    "c": "{}ᶜ",
    "bar": "{}′",
}


class UnicodeMath(Printer):
    signs: ClassVar[dict[str, str]] = {
        **{sign: sign for sign in ("=", "<", ">", "≈", " ")},
        **{"!=": "≠", "<=": "≤", ">=": "≥", "-": "−", "*": " × ", "|": " | "},
        **{"and": " ∩ ", "or": " ∪ ", "sure": "Ω", "empty": "∅"},
        **{"sum": "∑", "product": "∏", "infinity": "∞"},
    }

    def typed(self, text: str) -> str:
        return text

    name = letter = operator = typed

    def negated(self, event: Event) -> str:
        inner = self(event) if type(event) in (Name, No) else self.bracketed(event)
        if self.notation.negation == "bar" and len(inner) == 1:
            return inner + "\u0305"
        return _NEGATIONS[self.notation.negation].format(inner)

    def fraction(self, quotient: Over) -> str:
        top, bottom = quotient.args
        holds_fraction = type(top) is Times and any(type(factor) is Over for factor in top.args)
        slash = "/" if is_simple_fraction(quotient) else " / "
        return (
            self.within(top, ATOM if holds_fraction else PRODUCT)
            + slash
            + self.within(bottom, POWER)
        )

    def power(self, base: str, exponent: Formula) -> str:
        if type(exponent) is Typed and exponent.text.isdigit():
            return base + exponent.text.translate(_RAISED)
        return f"{base}^{self.within(exponent, ATOM)}"

    def function(self, name: str, arguments: tuple[Formula, ...]) -> str:
        if name == "sqrt":
            return "√" + self.within(arguments[0], ATOM)
        if name == "pi":
            return "π"
        if name == "abs":
            return f"|{self(arguments[0])}|"
        return super().function("ln" if name == "log" and len(arguments) == 1 else name, arguments)
