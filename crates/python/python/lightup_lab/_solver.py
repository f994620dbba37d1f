"""The three kinds of solver that a user can pass, and their conversion for the native code.

A solver is the name of a built-in solver, an `Optimizer` that the built-in search loop calls, or a
function that runs its own loop on a `Problem`. `classify` turns any of them into a `Solver`.
"""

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
    """The base class for your own optimizer, which proposes guesses and is told their scores.

    A guess is called a position, and its score is called its fitness. The built-in search loop does
    everything else: it splits the board into independent regions, works on the clues and then on
    the cells of each region, restarts after a failure, and enforces the budget.

    The loop keeps a population of positions. It creates a new optimizer for each population, by
    calling your class or by copying the instance that you passed. In epoch 0 it scores a random
    position for each member of the population, and only calls `tell`. In each later epoch it calls
    `propose` and then `tell` for each member in turn.

    A position is a NumPy array with a row for each clue or cell. Its two columns are the pick,
    which chooses a placement of lamps, and the turn, which says when that placement is made. Both
    run from 0 to 1. Each call gets an array of its own, which you may keep or change.

    Draw your random numbers from the context, so that the same seed gives the same search.
    """

    @abstractmethod
    def propose(self, position: Position, context: Context) -> ArrayLike:
        """Return the next position for one member, given that member's previous `position`.

        The result must have the same shape. Numbers that are out of range are clipped.
        """

    @abstractmethod
    def tell(self, position: Position, fitness: float, context: Context) -> None:
        """Receive the fitness of a position. Lower is better.

        The position has been repaired: where a pick broke a rule, it holds the pick that was used
        instead, and a row where no pick worked has an early turn. A fitness of 0 ends the search,
        so `tell` is never called with it.

        `context.faults` lists the rows where no pick worked. It is empty if the position meets
        every clue, but the search of the remaining cells fails. The fitness is then between 0
        and 1.
        """


AnySolver: TypeAlias = str | type[Optimizer] | Optimizer | Function


@dataclass(frozen=True)
class Solver:
    """A solver in the form that the native code reads.

    At most one of `make_optimizer` and `function` is set. If neither is, the solver is a built-in
    one, and the keyword "solver" names it.
    """

    keywords: list[tuple[str, str]]
    make_optimizer: Callable[[], Optimizer] | None = None
    function: Function | None = None


def classify(solver: object, settings: Mapping[str, object]) -> Solver:
    """Work out which kind of solver the user passed, and wrap it with its settings."""
    keywords = as_keywords(settings)
    if isinstance(solver, str):
        return Solver([("solver", solver), *keywords])
    if isinstance(solver, Optimizer):
        # Each population gets a fresh copy, so that no state carries over from an earlier one.
        return Solver(keywords, make_optimizer=functools.partial(copy.deepcopy, solver))
    if callable(solver):
        # A partial may wrap either a function or a class, so look at what it wraps.
        target = solver.func if isinstance(solver, functools.partial) else solver
        if not isinstance(target, type):
            return Solver(keywords, function=solver)
        if issubclass(target, Optimizer):
            return Solver(keywords, make_optimizer=solver)
    raise TypeError(
        f"{solver!r} is not a solver; give a name such as 'gwo', a function of (problem, seed), or "
        "a subclass of lightup_lab.Optimizer"
    )


def as_keywords(settings: Mapping[str, object]) -> list[tuple[str, str]]:
    """Return each setting's name and its value as text. A value of None is left out."""
    return [(name, as_flag_value(value)) for name, value in settings.items() if value is not None]


def as_flag_value(value: object) -> str:
    """Format a value as on the command line, because the same code parses both."""
    if isinstance(value, Iterable) and not isinstance(value, str):
        return ",".join(str(item) for item in value)
    # A float such as 1e3 is accepted for a setting that takes a whole number.
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return str(value)
