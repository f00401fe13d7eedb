"""Problems with fresh numbers for every run, so that nothing is timed on a text seen before."""

from dataclasses import dataclass
from fractions import Fraction
from random import Random


def percent(random, low=1, high=99):
    return Fraction(random.randint(low, high), 100)


def typed(chance):
    return f"{chance * 100}%"


@dataclass(frozen=True)
class Evidence:
    """One hypothesis D, and pieces of evidence that are independent given D and given not D."""

    prior: Fraction
    rates: tuple[tuple[Fraction, Fraction], ...]  # given D, and given not D

    @classmethod
    def draw(cls, random: Random, pieces: int):
        rates = tuple((percent(random, 50), percent(random, 1, 49)) for _ in range(pieces))
        return cls(percent(random, 1, 30), rates)

    def text(self):
        if len(self.rates) == 1:  # the drug test, which gives the specificity
            hit, alarm = self.rates[0]
            givens = f"P(E | D) = {typed(hit)}\nP(not E | not D) = {typed(1 - alarm)}"
            return f"P(D) = {typed(self.prior)}\n{givens}\nP(D | E) = ?"
        names = ", ".join(f"E{i}" for i in range(len(self.rates)))
        lines = [f"P(D) = {typed(self.prior)}", f"independent: {names} given D"]
        for i, (hit, alarm) in enumerate(self.rates):
            lines += [f"P(E{i} | D) = {typed(hit)}", f"P(E{i} | not D) = {typed(alarm)}"]
        return "\n".join([*lines, f"P(D | {names}) = ?"])

    def truth(self):
        yes, no = self.prior, 1 - self.prior
        for hit, alarm in self.rates:
            yes, no = yes * hit, no * alarm
        return yes / (yes + no)


@dataclass(frozen=True)
class Hypotheses:
    """Many hypotheses and one piece of evidence."""

    weights: tuple[int, ...]
    rates: tuple[Fraction, ...]

    @classmethod
    def draw(cls, random: Random, count: int):
        weights = tuple(random.randint(1, 20) for _ in range(count))
        return cls(weights, tuple(Fraction(random.randint(1, 9), 10) for _ in range(count)))

    def text(self):
        total = sum(self.weights)
        lines = ["partition: " + ", ".join(f"H{i}" for i in range(len(self.weights)))]
        for i, (weight, rate) in enumerate(zip(self.weights, self.rates, strict=True)):
            lines += [f"P(H{i}) = {weight}/{total}", f"P(E | H{i}) = {typed(rate)}"]
        return "\n".join([*lines, "P(H0 | E) = ?"])

    def truth(self):
        joints = [weight * rate for weight, rate in zip(self.weights, self.rates, strict=True)]
        return joints[0] / sum(joints)
