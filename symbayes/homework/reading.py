"""Finds the mathematics in a student's lines, with the grammar that reads problems."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from symbayes.algebra.names import fold
from symbayes.algebra.nodes import (
    Event,
    Formula,
    Letter,
    Name,
    Ratio,
    Typed,
)
from symbayes.errors import ProblemError
from symbayes.homework.cleaning import Piece
from symbayes.language import events
from symbayes.language.arithmetic import FUNCTIONS
from symbayes.language.tokens import CLOSERS, SIGNS, Cursor, spelling
from symbayes.language.values import QUANTITIES, Values

_LINKS = SIGNS | {"≈"}
_OPERATORS = frozenset(("+", "-", "*", "/", "^"))
_ENDS_VALUE = frozenset(("number", "vulgar", ")", "]", "}", "%", "!", "superscript", "word"))
_STARTS_VALUE = frozenset(
    ("number", "vulgar", "(", "[", "{", "frac", "binom", "root", "word", "pi")
)
_MATHS = (
    _LINKS | _OPERATORS | _ENDS_VALUE | _STARTS_VALUE | {"|", "_", "infinity", "bar", "..", ","}
)
_SPOKEN = {"x": "*", "times": "*", "of": "*", "plus": "+", "minus": "-", "over": "/", "equals": "="}
_LATEX = re.compile(r"\\(?:sum|prod|[lr]floor|[lr]ceil|ln|log|dot|choose)|[∑∏⌊⌋⌈⌉]")
_INDEX = re.compile(r"_\{\s*([a-z])\s*=")
_DEFINITION = re.compile(
    r"(?i)(?:^|[,;.]|\band\b)\s*(?:(?:let|where|define|call)\s+)?\$?(\w{1,12})\$?\s*(?::=|=|:|\bbe\b|\bdenotes?\b|\bmeans?\b)\s*(?:the event (?:that )?)?([^=,;.]+?)(?=\s*(?:[,;.]|\band\s+\w+\s*(?:=|be\b)|$))"
)


@dataclass
class Side:
    formula: Formula
    text: str
    line: int


@dataclass
class Chain:
    """`a = b = c`, or a lone value."""

    sides: list[Side]
    signs: list[str]
    before: list[str]  # the words since the last chain on the line
    is_boxed: bool = False
    is_aside: bool = False
    # Words stood where they may have been operators or operands, so an end may be misread.
    loose_start: bool = False
    loose_end: bool = False
    is_torn: bool = (
        False  # its last value has an operator beside it that joins it to something unread
    )
    is_broken: bool = False  # by something that could not be read


@dataclass(frozen=True)
class Alias:
    """`Let M = man`. The meaning is an event, or else only words."""

    name: Name
    meaning: Event | None
    words: str
    line: int


class _Grammar(Values):
    def atom(self) -> Formula:
        cursor = self.cursor
        formula = super().atom()
        if type(formula) is Typed and cursor.kind == ".." and cursor.text != "..":
            cursor.take()
            percent = cursor.accept("%")
            return Typed(
                formula.text + "…" + "%" * percent, formula.value / (100 if percent else 1)
            )
        return formula

    def word(self) -> Formula:
        cursor = self.cursor
        factors = (
            None
            if _heads_quantity(cursor, cursor.at) and not self._multiplies()
            else _spelt_with(cursor.text, cursor.symbols)
        )
        if factors is None:
            return super().word()
        if len(factors) > 1:  # `ps^2` squares only the s
            cursor.texts[cursor.at] = "".join(factor.text for factor in factors[1:])
        else:
            cursor.take()
        return factors[0]


def _heads_quantity(cursor: Cursor, at: int) -> bool:
    return cursor.texts[at].lower() in QUANTITIES and cursor.kinds[at + 1] in CLOSERS


def _spelt_with(word: str, symbols: Mapping[str, Letter]) -> list[Letter] | None:
    """The problem's symbols that a word runs together: `ps` is p times s."""
    word = spelling(word)
    if (whole := symbols.get(fold(word)) or symbols.get(fold(word.replace("_", "")))) or len(
        word
    ) > 8:
        return [whole] if whole else None
    for size in range(len(word) - 1, 0, -1):
        if word[:size] in symbols and (rest := _spelt_with(word[size:], symbols)):
            return [symbols[word[:size]], *rest]
    return None


