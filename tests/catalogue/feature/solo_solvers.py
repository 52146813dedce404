"""Solvers for one agent."""

from catalogue.function.solvers import Proving
from catalogue.labels import faulty, sound


@sound()
class LoneSolver(Proving):
    @classmethod
    def declarations(cls):
        return super().declarations() | {"supports": {"single_agent"}, "players": 1}


@faulty(
    "solver.values",
    "lone-solver-negates",
    "As if for two players, a lost child proves its parent won.",
)
class LoneSolverFlips(LoneSolver.engine):
    def known(self, node):
        return [-value for value in super().known(node)]

    def best(self, children):
        return max(children, key=lambda child: (child.proven or 0, child.visits))
