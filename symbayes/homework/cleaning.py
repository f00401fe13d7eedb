"""An answer as plain lines, without the markup that a quiz, a chat or LaTeX puts round it."""

import html
import re
import unicodedata
from dataclasses import dataclass

_TAGS = (
    "p|div|br|li|ul|ol|tr|td|th|table|tbody|thead|h[1-6]|span|b|i|u|em|strong|sup|sub|font|pre|code"
)
_TAG = re.compile(rf"</?({_TAGS})(?:\s+[\w-]+\s*=[^<>]*)?\s*/?>", re.IGNORECASE)
_IS_HTML = re.compile(rf"</(?:{_TAGS})>|<br\s*/?>", re.IGNORECASE)
_ENDS_LINE = re.compile(r"(?:</(?:p|div|li|tr|h[1-6])>|<br\s*/?>)\s*", re.IGNORECASE)
_LINE_BREAK = re.compile(r"\r\n?|[\n\x0b\x0c\x85\u2028\u2029]")
_CONTROL = re.compile(
    r"[\x00-\x08\x0e-\x1f\x7f\ud800-\udfff\u200b-\u200f\u202a-\u202e\u2060\ufeff]"
)
_PLACES = r"(?:\d+|one|two|three|four|five|six)[\s-]*(?:d\.?\s?p|s\.?\s?f|decimals?(?:\s+places?)?|places|sig(?:nificant|\.)?\s*(?:fig(?:ure)?s?|digits?))\b\.?"


def _as_share(match: re.Match[str]) -> str:
    """In "3 chances in 8" and "300 of the 395"; but "2 tests in 5 days" is left alone."""
    is_share = re.search(r"(?i)out of|every|chances? in|^[\d,]+ (?:in|of)\b", match[0])
    return f"{match[1]} out of " if is_share else match[0]


_MARKUP = [
    (
        r"\\(?:begin|end)\{\w+\*?\}(?:\{[lcr|@ ]*\})?|\\(?:tag\*?|label|hspace\*?|color)\{[^{}]*\}|\\makebox(?:\[[^\]]*\])*",
        " ",
    ),
    (
        r"\\(?:nonumber|notag|noindent|allowbreak|enspace|hline)\b|```\w*|`|(?<![\w)])\*\*(?=\S)|(?<=\S)\*\*(?![\w(\-])",
        " ",
    ),
    (
        r"(?i)(?<![\d.,])(\d[\d,]*)(?: [a-z-]+){0,3}? (?:out of|in|of)(?: every| the| all| each| those| these)? (?=\d[\d,]*(?![\d.%]\d|\s*%))",
        _as_share,
    ),
    (r"\{([^{}]*)\\over\b([^{}]*)\}", r"\\frac{\1}{\2}"),
    (r"\^\{(\d+)\}[⁄/]_(\d+)", r" \1/\2"),
    (
        "([⁰¹²³⁴⁵⁶⁷⁸⁹]+)[⁄/]([₀-₉]+)",
        lambda m: " " + unicodedata.normalize("NFKC", f"{m[1]}/{m[2]}"),
    ),
    ("[➗✖✕➕➖]\ufe0f?", lambda m: "/**+-"["➗✖✕➕➖".index(m[0][0])]),
    (r"\\Not\b", r"\\overline"),
    (r"\\mathbin\{/\}", "/"),
    (rf"(?i)(?<![\d.,]){_PLACES}", " rounded "),
    (
        r"(?i)\b(?:step|line|part|question|q|no\.|problem|case|row)s?\s*\d+(?![\d%]|[.,]\d|\s*[=/*×])(?:(?:,|,? and| to) \d+(?![\d%]|[.,]\d))*",
        " step ",
    ),
    (r"(?i)(\d[.,])(\d)\s*(?:recurring|repeating)", r"\1\\overline{\2}"),
    (r"(?i)(?<=\d)\s*(?:recurring|repeating)", "..."),
    (r"(?<![\d.])(0[.,])\((\d+)\)", r"\1\\overline{\2}"),
    (
        "((?:\\d[\u0304\u0305])+|\\d\u0307(?:\\d*\u0307)?)",
        lambda m: rf"\overline{{{re.sub(r'[^0-9]', '', m[0])}}}",
    ),
    (r"(?i)(?<=\d)\s*(?:pct|pc)\b", "%"),
    (r"=+>|⇒|⟹|∴|\\(?:Rightarrow|implies|therefore|iff)\b", " so "),
    (r"~=|=~|≅|≃|≒", "≈"),
]
_REWRITES = [(re.compile(pattern), replacement) for pattern, replacement in _MARKUP]
_MAY_HOLD_MARKUP = re.compile(r"[^\d\s.,/%()+*^-]|\(|\*\*")
_LABEL = re.compile(
    r"^[\s&{'>#]*(?:\\textbf\{)?(?:(?:\d{1,3}[.)]|\(?[a-z]\)|\(\d{1,2}\)|[•*])(?:\}+|\s)|[-–]\s(?=\D|.*=))(?=.*[\w\\])[\s&]*"
)
_COLUMNS = re.compile(
    r"\s{3,}(?![\s=≈<>≤≥≠+*×/−-])|\t(?![=≈])|&&|\\q?quad\b(?!\s*[+=-]|\s*\\(?:times|approx))"
)
_CONTINUES = re.compile(
    r"[\s&]*(?:\\quad\b)?\s*(?:[+×÷/∩∪]|\\(?:times|cdot|cap|cup|mid)\b)|(?:\s{5,}|[\s&]*\\quad\s*)(?:[−-]|\| )"
)
_UNFINISHED = re.compile(r"(?:[=≈+×÷*/]|\\times|\\cdot)\s*$")

