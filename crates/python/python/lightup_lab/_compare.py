"""Comparing solvers on the same boards, at one budget."""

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
from ._solver import AnySolver, Solver, as_keywords, describe

Boards: TypeAlias = Board | Iterable[Board]

MOST_SEEDS = 1000
# One solver may not differ from the others in these, since the comparison would then be unfair.
SET_BY_COMPARE = ("budget", "time_limit", "seed", "fallback")


class Run(TypedDict):
    """One run, with the columns of python.csv. `series` is the name that you gave the solver.

    `board` counts from 1. A fitness can be compared only among runs of one kind of solver.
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
    """One row of the table, as numbers. None stands for an empty cell."""

    set: str
    series: str
    percent_solved: float
    ert: float | None
    ert_low: float | None
    ert_high: float | None
    p: float | None
    effect: float | None


class Comparison(list[Run]):
    """The runs of a comparison, which `pandas.DataFrame` takes. Printing it shows the table."""

    finding: str
    """What the tests show, in sentences."""
    table: str
    """The table in Markdown, with what its columns mean."""
    summary: list[Summary]
    """The rows of that table, which `pandas.DataFrame` also takes."""

    def __init__(self, runs: list[Run], finding: str, table: str, summary: list[Summary]) -> None:
        super().__init__(runs)
        self.finding = finding
        self.table = table
        self.summary = summary

    def __repr__(self) -> str:
        return f"{self.finding}\n\n{self.table}"


@dataclass(frozen=True)
class Request:
    """What to compare, in the form that the native code takes."""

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
    """Run each solver on each board `seeds` times, and test them against the first that searches.

    `solvers` gives each row of the table a name, and one of these:

    - the name of a solver of ours, such as "gwo";
    - a function of `(problem, seed)`, which calls the `Problem` as it likes. It is stopped at an
      answer or at the budget, and what it returns is ignored;
    - a subclass of `Optimizer`, or an object of one;
    - a dictionary with one of those under "solver", and more keywords of `solve`, such as
      `{"solver": "gwo", "step": "encircle"}`.

    `boards` is a list, or a dictionary of named lists that are reported apart. Every run may spend
    `budget` evaluations on its whole board, and `time_limit` seconds. The first run of a board has
    `seed`, or the program's default, and each further one the next number. No run falls back to the
    exact solver. To study a search, pass preprocess=False, or it will have little to do.

    The page index.html, the tables, the charts and the CSV go to the folder `out`, unless that is
    None. Files that are in the way move to earlier/ in it.

    If your code raises an exception, or you press Ctrl-C, the finished runs are in the exception's
    attribute `runs` and in python-unfinished.csv.
    """
    if not isinstance(seeds, int | np.integer) or not 1 <= seeds <= MOST_SEEDS:
        raise ValueError(f"seeds={seeds}: give the number of runs, from 1 to {MOST_SEEDS}")
    if budget is None:
        raise ValueError("budget=None: give the evaluations that each run may spend")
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
        solvers=name_solvers(solvers),
        sets=name_sets(boards),
        shared=shared,
        seeds=seeds,
        out=None if out is None else writable_folder(Path(out)),
        command=f"lightup_lab.compare(solvers, boards, seeds={seeds}, {keywords})",
    )

    runs = len(request.solvers) * sum(len(boards) for _, boards in request.sets) * seeds
    with tqdm(total=runs, unit="run", leave=False, disable=not progress) as bar:
        answer = _native.compare(request, bar.update)
    if answer["warning"] is not None:
        warnings.warn(answer["warning"], stacklevel=2)
    return Comparison(answer["runs"], answer["finding"], answer["table"], answer["summary"])


def name_solvers(solvers: Mapping[str, object]) -> list[tuple[str, Solver]]:
    """Check the solvers, and tell which kind each is."""
    if not isinstance(solvers, Mapping) or not solvers:
        raise TypeError("give the solvers as a dictionary, such as {'ours': 'gwo', 'mine': mine}")
    named = []
    for name, solver in solvers.items():
        settings = dict(solver) if isinstance(solver, Mapping) else {"solver": solver}
        for setting in settings:
            if setting.replace("-", "_") in SET_BY_COMPARE:
                raise ValueError(f"{name!r} cannot have its own {setting}; all solvers share one")
        named.append((checked_name(name), describe(settings.pop("solver", "gwo"), settings)))
    return named


def name_sets(boards: Boards | Mapping[str, Boards]) -> list[tuple[str, list[Board]]]:
    """Check the boards. A plain list of them is named after their sizes."""
    if isinstance(boards, Mapping) and boards:
        return [(checked_name(name), as_list(members)) for name, members in boards.items()]
    members = as_list(boards)
    by_size = sorted(members, key=lambda board: board.width * board.height)
    smallest, largest = (f"{board.width}x{board.height}" for board in (by_size[0], by_size[-1]))
    return [(smallest if smallest == largest else f"{smallest} to {largest}", members)]


def as_list(boards: object) -> list[Board]:
    """Take one board or several."""
    if isinstance(boards, str) or not isinstance(boards, Iterable):
        boards = [boards]
    members = []
    for board in boards:
        if not isinstance(board, Board):
            raise TypeError(f"{board!r:.80} is no Board; get boards from read or generate")
        members.append(board)
    if not members:
        raise ValueError("there are no boards to compare on")
    return members


def checked_name(name: object) -> str:
    """Refuse a name that a table could not show."""
    if not isinstance(name, str) or not name.strip() or not name.isprintable():
        raise ValueError(f"{name!r} cannot name a row of a table; give one line of text")
    return name


def writable_folder(folder: Path) -> Path:
    """Make the folder now, so that a bad one fails before the work and not after it."""
    folder.mkdir(parents=True, exist_ok=True)
    tempfile.TemporaryFile(dir=folder).close()
    # A solver may change the working folder.
    return folder.absolute()
