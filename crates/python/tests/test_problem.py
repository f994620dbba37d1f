import numpy as np
import pytest
from plain_python import Decoder, Grid

import lightup_lab as lab


def test_the_fitness_is_that_of_a_decoder_written_apart_from_ours(boards):
    rng = np.random.default_rng(1)
    seen = set()
    for board in boards:
        problem, decoder = lab.Problem(board, preprocess=False), Decoder(Grid(str(board)))
        for x in rng.random((30, problem.dimension)):
            fitness = problem(x)
            assert fitness == decoder.fitness(x.tolist())
            assert problem.lamps(x) == sorted(decoder.lamps)
            assert (fitness == 0) == lab.check(board, problem.lamps(x))
            seen.add(fitness)
        assert problem.evaluations == 30
    assert 0 in seen
    assert len(seen) > 3


def test_every_form_of_a_position_scores_alike_and_is_left_unchanged(boards):
    problem = lab.Problem(boards[0], preprocess=False)
    x = np.random.default_rng(1).uniform(-1, 2, problem.dimension).astype(np.float32)
    wide = x.astype(float)
    packed = np.zeros(len(x), dtype=[("x", "f8"), ("other", "i4")])
    packed["x"] = wide
    forms = [
        packed["x"],
        wide,
        x,
        x.tolist(),
        tuple(x),
        np.repeat(wide, 2)[::2],
        np.clip(wide, 0, 1),
    ]
    assert len({(problem(form), *problem.lamps(form)) for form in forms}) == 1
    assert (wide == x).all()


def test_repair_tries_the_next_placement_and_writes_it_back():
    # The 0 goes first. The 1 then picks the cell to its right, which the 0 has crossed out.
    board = lab.Board(".1..\n##0#")
    x = [0.1, 0.5, 0.1, 0.1] + [0.9, 0.5] * 3
    problem = lab.Problem(board, preprocess=False)
    assert problem.places == [(0, 1), (1, 2), (0, 0), (0, 2), (0, 3)]
    assert problem(x) == 0
    problem.lamps(np.ones(10))
    assert (problem.repaired[0], problem.evaluations) == (0.75, 1)
    assert lab.Problem(board, preprocess=False, repair=False)(x) > 0


def test_a_board_that_preprocessing_finishes_has_no_numbers():
    board = lab.generate(7, "easy")[0]
    problem = lab.Problem(board)
    assert (problem.dimension, problem([])) == (0, 0)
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
    with pytest.raises(ValueError, match="no answer"):
        lab.Problem(lab.Board("4."), preprocess=False)