_SMALL = "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen"
_CARDINALS = {word: n for n, word in enumerate(_SMALL.split())}
_CARDINALS |= {
    w: 10 * n
    for n, w in enumerate(
        ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"), 2
    )
}
_PARTS = {"half": 2, "halve": 2, "quarter": 4, "hundredth": 100, "thousandth": 1000}
_PARTS |= {
    w: n
    for n, w in enumerate(
        (
            "third",
            "fourth",
            "fifth",
            "sixth",
            "seventh",
            "eighth",
            "ninth",
            "tenth",
            "eleventh",
            "twelfth",
        ),
        3,
    )
}
_SCALES = {"hundred": 100, "thousand": 1000, "million": 10**6}
_WORD = f"(?:{'|'.join(sorted([*_CARDINALS, *_SCALES], key=len, reverse=True))})\\b"
_CARDINAL = f"(?:a )?{_WORD}(?:[ -]{_WORD}){{0,3}}"
_IN_WORDS = re.compile(
    rf"\b(?:(?P<top>{_CARDINAL}|an?)[ -](?P<part>{'|'.join(_PARTS)})s?\b|^\W*half\W*$"
    rf"|(?P<some>{_CARDINAL})(?P<among> (?:in|out of) | over )(?P<all>{_CARDINAL})"
    rf"|(?P<lone>{_CARDINAL})(?= per ?cent|\s*%)|(?:^|(?<= is ))(?P<whole>{_CARDINAL})(?=\W*$))",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Piece:
    """A stretch of one line. An aside stands in a column to the right, as a reason does."""

    line: int
    text: str
    is_aside: bool = False


def physical_lines(answer: str) -> list[str]:
    """The lines as the student sees them."""
    text = _CONTROL.sub("", answer)
    if _IS_HTML.search(text):
        text = re.sub(r"(?i)<sup>([^<]*)</sup>", r"^{\1}", _ENDS_LINE.sub("\n", text))
        text = _TAG.sub(
            lambda tag: {"td": "   ", "sub": "_" * (tag[0][1] != "/")}.get(tag[1].lower(), ""), text
        )
    return _LINE_BREAK.split(html.unescape(text) if ";" in text else text)


def pieces(lines: list[str]) -> list[Piece]:
    found: list[Piece] = []
    has_digits = any(character.isdigit() for line in lines for character in line)
    for number, line in enumerate(lines, 1):
        line = line if has_digits else _IN_WORDS.sub(_in_digits, line.strip())
        if _MAY_HOLD_MARKUP.search(line):
            for pattern, replacement in _REWRITES:
                line = pattern.sub(replacement, line)  # type: ignore[call-overload]
        for row in re.split(r"\\\\(?:\*|\[[^\]]*\])?", line) if "\\\\" in line else [line]:
            _add_row(found, number, row)
    return found


def _add_row(found: list[Piece], number: int, row: str) -> None:
    """A row that carries on a formula joins the piece that began it."""
    previous = next((i for i in reversed(range(len(found))) if not found[i].is_aside), None)
    carries_on = previous is not None and (
        _CONTINUES.match(row) or _UNFINISHED.search(found[previous].text)
    )
    main, *asides = _COLUMNS.split(
        (row if carries_on else _LABEL.sub("", row)).strip(" \t&").removeprefix(r"\quad")
    )
    if previous is not None and carries_on and main.strip():
        found[previous] = Piece(found[previous].line, f"{found[previous].text} {main}")
    elif main.strip():
        is_reason = row.lstrip().startswith("&&") or len(row) - len(row.lstrip()) > 44
        found.append(Piece(number, main, is_reason and main[0] not in "=≈"))
    found += (Piece(number, aside, is_aside=True) for aside in asides if aside.strip())


def _cardinal(words: str) -> int:
    number = 0
    for word in re.split("[ -]", words.lower()):
        number = (
            max(number, 1) * _SCALES[word] if word in _SCALES else number + _CARDINALS.get(word, 1)
        )
    return number


def _in_digits(match: re.Match[str]) -> str:
    if match["part"]:
        return f"{_cardinal(match['top'])}/{_PARTS[match['part'].lower()]}"
    if match["some"]:
        return f"{_cardinal(match['some'])}/{_cardinal(match['all'])}"
    words = match["lone"] or match["whole"]
    return str(_cardinal(words)) if words else "1/2"
