"""Each checked step as lines with reasons."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import product

import sympy

from symbayes.algebra.diagram import members
from symbayes.algebra.distribution import is_identity
from symbayes.algebra.evaluate import evaluate, total
from symbayes.algebra.exact import Value, ascending, at, sign, symbols_of, tidy, to_sympy
from symbayes.algebra.nodes import (
    ALLOWED,
    SURE,
    ZERO,
    Formula,
    Letter,
    Name,
    Negative,
    Plus,
    Prob,
    Relation,
    Times,
    Typed,
    conjuncts,
    equation,
    find,
    plus,
    quantities,
    replaced,
)
from symbayes.algebra.written import descending, written
from symbayes.derivation import (
    Calculation,
    Certificate,
    Chain,
    Checked,
    Comparison,
    Factored,
    Ground,
    Imagine,
    Lemma,
    Rejection,
    Separation,
    Solve,
    SolverSays,
    Substitute,
    Sweep,
    Table,
    Unknown,
)
from symbayes.examples import Tabulated
from symbayes.options import Detail
from symbayes.problem import Problem
from symbayes.render.document import Grid, Item, Line, Math, Paragraph, Span, Text
from symbayes.render.numbers import Look, as_decimal, grouped, is_rounded, shown
from symbayes.render.reasons import reason
from symbayes.render.values import Values, arithmetic, look_of
from symbayes.render.words import listed, numbered, origins

Parts = Iterable[Line | Paragraph | Grid]
_ONE_AT_A_TIME = 12  # more values than this go in together, even in full detail
_OUTCOMES_LISTED = 12
_BY_REGIONS = "compare the sides region by region"
_NEVER_NEGATIVE = "no probability is negative"
_SOLVER_WORDS = {
    "table": "The whole table is too large to show. That it meets the givens is the solver’s word.",
    "solver": "An exact solver establishes this result from the givens. No proof is shown.",
    "elimination": "This value is found exactly by variable elimination. A derivation would be too "
    "long to read, so no proof is shown.",
}


def equal_to(left: Math | None, stages: Sequence[Math], why: Text = (), first: str = "=") -> Line:
    signs = (first if i == 0 else "=" for i in range(len(stages)))
    links = (
        ("≈" if s == "=" and is_rounded(stage) else s, stage)
        for s, stage in zip(signs, stages, strict=True)
    )
    return Line(left, tuple(links), why)


def statement(claim: Relation, why: Text = ()) -> Line:
    return Line(claim.left, ((claim.sign, claim.right),), why)


def _distinct(stages: Sequence[Formula], after: Formula) -> list[Formula]:
    return [stage for stage, last in zip(stages, [after, *stages], strict=False) if stage != last]


class StepWriter:
    """Words the steps of one solution, in order."""

    def __init__(self, problem: Problem, detail: Detail, digits: int) -> None:
        self._problem, self._detail, self._digits = problem, detail, digits
        self._endings: dict[int, Formula] = {}
        self._roots: tuple[Letter, tuple[Value, ...]] | None = None
        typed = (n.text for given in problem.givens[:50] for n in find(given.claim, Typed))
        self.look: Look = (
            "decimal" if any("." in text or "%" in text for text in typed) else "fraction"
        )

    def items(self, checked: Checked) -> list[Item]:
        step, label = checked.step, f"{checked.number}."
        values = Values(checked.inputs, self._endings)
        match step:
            case Calculation():
                return [
                    Item(
                        label, step.law.rule, tuple(self._calculation(step, values, checked.number))
                    )
                ]
            case Lemma(laws):
                lines = (statement(law.claim, reason(law)) for law in laws)
                return [
                    Item(f"({chr(97 + i)})", laws[i].rule, (line,)) for i, line in enumerate(lines)
                ]
            case Chain(laws):
                rule, lefts = "identity", [laws[0].claim.left, *[None] * len(laws)]
                parts: Parts = (
                    equal_to(left, [law.claim.right], reason(law))
                    for left, law in zip(lefts, laws, strict=False)
                )
            case Unknown(letter, quantity):
                self._endings[checked.number] = letter
                rule, parts = "unknown", [Paragraph(("Let ", equation(letter, quantity), "."))]
            case Solve():
                rule, parts = "solve", self._solve(step, values, checked.number)
            case Substitute():
                rule, parts = step.rule, self._substitute(step, values, checked.number)
            case Imagine(total):
                self._endings[checked.number] = size = Typed.whole(total)
                rule, parts = (
                    "population",
                    [Paragraph(("Picture a population of ", grouped(size), "."))],
                )
            case Sweep():
                rule, parts = "monotone", self._sweep(step, values)
            case Certificate():
                rule, parts = "certificate", self._certificate(step, values)
            case Factored():
                rule, parts = "factor", self._factored(step)
            case Comparison():
                rule, parts = "compare", self._comparison(step, values)
            case Separation():
                rule, parts = "independence", [self._separation(step)]
            case Table():
                rule, parts = "example", self._table(step)
            case SolverSays(method):
                rule, parts = method, [Paragraph((_SOLVER_WORDS[method],))]
        return [Item(label, rule, tuple(parts))]

    def _calculation(self, step: Calculation, values: Values, number: int) -> Parts:
        law, formula, why = step.law, step.formula, reason(step.law)
        lines = []
        if {law.claim.left, law.claim.right} != {step.target, formula}:
            lines.append(statement(law.claim, why))
            why = ("rearranged",)
        lines.append(
            equal_to(step.target, [formula], why, "<=" if law.ground is Ground.INCLUSION else "=")
        )
        if step.dropped:
            formula = replaced(
                formula, {drop.claim.left: drop.claim.right for drop in step.dropped}
            )
            lines.append(
                equal_to(
                    None,
                    [formula],
                    reason(step.dropped[0]) if len(step.dropped) == 1 else ("independence",),
                )
            )
        worked, self._endings[number] = self._worked(formula, step.value, values)
        is_short = len(values.inputs) <= 1 and len(lines) == 1 and self._detail != "full"
        if (
            law.rule == "counts"
            and type(step.target) is Prob
            and all(s.is_counted for s in values.inputs.values())
        ):
            worked[0] = replace(worked[0], reason=self._rows(step.target, values))
        if is_short:
            lines = [Line(lines[0].left, sum((line.links for line in lines + worked), ()), why)]
        yield from lines if is_short else lines + worked
        if law.ground is Ground.COUNTING and type(step.target) is Prob:
            yield from self._outcomes(step.target)

    def _rows(self, target: Prob, values: Values) -> Text:
        numbers = [grouped(number) for number in values.shown.values()]
        cases = "cases" if self._problem.data and self._problem.data.is_weighted else "rows"
        among: Text = () if target.given == SURE else (" with ", *listed(conjuncts(target.given)))
        return (numbers[0], " of the ", numbers[-1], f" {cases}", *among)

    def _worked(self, formula: Formula, value: Value, values: Values) -> tuple[list[Line], Formula]:
        """The lines that put the numbers in and do the arithmetic, and the last thing they show."""
        numbers = values.put_in(formula)
        stages = _distinct(arithmetic(numbers, value, look_of(numbers, self.look)), numbers)
        lines = []
        if self._detail == "full" and len(values.inputs) <= _ONE_AT_A_TIME:
            done: set[Formula] = set()
            for key, source in values.inputs.items():
                done.add(key)
                where = (
                    f"from step {source.step}" if source.step else f"given on line {source.line}"
                )
                lines.append(
                    equal_to(
                        None,
                        [values.put_in(formula, done)],
                        (equation(key, values.shown[key]), f", {where}"),
                    )
                )
        elif numbers != formula:
            lines.append(equal_to(None, [numbers], (origins(values.inputs.values()),)))
        if len(stages) == 1 and lines and self._detail != "full" and len(values.inputs) <= 3:
            lines[-1] = equal_to(None, [numbers, *stages], lines[-1].reason)
        elif stages:
            lines.append(
                equal_to(None, stages, ("simplify" if symbols_of(value) else "arithmetic",))
            )
        return lines, (stages or [numbers])[-1]

    def _outcomes(self, target: Prob) -> Parts:
        space = self._problem.space
        diagram, (_, joint, given) = space.diagram, space.measure(target)
        levels = sorted(diagram.support(joint) | diagram.support(given))
        if len(levels) < 2 or len(levels) > 6 or diagram.count(joint, levels) > _OUTCOMES_LISTED:
            return
        variables = [space.variables[level] for level in levels]
        rows = sorted(
            row
            for path in diagram.paths(joint)
            for row in product(
                *(members(path.get(level, diagram.every(level))) for level in levels)
            )
        )
        names = [
            [
                (v.events[i].args or [v.events[i]])[-1].text
                for v, i in zip(variables, row, strict=True)
            ]
            for row in rows
        ]
        outcomes = listed([f"({', '.join(row)})" for row in names])
        subject = f"({', '.join(variable.name for variable in variables)})"
        yield Paragraph(
            (
                f"The favourable {'outcomes' if len(rows) > 1 else 'outcome'} of {subject}: ",
                *outcomes,
                ".",
            )
        )

    def _number(self, value: Value) -> list[tuple[str, Math]]:
        decimal = None if isinstance(value, Fraction) else as_decimal(value, self._digits)
        return [("=", shown(value, self.look)), *([decimal] if decimal else [])]

    def _solve(self, step: Solve, values: Values, number: int) -> Parts:
        claim, letter = step.law.claim, step.letter
        yield statement(claim, reason(step.law))
        numbers = equation(values.put_in(claim.left), values.put_in(claim.right))
        if numbers != claim:
            sides = set(quantities(claim))
            sources = (
                source
                for key, source in values.inputs.items()
                if key in sides or type(key) is Letter
            )
            yield statement(numbers, (origins(sources),))
        roots = [*step.roots, *(rejection.root for rejection in step.rejected)]
        roots = ascending(roots) if len(roots) > 1 else roots
        difference = to_sympy(values.value(claim.left) - values.value(claim.right))
        polynomial = sympy.Poly(sympy.numer(sympy.together(difference)), letter.symbol)
        if 1 < polynomial.degree() <= 6:
            yield statement(
                equation(descending(polynomial.as_expr()), ZERO), ("collect the terms",)
            )
        if len(roots) == 1:
            yield Line(letter, tuple(self._number(roots[0])), ("solve",))
        else:
            yield Paragraph(
                (
                    "The roots are ",
                    *listed([equation(letter, shown(root, self.look)) for root in roots]),
                    ".",
                )
            )
        for rejection in step.rejected:
            yield self._rejection(letter, rejection, values)
        if len(roots) > 1 and len(step.roots) == 1:
            yield Line(letter, tuple(self._number(step.roots[0])), ("the root that is left",))
        self._endings[number] = shown(step.roots[0], self.look)
        self._roots = (letter, step.roots) if len(step.roots) > 1 else None

    def _rejection(self, letter: Letter, rejection: Rejection, values: Values) -> Paragraph:
        claim = rejection.law.claim
        start = ("Reject ", equation(letter, shown(rejection.root, self.look)))
        if rejection.law.ground is not Ground.RANGE:
            return Paragraph(
                (*start, ": it breaks ", claim, f", {numbered('line', rejection.law.lines)}.")
            )
        value = tidy(at(values.value(claim.left), {letter.symbol: rejection.root}))
        fault = (
            "is greater than 1"
            if sign(value) > 0
            else "is negative"
            if sign(value)
            else "is 0, though it is a condition"
        )
        return Paragraph((*start, ": then ", claim.left, f" {fault}."))

    def _substitute(self, step: Substitute, values: Values, number: int) -> Parts:
        if len(step.values) > 1 and self._roots:
            letter, roots = self._roots
            for root, value in zip(roots, step.values, strict=True):
                case = shown(root, self.look)
                numbers = replaced(values.put_in(step.target), {letter: case})
                stages = _distinct([numbers, shown(value, self.look)], step.target)
                yield equal_to(step.target, stages, ("if ", equation(letter, case)))
            return
        lines, self._endings[number] = self._worked(step.target, step.values[0], values)
        first, *rest = lines or [
            equal_to(None, [shown(step.values[0], self.look)], ("as defined",))
        ]
        why = first.reason
        if (source := values.inputs.get(step.target)) and len(values.inputs) == 1:
            why = (
                f"found in step {source.step}" if source.step else f"given on line {source.line}",
            )
            if (
                type(step.target) is Prob
                and not source.step
                and self._problem.uniform_chance(self._problem.space.measure(step.target))
            ):
                why = ("its values are equally likely",)
            why = ("counted in the data",) if source.is_counted else why
        if step.rule == "modifier":
            why = ("the modifier for ", step.target.args[0].event)
        yield Line(step.target, first.links, why)
        yield from rest

    def _sweep(self, step: Sweep, values: Values) -> Parts:
        low, high = (shown(end, self.look) for end in step.ends)
        direction = "rises" if sign(step.ends[1] - step.ends[0]) > 0 else "falls"
        yield Paragraph(
            (
                "As ",
                step.letter,
                " goes from 0 to 1, ",
                step.target,
                f" {direction} steadily from ",
                low,
                " to ",
                high,
                ".",
            )
        )

    def _certificate(self, step: Certificate, values: Values) -> Parts:
        def combined(parts: Iterable[tuple[Value, Formula]]) -> Formula:
            terms = [_scaled(multiple, part, self.look) for multiple, part in parts]
            if step.constant:
                first = not terms or (type(terms[0]) is Negative and step.constant > 0)
                terms.insert(0 if first else len(known), shown(step.constant, self.look))
            return plus(terms)

        known = [
            term
            for term in step.terms
            if term.premise is not None or term.fact.right != ZERO or term.fact.sign == "="
        ]
        identity = combined((term.multiple, term.fact.left) for term in step.terms)
        slack = [_scaled(term.multiple, term.fact.left, self.look) for term in step.terms]
        direct = equation(step.claim.left, Plus(step.claim.right, *slack))
        if not known and step.left != step.claim.left and is_identity(self._problem.space, direct):
            yield statement(direct, (_BY_REGIONS,))
            yield equal_to(None, [step.claim.right], (_NEVER_NEGATIVE,), step.claim.sign)
            return
        if identity != step.left:
            yield equal_to(step.left, [identity], (_BY_REGIONS,))
        bound = tidy(
            total([step.constant, *(t.multiple * evaluate(t.fact.right) for t in step.terms)])
        )
        numbers = combined(
            (t.multiple, values.shown.get(t.fact.left, shown(evaluate(t.fact.right), self.look)))
            for t in known
        )
        loose = [term for term in step.terms if term.fact.sign != "="]
        relation = (
            "="
            if not loose
            else ">="
            if (sign(loose[0].multiple) > 0) == (loose[0].fact.sign[0] == ">")
            else "<="
        )
        relation = relation[0] if any(term.fact.sign in "<>" for term in loose) else relation
        causes = [origins(values.inputs.values()) or "the givens"] * bool(known)
        causes += [_NEVER_NEGATIVE] * (len(known) < len(step.terms))
        result = shown(bound, look_of(numbers, self.look))
        yield equal_to(
            step.left if identity == step.left else None,
            [numbers, *([] if numbers.is_Atom else _distinct([result], numbers))],
            ("; ".join(causes),),
            relation,
        )
        for term in known:
            if term.premise is not None and term.premise.left != term.fact.left:
                premise = Relation.of(
                    term.premise.left,
                    term.premise.sign,
                    values.shown.get(term.premise.left, term.premise.right),
                )
                yield Paragraph(("Here ", term.fact, ", because ", premise, "."))
        if step.claim.left != step.left:
            right = (
                step.claim.right
                if quantities(step.claim.right)
                else shown(evaluate(step.claim.right), self.look)
            )
            divides = (
                type(step.claim.left) is Prob
                and step.claim.left.given != SURE
                and not quantities(right)
            )
            why: Text = (
                ("divide by ", Prob(step.claim.left.given, SURE)) if divides else ("rearranged",)
            )
            yield Line(step.claim.left, ((step.claim.sign, right),), why)

    def _factored(self, step: Factored) -> Parts:
        identity = step.identity()
        yield statement(identity, ("expand each side by the definition",))
        sign = next(
            sign for sign, allowed in ALLOWED.items() if set(allowed) == step.signs(self._problem)
        )
        why: Text = (_NEVER_NEGATIVE if sign[-1] == "=" else "each factor is positive",)
        if step.premise:
            why = (step.premise.claim, f", given on {numbered('line', step.premise.lines)}")
        yield equal_to(None, [ZERO], why, sign)
        if identity.left != step.claim.left:
            yield statement(step.claim, ("rearranged",))

    def _comparison(self, step: Comparison, values: Values) -> Parts:
        claim = step.claim if step.truth else step.claim.negated()
        for side in (claim.left, claim.right):
            if quantities(side):
                numbers = values.put_in(side)
                value = shown(tidy(values.value(side)), look_of(numbers, self.look))
                sources = (values.inputs[quantity] for quantity in quantities(side))
                yield equal_to(side, [numbers, *_distinct([value], numbers)], (origins(sources),))
        yield statement(claim, ("compare the two" if quantities(claim.right) else "compare",))

    def _separation(self, step: Separation) -> Paragraph:
        if not any(
            graph.is_network and graph.lines == step.lines for graph in self._problem.independences
        ):
            return Paragraph(
                (f"This follows from the independence stated on {numbered('line', step.lines)}.",)
            )
        once: Text = () if step.given == SURE else (" once ", step.given, " is known")
        return Paragraph(
            ("In the network, every path between ", *listed(step.items), " is blocked", *once, ".")
        )

    def _table(self, step: Table) -> Parts:
        example, table = step.example, Tabulated(self._problem, step.example)
        extras: list[Span] = [
            equation(Letter(s.name), written(v)) for s, v in example.symbols.items()
        ]
        extras += (
            [equation(Name("total"), written(example.total))] if example.total is not None else []
        )
        source = (
            "This distribution meets every given"
            if self._problem.givens or self._problem.listings
            else "Take this distribution"
        )
        source = (
            source if example.is_whole else "A distribution that meets every given has these totals"
        )
        pairs = zip(step.events, (chance for _, chance in example.regions), strict=True)
        rows = [
            ((event,), (written(chance),))
            for event, chance in pairs
            if chance or len(step.events) <= 8
        ]
        rest = " Every other outcome has probability 0." if len(rows) < len(step.events) else ""
        yield Paragraph((source, *((", with ", *listed(extras)) if extras else ()), "." + rest))
        yield Grid((("Outcome",), ("Probability",)), tuple(rows))
        for side in (step.claim.left, step.claim.right):
            if quantities(side) or find(side, Letter):
                numbers = replaced(
                    side, {q: written(tidy(table.value(q))) for q in find(side, Prob)}
                )
                yield equal_to(
                    side,
                    _distinct([numbers, written(tidy(table.value(side)))], side),
                    ("from the table",),
                )


def _scaled(multiple: Value, part: Formula, look: Look) -> Formula:
    negative = bool(
        multiple < 0 if isinstance(multiple, Fraction) else multiple.could_extract_minus_sign()
    )
    size = -multiple if negative else multiple
    term = part if size == 1 else Times(shown(size, look), part)
    return Negative(term) if negative else term
