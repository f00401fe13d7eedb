"""Formulas in LaTeX. Whatever a user named stays text."""

import re
import unicodedata
from typing import ClassVar

from symbayes.algebra.names import GREEK
from symbayes.algebra.nodes import Call, Event, Formula, Name, Over, Series, Typed, find
from symbayes.render.document import Math, Notation
from symbayes.render.printer import ATOM, LOOSE, POWER, Printer

_ESCAPES = {
    **{character: "\\" + character for character in "%&_$#{}"},
    **{"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"},
    **{"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", '"': r"\textquotedbl{}"},
    **{
        "[": "{[}",
        "]": "{]}",
        "`": r"\textasciigrave{}",
        "“": "``",
        "”": "''",
        "’": "'",
        "\t": " ",
    },
}
_TO_TEXT = str.maketrans(_ESCAPES)
_GREEK = {**{letter: name for name, letter in GREEK.items()}, **{name: name for name in GREEK}}
_MATH_NAME = re.compile(r"([^\W\d_]+)(?:_([A-Za-z0-9]+)|([0-9]*))([+-]?)")
_NEGATIONS = {"neg": r"\neg {}", "tilde": r"{{\sim}}{}", "prime": "{}'", "c": "{}^{{c}}"}
_FENCES = {"abs": ("|", "|"), "floor": (r"\lfloor", r"\rfloor"), "ceiling": (r"\lceil", r"\rceil")}
_BUILT_IN = {"max": "max", "min": "min", "exp": "exp", "sin": "sin", "cos": "cos", "tan": "tan"}
_BUILT_IN |= {"asin": "arcsin", "acos": "arccos", "atan": "arctan"}


def escape(text: str) -> str:
    return text.translate(_TO_TEXT).replace("--", "-{}-")


class LatexMath(Printer):
    signs: ClassVar[dict[str, str]] = {
        **{sign: sign for sign in ("=", "<", ">", "-")},
        **{"!=": r"\ne", "<=": r"\le", ">=": r"\ge", "≈": r"\approx"},
        **{"*": r" \times ", " ": r"\,", "|": r" \mid ", "and": r" \cap ", "or": r" \cup "},
        **{"sure": r"\Omega", "empty": r"\emptyset"},
        **{"sum": r"\sum", "product": r"\prod", "infinity": r"\infty"},
    }

    def __init__(self, notation: Notation, macros: bool = False) -> None:
        super().__init__(notation)
        self._macros = macros

    def words(self, text: str) -> str:
        return rf"\text{{{escape(text)}}}"

    def typed(self, text: str) -> str:
        if text.replace(".", "").isascii() and text.replace(".", "").isdigit():
            return text
        if words := re.fullmatch(r"(.*) (in|out of) (.*)", text):
            return rf"{self.typed(words[1])}\text{{ {words[2]} }}{self.typed(words[3])}"
        if text[-1] == "%":
            return self.typed(text[:-1]) + r"\%"
        if "⁄" in (plain := unicodedata.normalize("NFKC", text[-1])):
            text = f"{text[:-1]} {plain.replace('⁄', '/')}"
        text = (
            re.sub(r" ?(\d+)/(\d+)", r"\\tfrac{\1}{\2}", text)
            .replace(",", "{,}")
            .replace(" ", r"\,")
        )
        text = re.sub("(?:\\d\u0305)+", lambda run: rf"\overline{{{run[0][::2]}}}", text)
        return re.sub(r"e\+?(-?\d+)", r" \\times 10^{\1}", text).replace("…", r"\ldots ")

    def _mathematical(self, text: str) -> str | None:
        """One letter, perhaps with an index, is set as mathematics."""
        if len(text) == 1 and text.isascii():
            return text if text.isalnum() else f"{{{text}}}"
        match = _MATH_NAME.fullmatch(text)
        if not match or not (match[1] in _GREEK or (len(match[1]) == 1 and match[1].isascii())):
            return None
        head = f"\\{_GREEK[match[1]]}" if match[1] in _GREEK else match[1]
        index = (
            match[2]
            if not match[2] or len(match[2]) == 1 or match[2].isdigit()
            else self.words(match[2])
        )
        return (
            head
            + (f"_{{{index}}}" if index else match[3])
            + (f"{{{match[4]}}}" if match[4] else "")
        )

    def name(self, text: str) -> str:
        return self._mathematical(text) or self.words(text)

    def letter(self, text: str) -> str:
        is_word = text.isascii() and text.isalnum()
        return self._mathematical(text) or (rf"\mathit{{{text}}}" if is_word else self.words(text))

    def operator(self, text: str) -> str:
        if text in _BUILT_IN:
            return "\\" + _BUILT_IN[text]
        return text if text == "P" else rf"\operatorname{{{text}}}"

    def negated(self, event: Event) -> str:
        pattern = _NEGATIONS.get(self.notation.negation)
        inner = self(event) if pattern is None or type(event) is Name else self.bracketed(event)
        return (
            rf"\Not{{{inner}}}" if self._macros else (pattern or r"\overline{{{}}}").format(inner)
        )

    def negation_macro(self) -> str:
        return _NEGATIONS.get(self.notation.negation, r"\overline{{{}}}").format("#1")

    def tightness(self, node: Math) -> int:
        if isinstance(node, Typed) and "e" in node.text:
            return LOOSE
        return POWER if type(node) is Over else super().tightness(node)

    def bracketed(self, node: Math) -> str:
        is_tall = find(node, Over | Series | Call)
        return rf"\left({self(node)}\right)" if is_tall else f"({self(node)})"

    def fraction(self, quotient: Over) -> str:
        top, bottom = quotient.args
        return rf"\frac{{{self(top)}}}{{{self(bottom)}}}"

    def power(self, base: str, exponent: Formula) -> str:
        return f"{base}^{{{self(exponent)}}}"

    def function(self, name: str, arguments: tuple[Formula, ...]) -> str:
        parts = [self(argument) for argument in arguments]
        if name in _FENCES:
            return rf"\left{_FENCES[name][0]} {parts[0]} \right{_FENCES[name][1]}"
        if name == "log":
            return (rf"\log_{{{parts[1]}}}" if parts[1:] else r"\ln") + self.bracketed(arguments[0])
        if name == "factorial":
            return self.within(arguments[0], ATOM) + "!"
        forms = {"sqrt": r"\sqrt{{{}}}", "choose": r"\binom{{{}}}{{{}}}", "pi": r"\pi"}
        return forms[name].format(*parts) if name in forms else super().function(name, arguments)
