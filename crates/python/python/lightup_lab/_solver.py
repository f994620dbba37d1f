"""The three kinds of solver, and the one form in which the native code takes them."""

import copy
import functools
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._native import Context, Problem

Position: TypeAlias = NDArray[np.float64]
Function: TypeAlias = Callable[[Problem, int], object]


class Optimizer(ABC):
    """A metaheuristic for our search loop, which proposes positions and is told their fitness.

    The loop takes care of the regions, the two stages, the restarts and the budget. It makes a new
    optimizer for each population, by calling your class or by copying an object of it. In epoch 0
    it scores a random position for each member, and only calls `tell`. In each later epoch it calls
    `propose` and then `tell` for each member in turn.

    A position is a NumPy array with a row for each clue or cell. Its two columns are the pick,
    which chooses a placement of lamps, and the turn, which says when that is made. Both run from 0
    to 1. Each call gets an array of its own, which you may keep or change.

    Draw your random numbers from the context, so that a seed repeats its hunt.
    """

    @abstractmethod
    def propose(self, position: Position, context: Context) -> ArrayLike:
        """Return the next position to score, in the shape of this member's last one.

        Numbers that are out of range are clipped.
        """

    @abstractmethod
    def tell(self, position: Position, fitness: float, context: Context) -> None:
        """Take a position as the decoder repaired it, and its fitness.

        Lower is better. A fitness of 0 ends the search, and is not told.
        """


AnySolver: TypeAlias = str | type[Optimizer] | Optimizer | Function


@dataclass(frozen=True)
class Solver:
    """Who searches. If it has neither callable, its keywords name a solver of ours."""

    keywords: list[tuple[str, str]]
    make_optimizer: Callable[[], Optimizer] | None = None
    function: Function | None = None


def describe(solver: object, settings: Mapping[str, object]) -> Solver:
    """Tell which kind a solver is."""
    keywords = as_keywords(settings)
    if isinstance(solver, str):
        return Solver([("solver", solver), *keywords])
    if isinstance(solver, Optimizer):
        return Solver(keywords, make_optimizer=functools.partial(copy.deepcopy, solver))
    if callable(solver):
        called = solver.func if isinstance(solver, functools.partial) else solver
        if not isinstance(called, type):
            return Solver(keywords, function=solver)
        if issubclass(called, Optimizer):
            return Solver(keywords, make_optimizer=solver)
    raise TypeError(
        f"{solver!r} is no solver; give a name such as 'gwo', a function of (problem, seed), or a "
        "subclass of lightup_lab.Optimizer"
    )


def as_keywords(settings: Mapping[str, object]) -> list[tuple[str, str]]:
    """Write each value as the program's flag would have it. None stands for the default."""
    keywords = []
    for name, value in settings.items():
        if isinstance(value, Iterable) and not isinstance(value, str):
            keywords.append((name, ",".join(str(item) for item in value)))
        elif isinstance(value, float) and value.is_integer():
            keywords.append((name, str(int(value))))
        elif value is not None:
            keywords.append((name, str(value)))
    return keywords
