"""The textbook problems for other tools, each set up as well as we know how."""

from fractions import Fraction

import lea
import sympy
from problog import get_evaluatable
from problog.program import PrologString
from sympy import stats
from sympy.core.cache import clear_cache
from workloads import Evidence


def sympy_stats(problem):
    """It has no conditional tables, so each row of one becomes a variable of its own."""
    clear_cache()
    if isinstance(problem, Evidence):
        sick = sympy.Eq(stats.Bernoulli("D", problem.prior), 1)
        pieces = []
        for i, rates in enumerate(problem.rates):
            hit, alarm = (sympy.Eq(stats.Bernoulli(f"E{i}_{j}", r), 1) for j, r in enumerate(rates))
            pieces.append((sick & hit) | (~sick & alarm))
        value = stats.P(sick, sympy.And(*pieces))
    else:
        total = sum(problem.weights)
        priors = {i: sympy.Rational(weight, total) for i, weight in enumerate(problem.weights)}
        hypothesis, roll = stats.FiniteRV("H", priors), stats.DiscreteUniform("U", range(1, 11))

        class Threshold(sympy.Function):
            @classmethod
            def eval(cls, index):
                return int(problem.rates[index] * 10) if index.is_Integer else None

        value = stats.P(sympy.Eq(hypothesis, 0), roll <= Threshold(hypothesis))
    return Fraction(value.p, value.q)


def problog_text(problem):
    if isinstance(problem, Evidence):
        lines = [f"{float(problem.prior)}::d.", "query(d)."]
        for i, (hit, alarm) in enumerate(problem.rates):
            lines += [f"{float(hit)}::e{i} :- d.", rf"{float(alarm)}::e{i} :- \+d."]
            lines += [f"evidence(e{i})."]
    else:
        total = sum(problem.weights)
        lines = ["; ".join(f"{w / total}::h{i}" for i, w in enumerate(problem.weights)) + "."]
        lines += [f"{float(rate)}::e :- h{i}." for i, rate in enumerate(problem.rates)]
        lines += ["evidence(e).", "query(h0)."]
    return "\n".join(lines)


def problog(compiler, text):
    """In floats. Neither of its compilers, "sdd" and "ddnnf", is the faster on every problem."""
    (value,) = get_evaluatable(compiler).create_from(PrologString(text)).evaluate().values()
    return value


def lea_exact(problem):
    """In fractions, from Python objects: it reads no text and gives no steps."""
    if isinstance(problem, Evidence):
        sick = lea.event(problem.prior)
        pieces = [lea.if_(sick, lea.event(hit), lea.event(alarm)) for hit, alarm in problem.rates]
        return sick.given(*pieces).p(True)
    hypothesis = lea.pmf(dict(enumerate(map(Fraction, problem.weights))))
    seen = hypothesis.switch(dict(enumerate(map(lea.event, problem.rates))))
    return hypothesis.given(seen).p(0)
