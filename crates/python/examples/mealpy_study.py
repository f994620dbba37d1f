"""Runs every optimizer of mealpy on Light Up, and then the best ten again on other boards.

    pip install mealpy
    python mealpy_study.py 14x14-hard.txt results/mealpy

mealpy is a library of more than 200 optimizers. The first 20 boards of the file are used to choose
the best ten, and the other boards to measure those ten. With so many candidates, the winners are
partly just lucky, and only new boards show how good they really are.

The script needs Linux or macOS, because it uses a timer signal.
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

# The budget is the number of guesses that an optimizer may score on one board.
BUDGET = 1000
SEEDS = 3
# Each optimizer gets the first of these population sizes with which it runs without an error. The
# second size is mealpy's own default.
POPULATIONS = [20, 100]
CHOOSING_BOARDS = 20
FINALISTS = 10
# An optimizer counts as stuck if it scores no guess for this long.
TIMEOUT_SECONDS = 3
# This is mealpy's name for the Grey Wolf Optimizer as it was first published.
PUBLISHED_GWO = "OriginalGWO"

# These built-in solvers take part in every comparison.
OURS = {
    "random": {"solver": "random"},
    "gwo": {"solver": "gwo"},
    "gwo, classic step": {"solver": "gwo", "step": "classic"},
    "gwo, encircling": {"solver": "gwo", "step": "encircle"},
}


def guess(problem: lab.Problem, seed: int) -> None:
    """Guess at random. An optimizer that does no better than this has learnt nothing."""
    rng = np.random.default_rng(seed)
    while True:
        problem(rng.random(problem.dimension))


@contextlib.contextmanager
def watchdog(problem: lab.Problem) -> Iterator[None]:
    """Raise TimeoutError inside the `with` block if the code there stops calling `problem`."""
    evaluations_at_last_check = -1

    def check(*_: object) -> None:
        nonlocal evaluations_at_last_check
        if problem.evaluations == evaluations_at_last_check:
            raise TimeoutError(f"no evaluation for {TIMEOUT_SECONDS} seconds")
        evaluations_at_last_check = problem.evaluations

    signal.signal(signal.SIGALRM, check)
    signal.setitimer(signal.ITIMER_REAL, TIMEOUT_SECONDS, TIMEOUT_SECONDS)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)


class Mealpy:
    """Wraps one of mealpy's optimizers as a function of `(problem, seed)` for `lab.compare`."""

    def __init__(self, optimizer: type[mealpy.Optimizer], population: int) -> None:
        self.optimizer = optimizer
        self.population = population
        # This counts how often the optimizer has raised each error.
        self.errors: Counter[str] = Counter()

    def __call__(self, problem: lab.Problem, seed: int) -> None:
        try:
            with watchdog(problem):
                self.minimize(problem, seed)
        except Exception as error:
            # A bug in one optimizer must not end the study, so its search just counts as a failure.
            self.errors[repr(error)] += 1
            # `lab.compare` rejects a search without any evaluation, so show the real cause instead.
            if problem.evaluations == 0:
                raise

    def minimize(self, problem: lab.Problem, seed: int) -> None:
        """Run the optimizer until the problem raises `lab.Stop`, restarting it if it ends early."""
        # Some of mealpy's optimizers use the global random number generators.
        np.random.seed(seed)
        random.seed(seed)
        bounds = mealpy.FloatVar(lb=[0.0] * problem.dimension, ub=[1.0] * problem.dimension)
        task = {"obj_func": problem, "bounds": bounds, "minmax": "min", "log_to": None}

        # Many optimizers move from exploring to refining as the epochs pass, so the last epoch
        # should come when the budget runs out. Most of them score each member once in an epoch.
        epochs = BUDGET // self.population
        for restart in range(BUDGET):
            # The searches of one board have consecutive seeds. Steps of SEEDS avoid reusing any.
            restart_seed = seed + restart * SEEDS
            model = self.optimizer(epoch=epochs, pop_size=self.population)
            model.solve(task, seed=restart_seed)


def working_optimizers() -> dict[str, Mealpy]:
    """Return the optimizers of mealpy that run on a generated board without an error, by name."""
    board = lab.generate("14x14", "hard")[0]
    working = {}
    for name, optimizer in sorted(mealpy.get_all_optimizers(verbose=False).items()):
        for population in POPULATIONS:
            function = Mealpy(optimizer, population)
            # An exception can be ignored here, because it is also recorded in `function.errors`.
            with contextlib.suppress(Exception):
                compare({name: function}, [board], out=None)
            if not function.errors:
                working[name] = function
                break
            first_error = next(iter(function.errors))
            print(f"{name} fails with {population} members: {first_error}")
    return working


def compare(
    solvers: dict[str, Mealpy | lab.Function | dict[str, str]],
    boards: list[lab.Board],
    out: Path | None,
) -> lab.Comparison:
    """Call `lab.compare` with the study's settings. With out=None, no progress bar is shown."""
    return lab.compare(
        solvers, boards, seeds=SEEDS, budget=BUDGET, preprocess=False, out=out, progress=bool(out)
    )


def ranking(comparison: lab.Comparison) -> list[str]:
    """Return the solvers' names, sorted by expected running time (ERT) with the best first."""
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

    # Rank all the optimizers on the first boards.
    optimizers = working_optimizers()
    everyone = compare({"guessing": guess, **OURS, **optimizers}, choosing, arguments.out / "all")
    mealpy_ranking = [name for name in ranking(everyone) if name in optimizers]
    print(everyone.finding)
    gwo_rank = mealpy_ranking.index(PUBLISHED_GWO) + 1
    print(f"{PUBLISHED_GWO} is number {gwo_rank} of {len(mealpy_ranking)}.")

    # Measure the finalists on the other boards. `compare` tests each solver against the first one,
    # so they are compared twice: once against random guessing, and once against the built-in gwo.
    finalists = {name: optimizers[name] for name in [*mealpy_ranking[:FINALISTS], PUBLISHED_GWO]}
    print(compare({"guessing": guess, **OURS, **finalists}, reporting, arguments.out / "best"))
    print(compare({"gwo": OURS["gwo"], **OURS, **finalists}, reporting, arguments.out / "ours"))

    for name, function in optimizers.items():
        for error, searches in function.errors.items():
            print(f"{name} lost {searches} of its searches to {error}")


if __name__ == "__main__":
    main()
