"""The document model. Builders put all the words and mathematics here; writers only lay it out."""

from dataclasses import dataclass
from typing import TypeAlias

from symbayes.algebra.nodes import Event, Formula


@dataclass(frozen=True)
class Notation:
    negation: str = "word"  # word, bar, prime, c, neg or tilde
    conjunction: str = "cap"  # cap or comma


@dataclass(frozen=True)
class Strong:
    text: str


Math: TypeAlias = Formula | Event
Span: TypeAlias = str | Strong | Math  # a `str` is always plain text, whoever wrote it
Text: TypeAlias = tuple[Span, ...]


@dataclass(frozen=True)
class Line:
    """`left = a = b`, and why. With no left side, it continues the line above."""

    left: Math | None
    links: tuple[tuple[str, Math], ...]
    reason: Text = ()


@dataclass(frozen=True)
class Heading:
    text: Text


@dataclass(frozen=True)
class Paragraph:
    text: Text
    lead: str = ""  # a few bold words that open it


@dataclass(frozen=True)
class Formulas:
    """Short statements side by side, such as the givens."""

    lead: str
    items: tuple[Math, ...]


@dataclass(frozen=True)
class Grid:
    header: tuple[Text, ...]
    rows: tuple[tuple[Text, ...], ...]


@dataclass(frozen=True)
class Item:
    """One numbered step."""

    label: str
    rule: str
    parts: tuple[Line | Paragraph | Grid, ...]


@dataclass(frozen=True)
class Steps:
    items: tuple[Item, ...]


@dataclass(frozen=True)
class Box:
    lead: str
    statement: Line | Text
    comment: Text = ()


Block: TypeAlias = Heading | Paragraph | Formulas | Grid | Steps | Box


@dataclass(frozen=True)
class Document:
    title: str
    kind: str
    blocks: tuple[Block, ...]
    notation: Notation
