"""What the typeset markups share: fractions stack, and one-letter names are set as mathematics."""

import re
import unicodedata
from typing import NamedTuple

from symbayes.algebra.names import GREEK
from symbayes.algebra.nodes import Over, Typed
from symbayes.render.document import Math
from symbayes.render.maths.printer import LOOSE, POWER, Printer

_SHORT_NAME = re.compile(r"([^\W\d_]+)(?:_([A-Za-z0-9]+)|([0-9]*))([+-]?)")
_LETTERS = {**{letter: letter for letter in GREEK.values()}, **GREEK}
_NUMERAL = re.compile(r"(.*?)((?:\d\u0305)*)(?: ?(\d+)[/⁄](\d+))?(?:e\+?(-?\d+))?(%?)")


class Stacked(Printer):
    def tightness(self, node: Math) -> int:
        if isinstance(node, Typed) and "e" in node.text:
            return LOOSE
        return POWER if type(node) is Over and not self.is_wide(node) else super().tightness(node)


class ShortName(NamedTuple):
    letter: str
    subscript: str
    digits: str
    sign: str


def short_name(text: str) -> ShortName | None:
    """`A_1`, `E2`, `T+` or `theta`, in parts."""
    match = _SHORT_NAME.fullmatch(text)
    if not match or not (match[1] in _LETTERS or (len(match[1]) == 1 and match[1].isascii())):
        return None
    return ShortName(_LETTERS.get(match[1], match[1]), *(part or "" for part in match.groups()[1:]))


class Numeral(NamedTuple):
    digits: str
    repeating: str
    top: str
    bottom: str
    exponent: str
    percent: str


def numeral(text: str) -> Numeral:
    """A typed number other than `1 in 20`, in parts."""
    spelt = "".join(
        f" {plain}" if "⁄" in (plain := unicodedata.normalize("NFKC", c)) else c for c in text
    )
    match = _NUMERAL.fullmatch(spelt)
    assert match
    digits, repeating, *rest = match.groups("")
    return Numeral(digits, repeating[::2], *rest)


AMONG = re.compile(r"(.*)( in | out of )(.*)")
