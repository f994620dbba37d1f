import json
import signal
import time
import traceback

import numpy as np
import pytest

import lightup_lab as lab


class HillClimber(lab.Optimizer):
    """The optimizer of examples/optimizer.rs."""

    best = None

    def propose(self, position, context):
        for row, kept in enumerate(self.best[0]):
            position[row] = context.random_coordinate() if context.random() < 0.1 else kept
        return position

    def tell(self, position, fitness, context):
        if self.best is None or fitness <= self.best[1]:
            self.best = (position, fitness)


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
def test_a_seed_gives_the_hunt_of_the_program(settings, flags, boards, run_built):
    for board in boards[:3]:
        theirs = json.loads(
            run_built("lightup-bot", "solve", board.game_id, "--json", *flags.split())
        )
        ours = lab.solve(board, **settings)
        for field in ["status", "solved_by", "stop_reason", "evaluations", "fitness"]:
            assert getattr(ours, field) == theirs[field]
        assert ours.lamps == [tuple(lamp) for lamp in theirs["lamps"]]


def test_an_optimizer_has_the_same_hunt_in_python_as_in_rust(run_built):
    board = lab.generate(14, "hard", seed=3)[0]
    solution = lab.solve(board, HillClimber, preprocess=False, fallback=False, epochs=30)
    assert run_built("examples/optimizer").endswith(f"in {solution.evaluations} evaluations.\n")
    assert solution.solved_by == "custom"
    assert solution.evaluations > 10
    assert lab.check(board, solution.lamps)


def test_an_optimizer_meets_both_stages_and_is_told_its_faults(boards):
    symbols = str(boards[2]).split()
    stages, faults_match = set(), []

    class Watcher(HillClimber):
        def tell(self, position, fitness, context):
            assert position.shape == (len(context.places), 2)
            stages.add(frozenset(symbols[row][col] == "." for row, col in context.places))
            faults_match.append(len(context.faults) == int(fitness))
            super().tell(position, fitness, context)

    for seed in range(5):
        lab.solve(boards[2], Watcher(), preprocess=False, seed=seed)
    assert stages == {frozenset([False]), frozenset([True])}
    assert all(faults_match)


def test_giving_up_is_not_unsolvable():
    board = lab.Board("..\n..")
    assert lab.solve(lab.Board("4.")).status == "unsolvable"
    assert lab.solve(lab.Board("4."), fallback=False).status == "gave_up"
    assert lab.solve(board, unique=True).unique is False
    assert lab.solve(board).unique is None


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
    previous = signal.signal(signal.SIGALRM, signal.default_int_handler)
    signal.setitimer(signal.ITIMER_REAL, 0.1)
    started = time.monotonic()
    with pytest.raises(KeyboardInterrupt):
        lab.solve(board, preprocess=False, repair=False, budget=10**12, time_limit=60)
    signal.signal(signal.SIGALRM, previous)
    assert time.monotonic() - started < 60, "only the time limit ended the search"
