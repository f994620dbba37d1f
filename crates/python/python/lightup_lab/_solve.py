"""Solving one board."""

import json
import warnings
from dataclasses import dataclass, field
from typing import Literal

from . import _native
from ._native import Board
from ._solver import Optimizer, describe


@dataclass(frozen=True)
class Solution:
    """The result of solving one board. In a notebook, it draws the board with its lamps."""

    board: Board = field(repr=False)
    status: Literal["solved", "unsolvable", "gave_up"]
    """Only the exact solver proves a board "unsolvable". After "gave_up" it may have an answer."""
    solved_by: str | None
    """Who found the answer: "rules" for preprocessing, a solver's name, or "custom" for yours."""
    stop_reason: str | None
    """Why the search gave up, if it did: "budget", "epochs", "contradiction" or "time_limit"."""
    lamps: list[tuple[int, int]] = field(repr=False)
    """The answer as (row, col), counted from 0. It is empty if there is none."""
    evaluations: int
    """How many positions were scored."""
    fitness: float | None
    """The best fitness that the search reached, if there was one."""
    unique: bool | None
    """Whether this is the only answer, if that was asked."""
    seconds: float

    def _repr_svg_(self) -> str:
        return self.board.svg(self.lamps)


def solve(
    board: Board,
    solver: str | type[Optimizer] | Optimizer = "gwo",
    *,
    unique: bool = False,
    **settings: object,
) -> Solution:
    """Solve a board as `lightup-bot solve` does. The same seed gives the same hunt.

    `solver` is "gwo", "thesis", "exact", "random", "ga", "pso", "aco" or "anneal", or your own
    `Optimizer`. With `unique`, a second answer is looked for.

    The other keywords are the program's flags: seed, population, epochs, budget (evaluations for
    each region), time_limit (seconds), step, rank and weights, and the switches preprocess, repair
    and fallback. Unless you pass fallback=False, the exact solver takes over from a search that
    gives up, so look at `solved_by`.
    """
    if not isinstance(board, Board):
        raise TypeError("solve takes one Board, such as boards[0] of what read or generate gives")
    described = describe(solver, settings)
    if described.function is not None:
        raise TypeError("solve takes no function; call yours with a Problem, or give it to compare")
    text, idle_keywords = _native.solve(board, described, unique)
    for keyword in idle_keywords:
        warnings.warn(f"{keyword} does nothing for this solver", stacklevel=2)
    fields = json.loads(text)
    fields["lamps"] = [(row, col) for row, col in fields["lamps"]]
    return Solution(board=board, **fields)
