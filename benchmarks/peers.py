"""The same problems for other tools, each set up as well as we know how."""

from fractions import Fraction

import sympy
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
