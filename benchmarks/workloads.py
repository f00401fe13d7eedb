"""Problems with fresh numbers for every run, so that nothing is timed on a text seen before."""

from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise, product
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


@dataclass(frozen=True)
class Chain:
    """X0 -> X1 -> ..., and the chance of the first given the last."""

    prior: Fraction
    rates: tuple[tuple[Fraction, Fraction], ...]  # given the link before, and given its opposite

    @classmethod
    def draw(cls, random: Random, links: int):
        drawn = Evidence.draw(random, links)
        return cls(drawn.prior, drawn.rates)

    def text(self):
        lines = [f"P(X0) = {typed(self.prior)}"]
        for i, (hit, alarm) in enumerate(self.rates):
            lines += [
                f"X{i} -> X{i + 1}",
                f"P(X{i + 1} | X{i}) = {typed(hit)}",
                f"P(X{i + 1} | not X{i}) = {typed(alarm)}",
            ]
        return "\n".join([*lines, f"P(X0 | X{len(self.rates)}) = ?"])

    def truth(self):
        last = (1, 0)  # given X0, and given not X0
        for hit, alarm in self.rates:
            last = tuple(chance * hit + (1 - chance) * alarm for chance in last)
        return Evidence(self.prior, (last,)).truth()


@dataclass(frozen=True)
class Query:
    """The chance of one variable's value, given the values of some others."""

    asked: tuple[str, str]
    seen: tuple[tuple[str, str], ...]

    def text(self):
        return f"P({_assigned([self.asked])} | {_assigned(self.seen)}) = ?"


@dataclass(frozen=True)
class Network:
    """A Bayesian network. A table has a row of chances for each choice of the parents' values."""

    values: dict[str, tuple[str, ...]]
    parents: dict[str, tuple[str, ...]]
    tables: dict[str, dict[tuple[str, ...], tuple[Fraction, ...]]]

    @classmethod
    def draw(cls, random: Random):
        """With the counts of the ALARM network: 37 nodes and 46 arrows, with as many nodes of
        each size and of each number of parents. Parents are near, which makes it deep and thin."""
        sizes = random.sample([2, 3, 4], counts=[13, 17, 7], k=37)
        names = [f"N{i}" for i in range(37)]
        values = {name: tuple(f"v{j}" for j in range(sizes[i])) for i, name in enumerate(names)}
        parents = _arrows(random, names)
        tables = {}
        for name, size in zip(names, sizes, strict=True):
            rows = product(*(values[parent] for parent in parents[name]))
            tables[name] = {row: _shares(random, size) for row in rows}
        return cls(values, parents, tables)

    def text(self):
        lines = [f"partition {name}: {', '.join(values)}" for name, values in self.values.items()]
        lines += [f"{', '.join(above)} -> {name}" for name, above in self.parents.items() if above]
        for name, table in self.tables.items():
            for row, chances in table.items():
                given = f" | {_assigned(zip(self.parents[name], row, strict=True))}" if row else ""
                pairs = zip(self.values[name], chances[:-1], strict=False)
                lines += [f"P({name} = {v}{given}) = {typed(chance)}" for v, chance in pairs]
        return "\n".join(lines)

    def query(self, random: Random):
        """One variable given three others, in a state drawn from the network and so possible."""
        state = {}

        def drawn(name):
            if name not in state:
                chances = self.tables[name][tuple(map(drawn, self.parents[name]))]
                (state[name],) = random.choices(self.values[name], chances)
            return state[name]

        names = random.sample(list(self.values), min(4, len(self.values)))
        asked, *seen = ((name, drawn(name)) for name in names)
        return Query(asked, tuple(sorted(seen)))


def _arrows(random, names):
    """Each node's parents. A node with no arrow would not be in the network, so all have one."""
    while True:
        degrees = [0] * 4 + random.sample(range(5), counts=[8, 8, 14, 2, 1], k=33)
        parents = {
            name: tuple(random.sample(names[max(0, i - 7) : i], degrees[i]))
            for i, name in enumerate(names)
        }
        if all(parents[name] or any(name in p for p in parents.values()) for name in names):
            return parents


def _assigned(pairs):
    return ", ".join(f"{name} = {value}" for name, value in pairs)


def _shares(random, count):
    cuts = [0, *sorted(random.sample(range(1, 100), count - 1)), 100]
    return tuple(Fraction(high - low, 100) for low, high in pairwise(cuts))


def fresh(kind, random, size, batches, each):
    """Batches of problems, no two alike."""
    problems = {}
    while len(problems) < batches * each:
        problems[kind.draw(random, size)] = None
    return [list(problems)[i::batches] for i in range(batches)]
