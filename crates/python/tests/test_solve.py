"""Tests of `solve`, with the built-in solvers and with an `Optimizer` written in Python.

The search loop calls an optimizer's `propose` to get a position (a guess), and its `tell` to report
that position's fitness. A position has a row of two numbers for each clue or cell.
"""

import json
import signal
import time
import traceback

import numpy as np
import pytest

import lightup_lab as lab


class HillClimber(lab.Optimizer):
    """Keeps its best position, and proposes copies of it with about one row in ten drawn afresh.

    It is a translation of the optimizer in examples/optimizer.rs.
    """

    best_position = None
    best_fitness = float("inf")

    def propose(self, position, context):
        for row, best_row in enumerate(self.best_position):
            position[row] = context.random_coordinate() if context.random() < 0.1 else best_row
        return position

    def tell(self, position, fitness, context):
        if fitness <= self.best_fitness:
            self.best_position = position
            self.best_fitness = fitness


@pytest.mark.parametrize(
    ("settings", "flags"),
    [
        ({}, ""),
        ({"seed": 7, "preprocess": False}, "--seed=7 --no-preprocess"),
        ({"solver": "ga", "step": "encircle"}, "--solver=ga --step=encircle"),
        (
            {"solver": "thesis", "weights": [1, 2, 3, 4, 5, 6], "epochs": 3, "fallback": False},
            "--solver=thesis --weights=1,2,3,4,5,6 --epochs=3 --no-fallback",
        ),
        ({"budget": 1, "repair": False, "time_limit": 60}, "--budget=1 --no-repair"),
    ],
)
def test_solve_makes_the_same_search_as_the_command_line(settings, flags, boards, run_program):
    for board in boards[:3]:
        from_program = json.loads(
            run_program("lightup-bot", "solve", board.game_id, "--json", *flags.split())
        )
        from_python = lab.solve(board, **settings)
        for field in ["status", "solved_by", "stop_reason", "evaluations", "fitness"]:
            assert getattr(from_python, field) == from_program[field]
        assert from_python.lamps == [tuple(lamp) for lamp in from_program["lamps"]]


def test_an_optimizer_makes_the_same_search_in_python_as_in_rust(run_program):
    board = lab.generate(14, "hard", seed=3)[0]
    solution = lab.solve(board, HillClimber, preprocess=False, fallback=False, epochs=30)
    assert run_program("examples/optimizer").endswith(f"in {solution.evaluations} evaluations.\n")
    assert solution.solved_by == "custom"
    assert solution.evaluations > 10
    assert lab.check(board, solution.lamps)


def test_an_optimizer_works_on_clues_and_on_cells_separately_and_is_told_its_faults(boards):
    board = boards[2]
    grid = str(board).split()
    kinds_seen = set()

    class Watcher(HillClimber):
        def tell(self, position, fitness, context):
            assert position.shape == (len(context.places), 2)
            # A fault is a row with no valid placement. Each fault adds 1 to the fitness.
            assert len(context.faults) == int(fitness)

            # The rows of one position are either all clues or all cells.
            kinds = {"cell" if grid[row][col] == "." else "clue" for row, col in context.places}
            assert len(kinds) == 1
            kinds_seen.update(kinds)
            super().tell(position, fitness, context)

    for seed in range(5):
        lab.solve(board, Watcher(), preprocess=False, seed=seed)
    assert kinds_seen == {"clue", "cell"}


def test_only_the_fallback_to_the_exact_solver_can_prove_a_board_unsolvable():
    impossible = lab.Board("4.")
    assert lab.solve(impossible).status == "unsolvable"
    assert lab.solve(impossible, fallback=False).status == "gave_up"


def test_uniqueness_is_only_checked_on_request():
    board_with_two_answers = lab.Board("..\n..")
    assert lab.solve(board_with_two_answers, unique=True).unique is False
    assert lab.solve(board_with_two_answers).unique is None


@pytest.mark.parametrize(
    ("proposal", "error", "message"),
    [
        (lambda position: None, TypeError, "must return"),
        (lambda position: position[1:], ValueError, "keep the shape"),
        (lambda position: position * np.nan, ValueError, "NaN"),
    ],
)
def test_a_bad_proposal_names_the_cause(proposal, error, message, boards):
    class Bad(HillClimber):
        def propose(self, position, context):
            return proposal(position)

    with pytest.raises(error, match=message):
        lab.solve(boards[0], Bad, preprocess=False, repair=False)


def test_an_exception_in_an_optimizer_keeps_its_traceback_and_ends_the_search(boards):
    calls = []

    class Broken(HillClimber):
        def tell(self, position, fitness, context):
            calls.append(fitness)
            raise KeyError("mine")

    with pytest.raises(KeyError) as caught:
        lab.solve(boards[0], Broken, preprocess=False, repair=False)
    assert traceback.extract_tb(caught.tb)[-1].name == "tell"
    assert len(calls) == 1


def test_bad_settings_name_the_cause(boards):
    with pytest.raises(ValueError, match="population=1: give a number from 3"):
        lab.solve(boards[0], population=1)
    with pytest.raises(ValueError, match="give one of gwo"):
        lab.solve(boards[0], "wolves")
    with pytest.raises(TypeError, match="time_limit"):
        lab.solve(boards[0], wolves=3)
    with pytest.warns(UserWarning, match="rank=0.5 does nothing"):
        lab.solve(boards[0], rank=0.5)


def test_ctrl_c_ends_a_search_in_rust():
    board = lab.generate(25, "hard")[0]
    # Simulate Ctrl-C: after 0.1 seconds, a timer signal runs the handler that Ctrl-C would run.
    previous_handler = signal.signal(signal.SIGALRM, signal.default_int_handler)
    signal.setitimer(signal.ITIMER_REAL, 0.1)

    # With these settings the search cannot solve the board, and would last until its time limit.
    started = time.monotonic()
    with pytest.raises(KeyboardInterrupt):
        lab.solve(board, preprocess=False, repair=False, budget=10**12, time_limit=60)
    signal.signal(signal.SIGALRM, previous_handler)
    assert time.monotonic() - started < 60, "only the time limit ended the search"
