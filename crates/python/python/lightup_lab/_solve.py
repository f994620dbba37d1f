"""The function `solve`, which solves one board, and the class of its result."""

import json
import warnings
from dataclasses import dataclass, field
from typing import Literal

from . import _native
from ._native import Board
from ._solver import Optimizer, classify


@dataclass(frozen=True)
class Solution:
    """The result of solving one board. A notebook shows it as a drawing of the board and lamps."""

    board: Board = field(repr=False)
    status: Literal["solved", "unsolvable", "gave_up"]
    """Only the exact solver reports "unsolvable". A "gave_up" board may still have an answer."""
    solved_by: str | None
    """The name of the solver that found the answer: "rules" is preprocessing, "custom" is yours."""
    stop_reason: str | None
    """Why the search gave up, if it did: "budget", "epochs", "contradiction" or "time_limit"."""
    lamps: list[tuple[int, int]] = field(repr=False)
    """The (row, col) of each lamp of the answer, counted from 0. It is empty without an answer."""
    evaluations: int
    """The number of guesses that were scored."""
    fitness: float | None
    """The search's best (lowest) score in its last region, or None if no search ran."""
    unique: bool | None
    """Whether this is the only answer. It is None unless `solve` was called with unique=True."""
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
    """Solve a board as `lightup-bot solve` does. The same seed gives the same search.

    `solver` is "gwo", "thesis", "exact", "random", "ga", "pso", "aco" or "anneal", or your own
    `Optimizer`. With unique=True, `solve` also checks whether there is a second answer.

    The other keywords are the program's flags: seed, population, epochs, budget (evaluations for
    each region), time_limit (seconds), step, rank and weights, and the switches preprocess, repair
    and fallback. Unless you pass fallback=False, the exact solver takes over from a search that
    gives up, so look at `solved_by`.
    """
    if not isinstance(board, Board):
        raise TypeError("solve takes one Board; read and generate return lists, so pass boards[0]")
    classified = classify(solver, settings)
    if classified.function is not None:
        raise TypeError("solve takes no function; call yours with a Problem, or give it to compare")

    json_text, ignored_keywords = _native.solve(board, classified, unique)
    for keyword in ignored_keywords:
        warnings.warn(f"{keyword} does nothing for this solver", stacklevel=2)

    fields = json.loads(json_text)
    # JSON has no tuples, so each lamp arrives as a list.
    fields["lamps"] = [(row, col) for row, col in fields["lamps"]]
    return Solution(board=board, **fields)