class Reader:
    def __init__(self, symbols: dict[str, Letter], wants_ratios: bool) -> None:
        self._symbols, self._wants_ratios = symbols, wants_ratios
        self.chains: list[Chain] = []
        self.aliases: list[Alias] = []
        self.prose: list[tuple[int, list[str]]] = []
        self._open: Chain | None = None  # what a line that starts with = continues

    def read(self, piece: Piece) -> None:
        self.aliases += (
            _aliases(piece) if "=" in piece.text or ":" in piece.text or " " in piece.text else ()
        )
        indices = {name: Letter(name) for name in _INDEX.findall(piece.text)}
        cursor = Cursor(piece.text, piece.line, {}, self._symbols | indices)
        boxed, units = self._sort_tokens(cursor)
        words: list[str] = []
        while cursor.at < len(cursor.kinds) - 3:
            start = cursor.at
            if cursor.kind in _LINKS and start == 0 and self._open and not piece.is_aside:
                chain: Chain | None = self._open
            elif self._starts_value(cursor):
                chain = Chain(
                    [], [], words, is_aside=piece.is_aside, loose_start=_is_loose(cursor, start, -1)
                )
            else:
                words.append(cursor.take().lower())
                continue
            assert chain is not None
            self._extend(chain, cursor)
            chain.is_boxed |= any(start <= at < cursor.at for at in boxed)
            chain.loose_end = _is_loose(cursor, cursor.at - 1, 1)
            torn_start = (
                not chain.signs and start > 0 and cursor.kinds[start - 1] in _OPERATORS - {"-"}
            )
            chain.is_torn = (
                torn_start
                or cursor.kind in _OPERATORS | {"stray", "superscript", "_"}
                or (cursor.text[:1] == "\\" and cursor.peek() == "{" and "why" not in cursor.text)
            )
            chain.loose_start |= any(start < at < cursor.at for at in units)
            if chain is not self._open:
                self.chains.append(chain)
            is_whole_line = not words and cursor.kind == "end"
            if (
                not piece.is_aside
                and chain.sides
                and (chain.signs or is_whole_line or not chain.sides[0].formula.is_Atom)
            ):
                self._open = chain
            words = []
        self.prose.append((piece.line, [text.lower() for text in cursor.texts if text]))

    def _starts_value(self, cursor: Cursor) -> bool:
        if cursor.kind == "-":  # a dash between words is not a minus sign
            tight = cursor.touches_last(cursor.at + 1) and not (
                cursor.at
                and cursor.touches_last(cursor.at)
                and cursor.kinds[cursor.at - 1] == "prose"
            )
            return tight and cursor.peek() in _STARTS_VALUE
        return (
            cursor.kind in _STARTS_VALUE
            or (
                cursor.kind == "|"
                and cursor.texts[cursor.at] != "given"
                and cursor.texts.count("|") == 2
                and "/" in cursor.kinds + ["/"] * ("frac" in cursor.kinds or "-" in cursor.kinds)
            )
            or bool(_LATEX.fullmatch(cursor.text))
        )

    def _extend(self, chain: Chain, cursor: Cursor) -> None:
        while True:
            sign = None
            if chain.sides:
                if cursor.kind not in _LINKS:
                    return
                sign = cursor.kind
                while cursor.kind in _LINKS:
                    sign = "≈" if cursor.kind == "≈" else sign
                    cursor.take()
                if not self._starts_value(cursor):
                    chain.is_broken |= cursor.kind != "end" and cursor.kind != "prose"
                    return
            start = cursor.at
            try:
                formula = self._value(cursor)
            except ProblemError as error:
                if error.kind == "limit":
                    raise
                chain.is_broken, cursor.depth = True, 0
                cursor.move(
                    max(cursor.at, start + 1)
                    if cursor.kinds[start] not in CLOSERS
                    else cursor.after_bracket(start)
                )
                while cursor.kind in _MATHS - _LINKS - {","}:
                    cursor.take()
                return
            text = cursor.source[cursor.starts[start] : cursor.starts[cursor.at]].strip(" $&")
            chain.sides.append(Side(formula, text, cursor.line))
            chain.signs += [sign] if sign else []

    def _value(self, cursor: Cursor) -> Formula:
        grammar = _Grammar(cursor)
        formula = grammar.sum()
        is_colon = cursor.text == ":" and cursor.touches_last(cursor.at) == cursor.touches_last(
            cursor.at + 1
        )
        if (is_colon or (self._wants_ratios and cursor.text == "to")) and cursor.peek() in (
            "number",
            "frac",
            "(",
        ):
            cursor.take()
            return Ratio(formula, grammar.sum())
        return formula

    def _sort_tokens(self, cursor: Cursor) -> tuple[list[int], list[int]]:
        """Mark as prose whatever is not mathematics. Returns where boxes were, and where words
        that name a unit ("500 users × 0.6") were dropped."""
        kinds, texts = cursor.kinds, cursor.texts
        at, inside = 0, [False] * len(kinds)
        while at < len(kinds) - 3:
            name = texts[at].lstrip("\\").lower()
            if (
                kinds[at] == "word"
                and kinds[at + 1] in CLOSERS
                and (_heads_quantity(cursor, at) or name in FUNCTIONS or name in ("c", "n"))
            ):
                end = cursor.after_bracket(at + 1)
                inside[at:end] = [True] * (end - at)
                at = end
            else:
                kinds[at] = self._kind(cursor, at)
                at += 1
        _mark_remarks(cursor, inside)
        return _drop_tokens(cursor, inside)

    def _kind(self, cursor: Cursor, at: int) -> str:
        kinds, kind, text = cursor.kinds, cursor.kinds[at], cursor.texts[at]
        before, after = kinds[at - 1] if at else "end", kinds[at + 1]
        if kind != "word":
            if text == "~":
                return "≈" if before in _ENDS_VALUE and after in _STARTS_VALUE else "prose"
            is_maths = (kind in _MATHS and text != "given") or text == ":" or _LATEX.fullmatch(text)
            return (
                kind if is_maths else "dropped" if text in ("&", r"\boxed", r"\fbox") else "prose"
            )
        word = text.lower()
        is_between = before in _ENDS_VALUE and (
            after in _STARTS_VALUE - {"word"} or _heads_quantity(cursor, at + 1)
        )
        if _spelt_with(text, cursor.symbols) and (
            _touches_maths(cursor, at)
            or len(kinds) == 4
            or (word not in _ENGLISH and after == "end")
        ):
            return kind
        if word in _SPOKEN and is_between and (word != "of" or _is_share(cursor, at - 1)):
            return (
                _SPOKEN[word]
                if word != "x" or after in ("number", "(", "[", "frac", "word")
                else kind
            )
        if re.fullmatch(r"x[\d.]*\d", word) and before == "number":  # 0.6x0.05
            return "glued"
        is_among = word == "in" or (word, cursor.texts[at + 1].lower()) == ("out", "of")
        if is_among and before == "number" and kinds[at + 1 + (word == "out")] == "number":
            return "among"
        is_variable = len(text) == 1 and (
            before in _OPERATORS
            or after in _OPERATORS | _LINKS
            or (before == "number" and cursor.touches_last(at) and after != "number")
        )
        is_total = word == "total" and (
            before in ("/", "*", "{") or (before == ")" and not cursor.texts[at + 1].isalpha())
        )
        return (
            kind
            if (
                is_variable
                and not (
                    after == "-" and cursor.touches_last(at + 1) and len(cursor.texts[at + 2]) > 2
                )
            )
            or is_total
            else "prose"
        )


