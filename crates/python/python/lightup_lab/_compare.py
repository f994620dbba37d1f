"""The function `compare`, which runs several solvers on the same boards with the same budget.

This file checks the arguments and wraps the results. The native code runs the solvers and computes
the statistics. A search is one solver's work on one board with one seed, and a `Run` is its result.
The budget is a number of evaluations, and an evaluation is the scoring of one guess.
"""

import os
import tempfile
import warnings
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TypeAlias, TypedDict

import numpy as np
from tqdm import tqdm

from . import _native
from ._native import Board
from ._solver import AnySolver, Solver, as_keywords, classify

Boards: TypeAlias = Board | Iterable[Board]

MAX_SEEDS = 1000
# A single solver may not override these settings, because the comparison would then be unfair.
SHARED_SETTINGS = ("budget", "time_limit", "seed", "fallback")


class Run(TypedDict):
    """The result of one solver on one board with one seed. The keys are the columns of python.csv.

    `series` is the name that you gave the solver, and `board` counts from 1. Solvers measure
    `fitness` in different ways, so only compare it between searches of the same kind of solver.
    """

    experiment: str
    set: str
    board: int
    series: str
    value: str
    seed: int
    status: str
    solved_by: str | None
    fitness: float | None
    evaluations: int
    solve_us: int
    solver_flags: str
    game_id: str
    command: str


class Summary(TypedDict):
    """One row of the table of results, as numbers. A value is None if its cell is empty.

    `ert` is the expected running time in evaluations, and `ert_low` and `ert_high` are its 95%
    interval. `p` and `effect` are the results of the test against the baseline solver.
    """

    set: str
    series: str
    percent_solved: float
    ert: float | None
    ert_low: float | None
    ert_high: float | None
    p: float | None
    effect: float | None


class Comparison(list[Run]):
    """The result of `compare`: a `Run` for each search. It can be passed to `pandas.DataFrame`.

    Printing it shows the finding and the table.
    """

    finding: str
    """A paragraph that says what the statistical tests showed."""
    table: str
    """The table of results in Markdown, with notes that explain its columns."""
    summary: list[Summary]
    """The rows of the table as numbers, which can also be passed to `pandas.DataFrame`."""

    def __init__(self, runs: list[Run], finding: str, table: str, summary: list[Summary]) -> None:
        super().__init__(runs)
        self.finding = finding
        self.table = table
        self.summary = summary

    def __repr__(self) -> str:
        return f"{self.finding}\n\n{self.table}"


@dataclass(frozen=True)
class Request:
    """The checked arguments of `compare`. The struct `Request` in compare.rs reads these fields."""

    solvers: list[tuple[str, Solver]]
    sets: list[tuple[str, list[Board]]]
    shared: list[tuple[str, str]]
    seeds: int
    out: Path | None
    command: str


def compare(
    solvers: Mapping[str, AnySolver | Mapping[str, object]],
    boards: Boards | Mapping[str, Boards],
    *,
    seeds: int = 5,
    budget: int = 3000,
    preprocess: bool = True,
    repair: bool = True,
    time_limit: float | None = None,
    seed: int | None = None,
    out: str | os.PathLike[str] | None = "results",
    progress: bool = True,
) -> Comparison:
    """Run each solver on each board `seeds` times, and test which solvers differ from the baseline.

    The baseline is the first solver in `solvers`. A solver that makes no evaluations, such as
    "exact", is skipped when the baseline is chosen.

    `solvers` maps the name of each row of the table to one of these:

    - the name of a built-in solver, such as "gwo";
    - a function of `(problem, seed)`, which calls the `Problem` as it likes. It is stopped when it
      finds an answer or uses up the budget, and what it returns is ignored;
    - a subclass of `Optimizer`, or an instance of one;
    - a dictionary with one of those under "solver", and more keywords of `solve`, such as
      `{"solver": "gwo", "step": "encircle"}`.

    `boards` is a list, or a dictionary of named lists that are reported separately. A search may
    spend `budget` evaluations on its whole board, and `time_limit` seconds. A board's searches use
    the seeds `seed`, `seed + 1` and so on, and `seed` has the same default as in the program. No
    search falls back to the exact solver. To study an optimizer, pass preprocess=False, or else the
    lamps that the rules force are placed for it, and it has little left to do.

    The page index.html, the tables, the charts and the CSV are written to the folder `out`, unless
    that is None. Existing files of the same names are moved to its subfolder earlier/.

    If your code raises an exception, or you press Ctrl-C, the finished searches are in the
    exception's attribute `runs` and in python-unfinished.csv.
    """
    if not isinstance(seeds, int | np.integer) or not 1 <= seeds <= MAX_SEEDS:
        raise ValueError(f"seeds={seeds}: give the number of seeds, from 1 to {MAX_SEEDS}")
    if budget is None:
        raise ValueError("budget=None: give the evaluations that each search may spend")

    shared = as_keywords(
        {
            "budget": budget,
            "preprocess": preprocess,
            "repair": repair,
            "time_limit": time_limit,
            "seed": seed,
        }
    )
    keywords = ", ".join(f"{name}={value}" for name, value in shared)
    request = Request(
        solvers=named_solvers(solvers),
        sets=named_board_sets(boards),
        shared=shared,
        seeds=seeds,
        out=None if out is None else writable_folder(Path(out)),
        command=f"lightup_lab.compare(solvers, boards, seeds={seeds}, {keywords})",
    )

    board_count = sum(len(members) for _, members in request.sets)
    search_count = len(request.solvers) * board_count * seeds
    with tqdm(total=search_count, unit="search", leave=False, disable=not progress) as bar:
        report = _native.compare(request, bar.update)
    if report["warning"] is not None:
        warnings.warn(report["warning"], stacklevel=2)
    return Comparison(report["runs"], report["finding"], report["table"], report["summary"])


