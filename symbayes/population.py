"""A question about data as a small problem of its own, whose givens are counts.

Each question has its own population, since it leaves out the rows that are blank in its columns.
"""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from itertools import product
from math import prod
from typing import Any

from symbayes import limits
from symbayes.algebra.diagram import ALWAYS, NEVER, Key, opposite
from symbayes.algebra.names import fold
from symbayes.algebra.nodes import (
    SURE,
    Count,
    Naive,
    Name,
    Odds,
    Prob,
    Relation,
    both,
    conjuncts,
    equation,
    find,
    letters,
    no,
    quantities,
)
from symbayes.algebra.products import product_claims
from symbayes.algebra.space import Measure
from symbayes.algebra.written import Spelling, written
from symbayes.errors import too_large
from symbayes.problem import (
    AskIndependent,
    Dataset,
    Find,
    Given,
    Population,
    Problem,
    Question,
    Stated,
    subjects,
)

_FEW_CELLS = 64


def populated(problem: Problem, question: Question) -> Problem:
    """The problem with counts for all that the question can need."""
    data, space, diagram = problem.data, problem.space, problem.space.diagram
    assert data is not None
    nodes: list[Any] = [*subjects(question), *_related(question)]
    if isinstance(question, AskIndependent):
        nodes += product_claims(space, question.items, question.given)
    asked = [quantity for node in nodes for quantity in quantities(node)]
    typed = [
        *asked,
        *(quantity for given in problem.givens for quantity in quantities(given.claim)),
    ]
    levels = set().union(
        *(_columns(problem, event) for quantity in typed for event in quantity.args)
    )
    for graph in problem.independences:
        levels.update(
            *(diagram.support(key) for key in (*graph.contexts, *(c[0] for c in graph.nodes)))
        )
    levels &= set(data.levels)
    counts, left_out = _without_blanks(data, levels)
    total = sum(counts.values(), Fraction(0))
    population = Population(
        data, total, left_out, tuple(space.variables[n].name for n in data.levels if n in levels)
    )
    spelling = Spelling(space, (event for quantity in typed for event in quantity.args))
    keys = [ALWAYS]
    for kind, joint, given in map(space.measure, typed):
        keys += [given, joint, *([diagram.both(opposite(joint), given)] if kind is Odds else [])]
    for quantity in typed:
        spelling.meet(*map(space.key, quantity.args[::-1]))
    axes = {n: masks for n, masks in diagram.classes(keys).items() if n in levels}
    cells = prod(map(len, axes.values()))
    if cells <= _FEW_CELLS or problem.givens or problem.independences:
        if cells > limits.REGIONS:
            raise too_large(
                "Too many values of the data are tied to other givens. Use fewer columns."
            )
        rows = product(*([diagram.literal(n, mask) for mask in masks] for n, masks in axes.items()))
        keys += map(diagram.all_of, rows)
    givens = []
    for key in dict.fromkeys(keys):
        if key != NEVER and diagram.support(key) <= levels:
            count = sum(
                (n for row, n in counts.items() if diagram.contains(key, dict(row))), Fraction(0)
            )
            quantity, number = Count(spelling.event(key), SURE), written(count)
            stated = Stated(quantity, Measure(Count, key, ALWAYS), number, count)
            givens.append(
                Given(
                    equation(quantity, number),
                    data.line,
                    (stated.measure,),
                    (),
                    stated,
                    is_implied=True,
                )
            )
    return replace(
        problem, givens=(*problem.givens, *givens), questions=(question,), population=population
    )


def _related(question: Question) -> Iterator[Prob]:
    """What other methods, and the counted value beside a naive estimate, would ask for."""
    if isinstance(question, Find) and isinstance(question.formula, Prob | Odds | Naive):
        hypothesis, evidence = question.formula.args[:2]
        pieces = conjuncts(evidence)
        for i, piece in enumerate(pieces):
            for case in (hypothesis, no(hypothesis)):
                yield from (Prob(case, piece), Prob(case, both(pieces[: i + 1])), Prob(case, SURE))


def _columns(problem: Problem, event: Any) -> set[int]:
    """The columns that an event is written with, even where it does not depend on them."""
    space = problem.space
    levels: set[int] = set()
    for part in find(event, Name | Relation):
        names = [name.text for name in find(part, Name)]
        formulas = (space.constants[fold(name)] for name in names if fold(name) in space.constants)
        names += [letter.text for formula in formulas for letter in letters(formula)]
        levels.update(space.named[fold(name)].level for name in names if fold(name) in space.named)
        if isinstance(part, Name) and fold(part.text) in space.aliases:
            levels |= _columns(problem, space.aliases[fold(part.text)])
        elif isinstance(part, Name):
            levels.update(owner.level for owner in space.owners.get(fold(part.text), ()))
    return levels


def _without_blanks(
    data: Dataset, levels: set[int]
) -> tuple[dict[tuple[tuple[int, Key], ...], Fraction], Fraction]:
    used = [(position, level) for position, level in enumerate(data.levels) if level in levels]
    counts: dict[tuple[tuple[int, int], ...], Fraction] = {}
    left_out = Fraction(0)
    for row, count in data.counts.items():
        values = tuple(
            [(level, value) for position, level in used if (value := row[position]) is not None]
        )
        if len(values) < len(used):
            left_out += count
        else:
            counts[values] = counts.get(values, 0) + count
    return counts, left_out
