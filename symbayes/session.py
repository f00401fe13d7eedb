"""A problem's questions, answered in order."""

from collections.abc import Iterator
from copy import copy
from dataclasses import replace
from itertools import count

from symbayes.algebra.nodes import TOTAL
from symbayes.derivation import Result
from symbayes.engine import Engine
from symbayes.errors import ProblemError
from symbayes.language import Source
from symbayes.language.resolve import Resolver
from symbayes.model import Model
from symbayes.outcome import NotDefined
from symbayes.population import populated
from symbayes.problem import Problem, Question, Supply


class Session:
    """Reads a problem, and refuses it unless its givens are consistent."""

    def __init__(
        self,
        source: Source,
        supply: Supply | None = None,
        steps: bool = True,
        method: str | None = None,
    ) -> None:
        self.source = source
        self._resolver = Resolver(source)
        self.problem = self._resolver.problem(supply)
        self._steps, self._method = steps, method
        self._numbers: Iterator[int] = count(1)
        self.engine = self._engine(self.problem)

    def asking(self, source: Source, steps: bool) -> "Session":
        """A session for further questions, which shares all that has been read and checked."""
        session = copy(self)
        session.problem = replace(self.problem, questions=self._resolver.further(source))
        session._steps, session._numbers = steps, count(1)
        session.engine = Engine(self.engine.model, session._numbers, steps, self._method)
        return session

    def _engine(self, problem: Problem, is_consistent: bool = False) -> Engine:
        model = Model(problem)
        if not is_consistent and (suspects := model.conflict()) is not None:
            raise self._contradiction(model, suspects)
        return Engine(model, self._numbers, self._steps, self._method)

    def _contradiction(self, model: Model, suspects: set[int]) -> ProblemError:
        from symbayes.conflict import Conflict  # most problems never need these
        from symbayes.render.contradiction import contradiction

        conflict = Conflict(self.source, model.problem, suspects, model.has_bad_row)
        return contradiction(
            model.problem, self.source.lines, conflict.lines, conflict.consequence()
        )

    def engine_for(self, question: Question) -> Engine:
        """With data, each question has a population, and so an engine, of its own."""
        if self.problem.data is None:
            return self.engine
        problem = populated(self.problem, question)
        is_empty = problem.population is not None and not problem.population.total
        return self._engine(
            problem, is_empty or not (self.problem.givens or self.problem.independences)
        )

    def answer(self, question: Question) -> Result:
        try:
            engine = self.engine_for(question)
        except ProblemError as error:
            raise error.at(question.line) from None
        population = engine.problem.population
        if population is None:
            return engine.answer(question)
        result = (
            engine.answer(engine.problem.questions[0])
            if population.total
            else Result(question, NotDefined(), zero=TOTAL)
        )
        return replace(result, population=population)