_ENGLISH = frozenset(
    ("a", "i", "as", "is", "an", "am", "at", "so", "of", "or", "if", "in", "it", "be", "by", "no")
)


def _touches_maths(cursor: Cursor, at: int) -> bool:
    near = _OPERATORS | _LINKS | {"(", ")", "{", "}", "superscript"}
    neighbours = (cursor.kinds[at - 1] if at else "end", cursor.kinds[at + 1])
    is_english = cursor.texts[at].lower() in _ENGLISH
    return not near.isdisjoint(neighbours) or (
        not is_english and (neighbours[0] in ("word", "number") or cursor.kinds[at + 2] in near)
    )


def _is_share(cursor: Cursor, at: int) -> bool:
    """Whether "of" after this token multiplies, as it does in "5% of 200" but not in "5 of 200"."""
    return (
        cursor.kinds[at] in ("%", "}", "vulgar")
        or "." in cursor.texts[at]
        or cursor.kinds[at - 1] == "/"
    )


def _mark_remarks(cursor: Cursor, inside: list[bool]) -> None:
    """Brackets that hold words, an equals sign or no partner are punctuation."""
    kinds, opened = cursor.kinds, []
    for at, kind in enumerate(kinds):
        if inside[at]:
            continue
        if kind in CLOSERS:
            opened.append(at)
        elif kind in CLOSERS.values():
            first = opened.pop() if opened else at
            held = {kinds[i] for i in range(first + 1, at) if not inside[i]}
            is_range = first and kinds[first - 1] == "_"
            if (
                first == at
                or first + 1 == at
                or (
                    not is_range
                    and held & {"prose", ",", *_LINKS}
                    and not _has_decimal_comma(cursor, first, at, held)
                )
            ):
                kinds[first] = kinds[at] = (
                    "prose" if first != at or kinds[at - 1] == "prose" else "stray"
                )
            elif is_range:
                kinds[first + 1] = "word"
    for at in opened:
        kinds[at] = "prose" if "prose" in kinds[at:] else kinds[at]


