"""A further query on a loaded network, without steps: ours in fractions, pgmpy's in floats."""

import re
import warnings
from fractions import Fraction
from itertools import product
from math import isclose

from timing import in_turns, race_heading, race_row
from workloads import Network

import symbayes

GOAL = 2
TURNS, EACH = 8, 6


def read(text):
    """A network written as `Network.text` writes one, or None for any other kind of problem."""
    listed = re.findall(r"^partition (\w+): (.+)$", text, re.MULTILINE)
    if not listed or "= ?" in text:
        return None
    values = {name: tuple(items.split(", ")) for name, items in listed}
    parents = dict.fromkeys(values, ())
    for above, name in re.findall(r"^(.+) -> (\w+)$", text, re.MULTILINE):
        parents[name] += tuple(above.split(", "))
    stated = {}
    pattern = r"^P\((\w+) = (\S+?)(?: \| (.+))?\) = ([^%\n]+)(%?)$"
    for name, value, given, number, sign in re.findall(pattern, text, re.MULTILINE):
        state = dict(part.split(" = ") for part in given.split(", ") if part)
        row = tuple(state[parent] for parent in parents[name])
        stated[name, value, row] = Fraction(number) / (100 if sign else 1)

    def chances(name, row):
        known = [stated[name, value, row] for value in values[name][:-1]]
        return (*known, 1 - sum(known))

    tables = {
        name: {row: chances(name, row) for row in product(*map(values.get, parents[name]))}
        for name in values
    }
    return Network(values, parents, tables)


def ours(text, first):
    loaded = symbayes.solve(f"{text}\n{first.text()}", steps=False)
    return lambda query: loaded.ask(query.text(), steps=False).answers[0].value


def pgmpy(network):
    """Two ways to ask: building the model from ready arrays each time, and keeping it."""
    with warnings.catch_warnings(action="ignore", category=FutureWarning):
        import numpy
        from pgmpy.factors.discrete import TabularCPD
        from pgmpy.inference import VariableElimination
        from pgmpy.models import DiscreteBayesianNetwork

    values, parents = network.values, network.parents
    arrays = {n: numpy.array(list(t.values()), dtype=float).T for n, t in network.tables.items()}

    def table(name):
        above = list(parents[name])
        sizes = [len(values[parent]) for parent in above]
        states = {node: list(values[node]) for node in (name, *above)}
        return TabularCPD(name, len(values[name]), arrays[name], above, sizes, states)

    def build():
        model = DiscreteBayesianNetwork()
        model.add_nodes_from(values)
        model.add_edges_from([(parent, name) for name in values for parent in parents[name]])
        model.add_cpds(*map(table, values))
        return VariableElimination(model)

    def ask(engine, query):
        name, value = query.asked
        factor = engine.query([name], dict(query.seen), show_progress=False)
        return factor.values[values[name].index(value)]

    kept = build()
    return {
        "pgmpy, with its model build": lambda query: ask(build(), query),
        "pgmpy, model kept": lambda query: ask(kept, query),
    }


def _race(random, network, text):
    first, *queries = dict.fromkeys(network.query(random) for _ in range(TURNS * EACH + 1))
    works = {"ours": ours(text, first), **pgmpy(network)}
    for work in works.values():
        work(first)
    found = {}

    def agrees(name, query, value):
        assert isclose(value, found.setdefault(query, value), rel_tol=1e-9), (name, query, value)

    return in_turns(works, [queries[i::TURNS] for i in range(TURNS)], agrees)


def beside_pgmpy(random, paths):
    texts = {"random": Network.draw(random).text()}
    texts |= {path.name: path.read_text("utf-8") for path in paths if path.suffix == ".bayes"}
    race_heading("a further query")
    for name, text in texts.items():
        if network := read(text):
            times = _race(random, network, text)
            label, mine = f"{name}, {len(network.values)} nodes", times.pop("ours")
            for (peer, theirs), goal in zip(times.items(), (GOAL, None), strict=True):
                race_row(label, mine, peer, theirs, goal)
