"""Formulas as text. Brackets and multiplication signs are chosen from the tree, here, once."""

from collections.abc import Callable
from typing import Any, ClassVar

from symbayes.algebra.nodes import (
    SURE,
    Both,
    Call,
    Count,
    Either,
    Event,
    Formula,
    Infinity,
    Informativeness,
    Letter,
    Modifier,
    Naive,
    Name,
    Negative,
    No,
    Odds,
    Over,
    Plus,
    Power,
    Prob,
    Ratio,
    Relation,
    Series,
    Times,
    Typed,
)
from symbayes.render.document import Math, Notation
from symbayes.render.numbers import Rounded

LOOSE, SUM, QUOTIENT, PRODUCT, POWER, ATOM = range(6)  # how tightly each form binds
_NAMES = {
    Prob: "P",
    Odds: "odds",
    Count: "count",
    Modifier: "modifier",
    Naive: "naive",
    Informativeness: "informativeness",
}


class Printer:
    """A subclass supplies the signs of one format."""

    signs: ClassVar[dict[str, str]]

    def __init__(self, notation: Notation) -> None:
        self.notation = notation
        self._quantities: dict[Formula, str] = {}

    def __call__(self, node: Math) -> str:
        return _METHODS[type(node)](self, node)

    def typed(self, text: str) -> str:
        raise NotImplementedError

    def name(self, text: str) -> str:
        raise NotImplementedError

    def letter(self, text: str) -> str:
        raise NotImplementedError

    def operator(self, text: str) -> str:
        raise NotImplementedError

    def negated(self, event: Event) -> str:
        raise NotImplementedError

    def fraction(self, quotient: Over) -> str:
        raise NotImplementedError

    def power(self, base: str, exponent: Formula) -> str:
        raise NotImplementedError

    def function(self, name: str, arguments: tuple[Formula, ...]) -> str:
        return f"{self.operator(name)}({', '.join(map(self, arguments))})"

    def unbroken(self, quantity: str) -> str:
        """A quantity, marked so that no line breaks inside it."""
        return quantity

    def bracketed(self, node: Math) -> str:
        return f"({self(node)})"

    def tightness(self, node: Math) -> int:
        kind = type(node)
        if isinstance(node, Typed):
            return ATOM if node.text.replace(".", "").isdigit() else _typed_tightness(node.text)
        return _TIGHTNESS.get(kind, ATOM)

    def within(self, node: Math, tightness: int) -> str:
        return self(node) if self.tightness(node) >= tightness else self.bracketed(node)

    def terms(self, total: Plus) -> list[str]:
        """Each term with its sign, so that a writer can break a long sum between them."""
        pieces: list[str] = []
        for term in total.args:
            if type(term) is Negative:
                sign = f"{self.signs['-']} " if pieces else self.signs["-"]
                pieces.append(sign + self.within(term.args[0], QUOTIENT))
            else:
                pieces.append(
                    "+ " + self.within(term, QUOTIENT) if pieces else self.within(term, SUM)
                )
        return pieces

    def factors(self, product: Times) -> list[str]:
        pieces: list[str] = []
        for position, factor in enumerate(product.args):
            following = product.args[position + 1 : position + 2]
            is_joined = following and not self._needs_sign(factor, following[0])
            loosest = QUOTIENT if is_simple_fraction(factor) and not is_joined else PRODUCT
            text = self.within(
                factor, QUOTIENT if type(factor) is Series and not following else loosest
            )
            if pieces:
                text = (
                    self.signs["*" if self._needs_sign(product.args[position - 1], factor) else " "]
                    + text
                )
            pieces.append(text)
        return pieces

    def _needs_sign(self, left: Math, right: Math) -> bool:
        if type(right) in _NAMES:
            return type(left) is Typed and not left.text[-1].isdigit()
        while type(right) in (Power, Times):
            right = right.args[0]
        words = any(
            type(side) is Name or (type(side) is Letter and len(side.text) > 3)
            for side in (left, right)
        )
        numeric = (
            left == right
            or isinstance(right, Typed | Over | Negative)
            or getattr(right, "function", "") == "factorial"
            or (type(left) is Typed and "%" in left.text)
        )
        return numeric or words

    def _quantity(self, node: Formula) -> str:
        text = self._quantities.get(node)
        if text is None:
            event, given = node.args[:2]
            inside = self._event(event, top=True)
            if given != SURE:
                inside += self.signs["|"] + self._event(given, top=True)
            is_total = type(node) is Count and event == SURE
            text = (
                self.operator("total")
                if is_total
                else f"{self.operator(_NAMES[type(node)])}({inside})"
            )
            text = self._quantities[node] = self.unbroken(text)
        return text

    def _event(self, event: Event, top: bool = False) -> str:
        if not isinstance(event, Both | Either):
            return self(event)
        if not event.args:
            return self.signs["sure" if isinstance(event, Both) else "empty"]
        if (
            len(event.args) == 2
            and isinstance(event, Both)
            and all(type(p) is Relation for p in event.args)
        ):
            first, second = event.args
            if first.right == second.left and first.sign[0] == second.sign[0] != "!":  # 0 < X < 3
                return f"{self(first)} {self.signs[second.sign]} {self(second.right)}"
        commas = top and isinstance(event, Both) and self.notation.conjunction == "comma"
        sign = ", " if commas else self.signs["and" if isinstance(event, Both) else "or"]
        plain = (Name, No, Relation) if commas else (Name, No)
        return sign.join(
            self(part) if type(part) in plain else self.bracketed(part) for part in event.args
        )

    def _relation(self, relation: Relation) -> str:
        return f"{self(relation.left)} {self.signs[relation.sign]} {self(relation.right)}"

    def _series(self, series: Series) -> str:
        kind, index, first, last, term = series.args
        ends = f"_{{{self(index)}={self(first)}}}^{{{self(last)}}}"
        return f"{self.signs[kind.text]}{ends} {self.within(term, QUOTIENT)}"


def is_simple_fraction(node: Math) -> bool:
    parts = node.args if type(node) is Over else (node,)
    return all(type(part) in (Typed, Letter) and "%" not in part.text for part in parts)


def _typed_tightness(text: str) -> int:
    return LOOSE if " in " in text or " of " in text else QUOTIENT if "/" in text else POWER


_TIGHTNESS = {
    **dict.fromkeys((Ratio, Relation, Both, Either), LOOSE),
    Plus: SUM,
    Negative: SUM,
    Series: QUOTIENT,
    Over: QUOTIENT,
    Times: PRODUCT,
    Power: POWER,
}
_METHODS: dict[type, Callable[[Printer, Any], str]] = {
    **dict.fromkeys(_NAMES, Printer._quantity),
    **dict.fromkeys((Typed, Rounded), lambda p, node: p.typed(node.text)),
    Letter: lambda p, node: p.letter(node.text),
    Name: lambda p, node: p.name(node.text),
    No: lambda p, node: p.negated(node.event),
    Both: Printer._event,
    Either: Printer._event,
    Relation: Printer._relation,
    Plus: lambda p, node: " ".join(p.terms(node)),
    Times: lambda p, node: "".join(p.factors(node)),
    Negative: lambda p, node: p.signs["-"] + p.within(node.args[0], QUOTIENT),
    Over: lambda p, node: p.fraction(node),
    Ratio: lambda p, node: " : ".join(p.within(part, SUM) for part in node.args),
    Power: lambda p, node: p.power(p.within(node.args[0], ATOM), node.args[1]),
    Call: lambda p, node: p.function(node.function, node.args[1:]),
    Series: Printer._series,
    Infinity: lambda p, _: p.signs["infinity"],
}
