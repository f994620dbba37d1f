"""Tests of `Problem`, which presents a board as a function of a list of numbers `x`.

`x` is called a position, and has two numbers for each clue or cell. The first picks a placement of
lamps there, and the second is its turn: lower turns are placed first. The function's result is the
fitness, and a fitness of 0 means that the lamps solve the board.
"""

import numpy as np
import pytest
from plain_python import Decoder, Grid

import lightup_lab as lab


def test_the_fitness_and_the_lamps_match_an_independent_decoder_in_plain_python(boards):
    rng = np.random.default_rng(1)
    fitness_values = set()
    for board in boards:
        problem = lab.Problem(board, preprocess=False)
        decoder = Decoder(Grid(str(board)))
        for x in rng.random((30, problem.dimension)):
            fitness = problem(x)
            assert fitness == decoder.fitness(x.tolist())
            assert problem.lamps(x) == sorted(decoder.lamps)
            assert (fitness == 0) == lab.check(board, problem.lamps(x))
            fitness_values.add(fitness)
        assert problem.evaluations == 30

    # The test only means something if it met both answers and a variety of failures.
    assert 0 in fitness_values
    assert len(fitness_values) > 3


def test_every_form_of_a_position_scores_alike_and_is_left_unchanged(boards):
    problem = lab.Problem(boards[0], preprocess=False)
    # Two thirds of these numbers are outside the range from 0 to 1, and have to be clipped.
    as_float32 = np.random.default_rng(1).uniform(-1, 2, problem.dimension).astype(np.float32)
    as_float64 = as_float32.astype(float)
    records = np.zeros(problem.dimension, dtype=[("x", "f8"), ("other", "i4")])
    records["x"] = as_float64
    forms = {
        "float64 array": as_float64,
        "float32 array": as_float32,
        "list": as_float32.tolist(),
        "tuple": tuple(as_float32),
        "unaligned field of a structured array": records["x"],
        "view with a stride": np.repeat(as_float64, 2)[::2],
        "already clipped": np.clip(as_float64, 0, 1),
    }

    expected_fitness = problem(as_float64)
    expected_lamps = problem.lamps(as_float64)
    for name, form in forms.items():
        assert problem(form) == expected_fitness, name
        assert problem.lamps(form) == expected_lamps, name
    assert (as_float64 == as_float32).all(), "the caller's array was clipped in place"


def test_repair_tries_the_next_placement_and_writes_it_back():
    board = lab.Board(".1..\n##0#")
    problem = lab.Problem(board, preprocess=False)
    assert problem.places == [(0, 1), (1, 2), (0, 0), (0, 2), (0, 3)]

    # The clue 0 has the earlier turn, and forbids a lamp on the cell above it. The clue 1 then
    # picks that same cell, so repair has to move its lamp to its other neighbour.
    clue_one = [0.1, 0.5]
    clue_zero = [0.1, 0.1]
    white_cell = [0.9, 0.5]
    x = clue_one + clue_zero + white_cell * 3
    assert problem(x) == 0
    assert lab.Problem(board, preprocess=False, repair=False)(x) > 0

    # `lamps` is not an evaluation, so it changes neither the count nor the repaired position.
    problem.lamps(np.ones(10))
    assert problem.evaluations == 1
    # The second of two placements has the picks from 0.5 to 1, and repair writes back their middle.
    assert problem.repaired[0] == 0.75


def test_a_board_that_preprocessing_solves_has_dimension_zero():
    board = lab.generate(7, "easy")[0]
    problem = lab.Problem(board)
    assert problem.dimension == 0
    assert problem([]) == 0
    assert lab.check(board, problem.lamps([]))


def test_bad_input_names_the_cause_and_is_not_counted():
    problem = lab.Problem(lab.Board(".."), preprocess=False)
    for x, message in [
        ([0.5], "has 1 numbers, and this problem takes 4"),
        ([0, 0, float("nan"), 0], "NaN at index 2"),
        (np.zeros((2, 4)), "one position at a time"),
        (np.zeros((1,) * 32), "one position at a time"),
        (0.5, "one position at a time"),
        (["a", "b", "c", "d"], "could not convert"),
    ]:
        with pytest.raises(ValueError, match=message):
            problem(x)
    assert problem.evaluations == 0


def test_a_board_with_an_impossible_clue_is_refused():
    with pytest.raises(ValueError, match="no answer"):
        lab.Problem(lab.Board("4."), preprocess=False)
