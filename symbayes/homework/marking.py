"""From an answer's text to its verdict."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction

from symbayes import limits
from symbayes.algebra.exact import Undefined, Value, symbols_of
from symbayes.algebra.nodes import (
    Event,
    Formula,
    Name,
    Odds,
    Prob,
    Quantity,
    Times,
    Typed,
    replaced,
)
from symbayes.derivation import Result
from symbayes.errors import ProblemError, too_large
from symbayes.homework import cleaning, final
from symbayes.homework.calculator import Calculator, NotKnown
from symbayes.homework.diagnosis import Catalogue, Finding, diagnose
from symbayes.homework.facts import Facts
from symbayes.homework.final import Offer
from symbayes.homework.other_kinds import says_no_value, verdict_in_words, verdict_on_values
from symbayes.homework.reading import Alias, Chain, Reader, Side
from symbayes.homework.rounding import decimal, grade, lacks_percent, same, within_factor_two
from symbayes.homework.working import Judge, Link
from symbayes.outcome import Exact
from symbayes.problem import Find

_POPULATION = frozenset(
    ("of", "imagine", "suppose", "assume", "take", "say", "consider", "picture", "are", "=")
)
_HUNDRED, _ALL = Typed.whole(100), Typed("100%", Fraction(1))


@dataclass(frozen=True)
class Marked:
    verdict: str
    lines: tuple[str, ...] = ()
    links: tuple[Link, ...] = ()
    findings: tuple[Finding, ...] = ()
    note: str = ""  # why it is unreadable, or in what way it is close
    value: str = ""  # the final value, as it was typed

    @property
    def false_links(self) -> list[Link]:
        return sorted(
            (link for link in self.links if link.status == "false"),
            key=lambda link: link.right.line,
        )

    @property
    def first_bad_line(self) -> int | None:
        return min((link.right.line for link in self.links if link.status == "false"), default=None)


class Marker:
    """Marks any number of answers to one question."""

    def __init__(self, facts: Facts, result: Result) -> None:
        self.facts, self.result = facts, result
        self.asked = result.question.formula if isinstance(result.question, Find) else None
        self.catalogue = Catalogue(facts, self.asked)

    def mark(self, answer: str) -> Marked:
        if len(answer) > limits.ANSWER_CHARACTERS:
            return Marked("unreadable", (answer[:80] + "…",), note="too-large")
        lines = tuple(cleaning.physical_lines(answer))
        try:
            if len(lines) > limits.ANSWER_LINES:
                raise too_large("There are too many lines.")
            return replace(_Attempt(self, list(lines)).marked(), lines=lines)
        except ProblemError:
            return Marked("unreadable", lines, note="too-large")


class _Attempt:
    def __init__(self, marker: Marker, lines: list[str]) -> None:
        self._marker, self._facts, self._asked = marker, marker.facts, marker.asked
        self._calculator = Calculator(marker.facts)
        self._judge = Judge(self._calculator)
        self._reader = Reader(marker.facts.symbols, wants_ratios=type(marker.asked) is Odds)
        for piece in cleaning.pieces(lines):
            self._reader.read(piece)
        self._chains = [chain for chain in self._reader.chains if chain.sides]
        names = self._names(self._reader.aliases)
        for chain in self._chains:
            for position, side in enumerate(chain.sides):
                side.formula = _in_percent(
                    replaced(side.formula, names) if names else side.formula, chain.sides[position:]
                )

    def _names(self, aliases: Sequence[Alias]) -> dict[Name, Event]:
        """The student's own names for the problem's events. The problem's names keep their meaning."""
        facts, names = self._facts, dict[Name, Event]()
        for alias in aliases:
            meaning = None if alias.meaning is None else replaced(alias.meaning, names)
            if meaning is None or not facts.can_read(Prob(meaning, meaning)):
                words = set(re.findall(r"\w{3,}", alias.words.lower())) - {"the", "that"}
                described = [
                    d.name
                    for d in facts.problem.definitions
                    if words and words <= set(re.findall(r"\w+", d.description.lower()))
                ]
                meaning = described[0] if len(described) == 1 else None
            if meaning is not None and not facts.space.knows(alias.name.text):
                names[alias.name] = meaning
        return names

    def _is_asked(self, formula: Formula) -> bool:
        asked, facts = self._asked, self._facts
        if isinstance(formula, Quantity) and isinstance(asked, Quantity) and formula != asked:
            return facts.can_read(formula) and facts.space.measure(formula) == facts.space.measure(
                asked
            )
        return formula == asked

    def _offers(self) -> Iterator[Offer]:
        for chain in self._chains:
            side = final.value_side(chain)
            is_labelled = any(
                self._is_asked(each.formula) for each in chain.sides if each is not side
            )
            if (
                side is not None
                and not chain.is_broken
                and not (self._is_asked(side.formula) and not is_labelled)
            ):
                with suppress(NotKnown, Undefined):
                    is_other = (
                        any(isinstance(each.formula, Quantity) for each in chain.sides)
                        and not is_labelled
                    )
                    value = self._calculator.value(side.formula)
                    yield Offer(
                        chain, side, value, is_labelled, final.is_named(chain) and not is_other
                    )

    def _links(self) -> Iterator[Link]:
        for chain in self._chains:
            first = chain.sides[0].formula
            if (
                type(first) is Typed
                and first.value >= 10
                and _POPULATION.intersection(chain.before[-3:])
            ):
                self._judge.populations.append(first.value)
            if chain.signs or len(self._chains) > 1:
                yield from self._judge.links(chain)

    def marked(self) -> Marked:
        links = list(self._links())
        offers = list(self._offers())
        outcome = self._marker.result.outcome
        words = " ".join(word for _, line in self._reader.prose[-2:] for word in line)
        if not isinstance(outcome, Exact):
            verdict = verdict_in_words(outcome, words) or verdict_on_values(
                self._facts, outcome, self._chains, self._calculator, self._asked
            )
            return self._with_findings(
                Marked(verdict, links=tuple(links), note="no-value" * (verdict == "unreadable")),
                None,
            )
        offer = final.final_offer(offers, self._facts.givens)
        if isinstance(offer, Offer) and self._is_doubtful(offer):
            offer = "no-value"
        if isinstance(offer, str):
            verdict = "wrong" if offer == "no-value" and says_no_value(words) else "unreadable"
            return self._with_findings(
                Marked(verdict, links=tuple(links), note=offer * (verdict != "wrong")), None
            )
        verdict, note = self._verdict(offer, outcome.value)
        if verdict == "wrong" and self._has_better_reading(offer, offers, outcome.value):
            return self._with_findings(
                Marked("unreadable", links=tuple(links), note="two-values"), None
            )
        is_traced = any(
            same(meant, self._facts.at(outcome.value)) for meant in self._meanings(offer)
        )
        if (
            offer.is_named
            and not offer.is_labelled
            and links
            and verdict == "wrong"
            and not is_traced
        ):
            links.append(
                Link(
                    Side(self._asked or offer.side.formula, "the answer", offer.side.line),
                    "=",
                    offer.side,
                    "false",
                    self._asked,
                    offer.chain,
                )
            )
        marked = Marked(verdict, links=tuple(links), note=note, value=offer.side.text)
        if (
            verdict != "correct"
            and links
            and is_traced
            and marked.first_bad_line is None
            and note != "percent"
        ):
            is_near = within_factor_two(offer.value, self._facts.at(outcome.value))
            return replace(marked, verdict="close", note="rounding") if is_near else marked
        return self._with_findings(
            marked, offer if verdict != "correct" and note != "rounding" else None
        )

    def _has_better_reading(self, chosen: Offer, offers: Sequence[Offer], truth: Value) -> bool:
        """Whether a sentence also holds the right value, so that the choice between them would decide the mark."""
        if chosen.is_labelled or chosen.is_named or chosen.chain.signs:
            return False
        others = (
            o
            for o in offers
            if o is not chosen and o.side.line == chosen.side.line and not o.chain.signs
        )
        return any(self._verdict(other, truth)[0] == "correct" for other in others)

    def _meanings(self, offer: Offer) -> list[Fraction]:
        return self._judge.meanings.get(id(offer.side), [])

    def _is_doubtful(self, offer: Offer) -> bool:
        """Whether the value may be only part of what was meant, or something unread comes after it."""
        chains = self._reader.chains
        later = chains[next(i for i, chain in enumerate(chains) if chain is offer.chain) + 1 :]
        is_superseded = any(
            (chain.is_broken or self._has_unknown_value(chain))
            and (not offer.is_labelled or any(self._is_asked(s.formula) for s in chain.sides))
            for chain in later
            if not chain.is_aside
        )
        return is_superseded or offer.chain.is_torn

    def _has_unknown_value(self, chain: Chain) -> bool:
        side = final.value_side(chain) if chain.sides else None
        if side is None or side.formula.is_Atom:
            return False
        try:
            self._calculator.value(side.formula)
        except (NotKnown, Undefined):
            return True
        return False

    def _verdict(self, offer: Offer, truth: Value) -> tuple[str, str]:
        facts, calculator = self._facts, self._calculator
        if symbols_of(truth):
            for world in range(len(facts.points)):
                calculator.world = world
                with suppress(Undefined):
                    if not same(calculator.value(offer.side.formula), facts.at(truth, world)):
                        calculator.world = 0
                        return "wrong", ""
            calculator.world = 0
            return "correct", ""
        calculator.met_symbols = False
        calculator.value(offer.side.formula)
        exact, shown = facts.at(truth), decimal(offer.side.formula)
        if calculator.met_symbols:
            return "correct" if same(offer.value, exact) else "wrong", ""
        verdict = grade(offer.value, shown, exact, is_chance=type(self._asked) is Prob)
        if verdict == "close" and lacks_percent(offer.value, shown, exact):
            return verdict, "percent"
        return verdict, "rounding" if verdict == "close" and shown and shown.rounds(exact) else ""

    def _with_findings(self, marked: Marked, offer: Offer | None) -> Marked:
        catalogue, findings = self._marker.catalogue, []
        with suppress(ProblemError):  # the verdict stands, even with no work left to explain it
            if false := [
                link for link in marked.false_links if link.right.line == marked.first_bad_line
            ]:
                findings += diagnose(catalogue, self._calculator, false, self._asked)
            if offer is not None:
                findings += catalogue.explaining(self._asked, offer.side.formula, offer.value)
        distinct = {finding.name: finding for finding in reversed(findings)}
        return replace(
            marked,
            findings=tuple(distinct[name] for name in dict.fromkeys(f.name for f in findings)),
        )


def _in_percent(formula: Formula, sides: Sequence[Side]) -> Formula:
    """In `300/395 × 100 = 76%`, the 100 means 100%."""
    last = sides[-1].formula
    if (
        type(formula) is Times
        and _HUNDRED in (formula.args[0], formula.args[-1])
        and type(last) is Typed
        and last.text.endswith("%")
    ):
        return Times(*(_ALL if factor == _HUNDRED else factor for factor in formula.args))
    return formula