def named_solvers(solvers: Mapping[str, object]) -> list[tuple[str, Solver]]:
    """Check the argument `solvers`, and return each name with its solver for the native code."""
    if not isinstance(solvers, Mapping) or not solvers:
        raise TypeError("give the solvers as a dictionary, such as {'ours': 'gwo', 'mine': mine}")

    named = []
    for name, entry in solvers.items():
        if isinstance(entry, Mapping):
            settings = dict(entry)
            solver = settings.pop("solver", "gwo")
        else:
            settings = {}
            solver = entry

        for setting in settings:
            if setting.replace("-", "_") in SHARED_SETTINGS:
                raise ValueError(f"{name!r} cannot have its own {setting}; all solvers share one")
        named.append((checked_name(name), classify(solver, settings)))
    return named


def named_board_sets(boards: Boards | Mapping[str, Boards]) -> list[tuple[str, list[Board]]]:
    """Check the argument `boards`, and return each board set as its name and its boards.

    A plain list is one board set, which is named after the sizes of its boards.
    """
    if isinstance(boards, Mapping) and boards:
        return [(checked_name(name), board_list(members)) for name, members in boards.items()]

    members = board_list(boards)
    return [(describe_sizes(members), members)]


def describe_sizes(boards: list[Board]) -> str:
    """Return a name such as "7x7", or "7x7 to 14x14" if the boards differ in size."""
    by_size = sorted(boards, key=lambda board: board.width * board.height)
    smallest = f"{by_size[0].width}x{by_size[0].height}"
    largest = f"{by_size[-1].width}x{by_size[-1].height}"
    return smallest if smallest == largest else f"{smallest} to {largest}"


def board_list(boards: object) -> list[Board]:
    """Return a list of boards, given either one board or a non-empty iterable of boards."""
    # A string is iterable too, but the error message should quote it whole.
    if isinstance(boards, str) or not isinstance(boards, Iterable):
        boards = [boards]
    members = []
    for board in boards:
        if not isinstance(board, Board):
            raise TypeError(f"{board!r:.80} is not a Board; get boards from read or generate")
        members.append(board)
    if not members:
        raise ValueError("there are no boards to compare on")
    return members


def checked_name(name: object) -> str:
    """Return `name` unchanged, or raise ValueError if it is not one line of printable text."""
    if not isinstance(name, str) or not name.strip() or not name.isprintable():
        raise ValueError(f"{name!r} cannot name a row of a table; give one line of text")
    return name


def writable_folder(folder: Path) -> Path:
    """Create the folder, check that it is writable, and return its absolute path.

    This is done before the comparison, so that a bad folder fails at once and not after a long
    wait.
    """
    folder.mkdir(parents=True, exist_ok=True)
    tempfile.TemporaryFile(dir=folder).close()
    # The path must be absolute, because a user's solver may change the working directory.
    return folder.absolute()
