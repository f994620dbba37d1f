"""Light Up (Akari) as a benchmark for optimizers.

`read` and `generate` return boards, `solve` solves one, and `check` tests an answer against the
rules. To try an idea of your own, write either a function that minimizes a `Problem`, or an
`Optimizer` that the built-in search loop calls. `compare` runs your solvers and the built-in ones
on the same boards, and writes a web page, tables and charts.

    >>> import lightup_lab as lab
    >>> board = lab.generate("10x10", "hard", seed=1)[0]
    >>> lab.check(board, lab.solve(board).lamps)
    True
"""

from ._boards import check, generate, read
from ._compare import Comparison, Run, Summary, compare
from ._native import VERSION as __version__
from ._native import Board, Context, Problem, Stop
from ._solve import Solution, solve
from ._solver import Function, Optimizer, Position

__all__ = [
    "Board",
    "Comparison",
    "Context",
    "Function",
    "Optimizer",
    "Position",
    "Problem",
    "Run",
    "Solution",
    "Stop",
    "Summary",
    "__version__",
    "check",
    "compare",
    "generate",
    "read",
    "solve",
]
