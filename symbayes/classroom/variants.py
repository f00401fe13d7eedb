"""Deals out variants that are consistent, exactly answerable, screened, and distinct while they last."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from itertools import islice

from symbayes import limits
from symbayes.algebra.exact import holds, symbols_of
from symbayes.algebra.nodes import ZERO, Relation, minus
from symbayes.classroom.screening import scoring_mistake
from symbayes.classroom.template import Template, sheet_id
from symbayes.errors import ProblemError
from symbayes.outcome import Decided, Exact, Proved, Refuted
from symbayes.problem import Find
from symbayes.solution import Solution, solve_text


@dataclass(frozen=True)
class Paper:
    """One sheet: a variant of each problem."""

    identifier: str
    student: str
    texts: tuple[str, ...]
    solutions: tuple[Solution, ...]


class Dealer:
    """The variants of one problem."""

    def __init__(
        self, template: Template, seed: str, allowed: Collection[str], method: str | None
    ) -> None:
        self.template = template
        self._seed, self._allowed, self._method = seed, allowed, method
        self._solutions: dict[int, Solution] = {}
        self._refused: dict[int, str] = {}
        self.dealt: Counter[int] = Counter()

    def solution(self, index: int) -> Solution:
        if index not in self._solutions:
            text = self.template.text(index, keeps_requirements=True)
            self._solutions[index] = solve_text(text, self.template.folder, method=self._method)
        return self._solutions[index]

    def _objection(self, index: int) -> str | None:
        try:
            solution = self.solution(index)
        except ProblemError as error:
            is_of_values = error.kind == "contradiction" or "has no value" in error.message
            if not is_of_values or not self.template.choices:
                raise error.within(self.template.name) from None
            return "the givens cannot all hold"
        if not self.template.choices:
            return None
        for requirement in solution.session.problem.requires:
            if not all(_is_met(solution, claim, requirement.line) for claim in requirement.claims):
                return f"'require' on line {requirement.line} fails"
        for result in solution.results:
            if not isinstance(result.outcome, Exact | Decided | Proved | Refuted):
                return f"the question on line {result.question.line} has no exact answer"
        mistake = scoring_mistake(solution, self._allowed)
        return mistake and f"the mistake {mistake} would score (--allow {mistake} accepts that)"

    def _survives(self, index: int) -> bool:
        if (
            index not in self._refused
            and index not in self._solutions
            and (objection := self._objection(index))
        ):
            self._refused[index] = objection
            self._solutions.pop(index, None)
        return index not in self._refused

    def deal(self, key: str) -> int:
        """The first survivor in this key's order that no one has; failing that, the least used."""
        used = []
        for index in islice(
            self.template.order(self._seed, key), limits.VARIANTS_TRIED + len(self.dealt)
        ):
            if index in self.dealt:
                used.append(index)
            elif self._survives(index):
                used = [index]
                break
        if not used and not self.dealt:
            raise ProblemError(
                "contradiction", f"{self._opening()}No variant survives. {self._losses()}"
            )
        index = min(used or self.dealt, key=self.dealt.__getitem__)
        self.dealt[index] += 1
        return index

    def _opening(self) -> str:
        return f"{self.template.name}: " if self.template.name else ""

    def _losses(self) -> str:
        reasons = Counter(self._refused.values()).most_common()
        tried = len(self._refused) + len(self.dealt)
        return (
            f"Of {tried:,} tried: "
            + "; ".join(f"in {count:,}, {reason}" for reason, count in reasons)
            + "."
        )

    def note(self) -> str | None:
        """Why some papers share a variant, if any do."""
        if not self.template.choices:
            mistake = scoring_mistake(self.solution(0), self._allowed)
            remarks = ["Nothing is varied, so every sheet has the same problem."] * (
                self.dealt.total() > 1
            )
            remarks += [f"With these numbers, the mistake {mistake} would score."] * bool(mistake)
            return self._opening() + " ".join(remarks) if remarks else None
        if self.dealt.total() == len(self.dealt):
            return None
        cause = self._losses() if self._refused else "Widen the ranges for more."
        return f"{self._opening()}Only {len(self.dealt):,} distinct variants survive, so some repeat. {cause}"


def _is_met(solution: Solution, claim: Relation, line: int) -> bool:
    difference = minus(claim.left, claim.right)
    engine = solution.session.engine_for(Find(difference, line, difference))
    value = engine.quick_value(difference)
    if value is None:
        outcome = engine.parameters.settle(difference)
        value = outcome.value if isinstance(outcome, Exact) else None
    return value is not None and not symbols_of(value) and holds(value, claim.sign, ZERO.value)


def papers(
    dealers: Sequence[Dealer], people: Sequence[tuple[str, str]], kept: dict[str, str]
) -> Iterable[Paper]:
    """A paper for each key and name. `kept` holds the ids that some keys were given before."""
    templates = [dealer.template for dealer in dealers]
    earlier = {
        key: [template.index(identifier) for template in templates]
        for key, identifier in kept.items()
    }
    for indices in earlier.values():
        for dealer, index in zip(dealers, indices, strict=True):
            dealer.dealt.update([] if index is None else [index])
    for key, name in people:
        before = earlier.get(key, [None] * len(dealers))
        chosen = [
            dealer.deal(key) if index is None else index
            for dealer, index in zip(dealers, before, strict=True)
        ]
        texts = tuple(
            template.text(index) for template, index in zip(templates, chosen, strict=True)
        )
        yield Paper(
            sheet_id(templates, chosen), name, texts, tuple(map(Dealer.solution, dealers, chosen))
        )