def _has_decimal_comma(cursor: Cursor, first: int, last: int, held: set[str]) -> bool:
    commas = [at for at in range(first, last) if cursor.kinds[at] == ","]
    tight = all(cursor.touches_last(at) and cursor.touches_last(at + 1) for at in commas)
    return tight and not held & {"prose", *_LINKS}


def _drop_tokens(cursor: Cursor, inside: list[bool]) -> tuple[list[int], list[int]]:
    kinds, texts, starts = cursor.kinds, cursor.texts, cursor.starts
    kept: list[tuple[str, str, int]] = []
    boxed, units, at = [], [], 0
    while at < len(kinds):
        run = next(
            i
            for i in range(at, len(kinds))
            if kinds[i] != "prose" or not texts[i].isalpha() or i - at > 3
        )
        follows_number = kept and kept[-1][0] in ("number", "%")
        if (
            run > at
            and follows_number
            and kinds[run] in ("+", "*", "/")
            and kinds[run + 1] in _STARTS_VALUE
        ):
            units.append(len(kept))
            at = run
        if kinds[at] == "glued":
            kept += [("*", "x", starts[at]), ("number", texts[at][1:], starts[at] + 1)]
        elif kinds[at] == "dropped":
            boxed += [len(kept)] * (texts[at] != "&")
        else:
            kept.append(("prose" if kinds[at] == "among" else kinds[at], texts[at], starts[at]))
        at += 1
    cursor.kinds, cursor.texts, cursor.starts = (list(column) for column in zip(*kept, strict=True))
    cursor.move(0)
    return boxed, units


def _is_loose(cursor: Cursor, edge: int, step: int) -> bool:
    """Whether the rest of the clause, to one side, holds what may be more of the formula."""
    at = edge + step
    while 0 <= at < len(cursor.kinds) - 3 and cursor.texts[at].lower() not in _ENDS_CLAUSE:
        if (
            cursor.kinds[at] in _OPERATORS - {"-"}
            or cursor.texts[at].lower() in _MAY_OPERATE
            or cursor.kinds[at] == "stray"
        ):
            return (
                step < 0
                or any(kind in _STARTS_VALUE for kind in cursor.kinds[at:])
                or cursor.kinds[at] != "prose"
            )
        if (step < 0 and cursor.kinds[at] in _ENDS_VALUE) or (
            cursor.kinds[at] == "-" and at == edge + step
        ):
            return True
        at += step
    return False


_ENDS_CLAUSE = frozenset(
    (
        ",",
        ";",
        ":",
        ".",
        "so",
        "and",
        "then",
        "thus",
        "hence",
        "therefore",
        "but",
        "which",
        "because",
        "since",
        "(",
        "->",
        "→",
        "or",
    )
)
_MAY_OPERATE = frozenset(
    ("x", "times", "of", "plus", "minus", "over", "by", "from", "twice", "half", "less", "squared")
)


def _aliases(piece: Piece) -> Iterator[Alias]:
    for match in _DEFINITION.finditer(piece.text):
        if not match[1][0].isdigit():
            cursor = Cursor(match[2].strip(" \"'“”$"), piece.line, {})
            try:
                meaning = events.joint(cursor)
            except ProblemError:
                meaning = None
            yield Alias(
                Name(spelling(match[1])),
                meaning if cursor.kind == "end" else None,
                match[2],
                piece.line,
            )
