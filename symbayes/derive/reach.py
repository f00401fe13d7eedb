"""Gets the values of some quantities by the walk or the search, whichever suits the givens."""

from collections.abc import Sequence
from functools import cached_property

from sympy import Basic

from symbayes.algebra.nodes import Prob, quantities
from symbayes.derive.knowledge import Knowledge
from symbayes.derive.rules import Rules
from symbayes.derive.search import Search
from symbayes.derive.walk import Shape, TooLong, Walk
from symbayes.model import Model
from symbayes.model.frames import Part


class Reach:
    def __init__(self, model: Model, rules: Rules, shape: Shape, nodes: Sequence[Basic]) -> None:
        self.model, self.rules, self.shape, self.nodes = model, rules, shape, nodes
        self.targets = [rules.learn(quantity) for node in nodes for quantity in quantities(node)]
        self.was_too_long = False

    @cached_property
    def part(self) -> Part:
        return self.model.part(self.nodes)

    @cached_property
    def search(self) -> Search:
        return Search(self.rules, self.part, self.targets)

    def towards(self, nodes: Sequence[Basic]) -> "Reach":
        """For further quantities. A search that already knows of them all is not built again."""
        reach = Reach(self.model, self.rules, self.shape, nodes)
        if (search := self.__dict__.get("search")) and all(map(search.knows_of, reach.targets)):
            reach.search = search
        return reach

    def walk(self, knowledge: Knowledge) -> Walk:
        walk = Walk(knowledge, self.shape)
        try:
            for target in self.targets:
                walk.find(target)
        except TooLong:
            self.was_too_long = True
        return walk

    def has_all(self, knowledge: Knowledge) -> bool:
        return all(map(knowledge.has, self.targets))

    def attempt(self, base: Knowledge) -> Knowledge | None:
        """A copy of the knowledge in which every target is known, if they can all be found."""
        measures = (*self.targets, *self.rules.problem.stated)
        only_rows = self.model.witness is not None and all(m.kind is Prob for m in measures)
        knowledge = base.fork()
        if only_rows or self.rules.problem.population:
            self.walk(knowledge)
            if self.has_all(knowledge):
                return knowledge
            knowledge = base.fork()
        if not self.was_too_long and not self.search.run(knowledge, self.targets):
            self.walk(knowledge)
        return knowledge if self.has_all(knowledge) else None
