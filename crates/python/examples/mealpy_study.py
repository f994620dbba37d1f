"""Runs every optimizer of mealpy on Light Up, and then the best ten again on other boards.

    pip install mealpy
    python mealpy_study.py 14x14-hard.txt results/mealpy

The first 20 boards of the file choose the ten, and the rest report on them. The best of more than
200 optimizers owes much to luck, which does not come with it to new boards. It runs on Linux and
macOS.
"""

import argparse
import contextlib
import math
import random
import signal
import warnings
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import mealpy
import numpy as np

import lightup_lab as lab

BUDGET = 1000
SEEDS = 3
# Each optimizer gets the first with which it works. The second is mealpy's own default.
POPULATIONS = [20, 100]
CHOOSING_BOARDS = 20
FINALISTS = 10
PATIENCE_SECONDS = 3
PUBLISHED_GWO = "OriginalGWO"

OURS = {
    "random": {"solver": "random"},
    "gwo": {"solver": "gwo"},
    "gwo, classic step": {"solver": "gwo", "step": "classic"},
    "gwo, encircling": {"solver": "gwo", "step": "encircle"},
}


def guess(problem: lab.Problem, seed: int) -> None:
    """The control, which has the same problem as mealpy's optimizers and learns nothing."""
    rng = np.random.default_rng(seed)
    while True:
        problem(rng.random(problem.dimension))


@contextlib.contextmanager
def watchdog(problem: lab.Problem) -> Iterator[None]:
    """Raises TimeoutError in an optimizer that is stuck, and no longer calls its problem."""
    last_seen = -1

    def check(*_: object) -> None:
        nonlocal last_seen
        if problem.evaluations == last_seen:
            raise TimeoutError(f"no evaluation for {PATIENCE_SECONDS} seconds")
        last_seen = problem.evaluations

    signal.signal(signal.SIGALRM, check)
    signal.setitimer(signal.ITIMER_REAL, PATIENCE_SECONDS, PATIENCE_SECONDS)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)


class Mealpy:
    """One optimizer of mealpy, as a function for `lab.compare`."""

    def __init__(self, optimizer: type[mealpy.Optimizer], population: int) -> None:
        self.optimizer = optimizer
        self.population = population
        self.errors: Counter[str] = Counter()

    def __call__(self, problem: lab.Problem, seed: int) -> None:
        # Some of them draw from the global generators.
        np.random.seed(seed)
        random.seed(seed)
        bounds = mealpy.FloatVar(lb=[0.0] * problem.dimension, ub=[1.0] * problem.dimension)
        task = {"obj_func": problem, "bounds": bounds, "minmax": "min", "log_to": None}
        # With these epochs, a schedule such as the fall of `a` ends when the budget does. An
        # optimizer that spends less in an epoch starts again, so that it too gets the whole budget.
        epochs = BUDGET // self.population
        try:
            with watchdog(problem):
                for restart in range(BUDGET):
                    model = self.optimizer(epoch=epochs, pop_size=self.population)
                    model.solve(task, seed=seed + restart * SEEDS)
        except Exception as error:
            # The run ends as a failure, so that one optimizer's bug does not end the study.
            self.errors[repr(error)] += 1
            if problem.evaluations == 0:
                raise


def working_optimizers() -> dict[str, Mealpy]:
    """Those that get through a trial on a generated board without an error."""
    board = lab.generate("14x14", "hard")[0]
    working = {}
    for name, optimizer in sorted(mealpy.get_all_optimizers(verbose=False).items()):
        for population in POPULATIONS:
            function = Mealpy(optimizer, population)
            # The function has noted the error.
            with contextlib.suppress(Exception):
                compare({name: function}, [board], out=None)
            if not function.errors:
                working[name] = function
                break
            print(f"{name} fails with {population} members: {next(iter(function.errors))}")
    return working


def compare(
    solvers: dict[str, Mealpy | lab.Function | dict[str, str]],
    boards: list[lab.Board],
    out: Path | None,
) -> lab.Comparison:
    return lab.compare(
        solvers, boards, seeds=SEEDS, budget=BUDGET, preprocess=False, out=out, progress=bool(out)
    )


def ranking(comparison: lab.Comparison) -> list[str]:
    """The names by their expected running time, the best first."""
    rows = sorted(comparison.summary, key=lambda row: row["ert"] or math.inf)
    return [row["series"] for row in rows]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("boards", type=Path, help="a file with more than 20 boards")
    parser.add_argument("out", type=Path, help="the folder for the results")
    arguments = parser.parse_args()
    boards = lab.read(arguments.boards)
    choosing, reporting = boards[:CHOOSING_BOARDS], boards[CHOOSING_BOARDS:]
    if not reporting:
        parser.error(f"the file needs more than {CHOOSING_BOARDS} boards")
    # Many of the optimizers divide by zero now and then.
    warnings.simplefilter("ignore", RuntimeWarning)

    optimizers = working_optimizers()
    everyone = compare({"guessing": guess, **OURS, **optimizers}, choosing, arguments.out / "all")
    theirs = [name for name in ranking(everyone) if name in optimizers]
    print(everyone.finding)
    print(f"{PUBLISHED_GWO} is number {theirs.index(PUBLISHED_GWO) + 1} of {len(theirs)}.")

    finalists = {name: optimizers[name] for name in [*theirs[:FINALISTS], PUBLISHED_GWO]}
    # The tests are against the first row, so each question needs a comparison of its own.
    print(compare({"guessing": guess, **OURS, **finalists}, reporting, arguments.out / "best"))
    print(compare({"gwo": OURS["gwo"], **OURS, **finalists}, reporting, arguments.out / "ours"))
    for name, function in optimizers.items():
        for error, runs in function.errors.items():
            print(f"{name} lost {runs} of its runs to {error}")


if __name__ == "__main__":
    main()
