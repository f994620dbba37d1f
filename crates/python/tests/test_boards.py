"""Tests of reading, generating, checking and drawing boards."""

import pickle
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest

import lightup_lab as lab

# A 3x3 board with the clue 2 in its centre and one wall, and the lamps that solve it.
SMALL = lab.Board("...\n.2.\n..#")
ANSWER = [(0, 0), (1, 2), (2, 1)]


def test_generate_makes_the_same_boards_as_the_command_line(run_program):
    flags = ["--size=9x6", "--difficulty=hard", "--count=3", "--seed=5", "--ids"]
    game_ids = [board.game_id for board in lab.generate("9x6", "HARD", count=3, seed=5)]
    assert game_ids == run_program("lightup-bot", "generate", *flags).split()


def test_grids_are_read_from_a_utf16_file_with_windows_line_endings(boards):
    Path("grids.txt").write_text("\n".join(map(str, boards)), encoding="utf-16", newline="\r\n")
    assert lab.read("grids.txt") == boards


def test_a_pickle_from_the_thesis_is_read():
    # In this format, 6 is a white cell, 5 is a wall, and 0 to 4 are clues.
    Path("thesis").write_bytes(pickle.dumps([[[6, 6, 6], [6, 2, 6], [6, 6, 5]]]))
    assert lab.read(Path("thesis")) == [SMALL]


def test_a_grid_can_use_custom_symbols():
    Path("own.txt").write_text("ooo\no2o\nooW\n")
    assert lab.read("own.txt", white="o", wall=["W"]) == [SMALL]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("3x3:d2cB\n\n..\n.?\n", "line 4"),
        ("x..\n.2.\n..#\n", 'white="x"'),
        ("<html><div></div></html>", "saved page"),
        ("", "boards.txt"),
    ],
)
def test_a_bad_file_names_the_cause(content, message):
    Path("boards.txt").write_text(content)
    with pytest.raises(ValueError, match=message):
        lab.read("boards.txt")


def test_a_game_id_that_looks_cut_off_is_read_with_a_warning():
    Path("boards.txt").write_text("7x7:a2\n")
    with pytest.warns(UserWarning, match="cut off"):
        assert len(lab.read("boards.txt")) == 1


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: lab.generate("big"), "such as 10x14"),
        (lambda: lab.generate(501), "1 to 500"),
        (lambda: lab.generate(7, "tricky"), "easy, normal, hard"),
        (lambda: lab.generate(3, "hard"), "no hard board"),
        (lambda: lab.generate(7, count=0), "1 or more"),
        (lambda: lab.generate(7, seed=-1), "from 0 to"),
        (lambda: lab.check(SMALL, [(0, -1)]), "counted from 0"),
        (lambda: SMALL.svg([(9, 9)]), "not on the board"),
    ],
)
def test_a_bad_argument_names_the_cause(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_the_checker_says_which_rule_is_broken():
    assert lab.check(SMALL, ANSWER)
    assert lab.check(SMALL, np.array(ANSWER))
    assert not lab.check(SMALL, ANSWER[:2])
    assert SMALL.violations([*ANSWER, (9, 9)]) == [
        "the lamp at row 9, column 9 is not on a white cell"
    ]


def test_a_board_and_a_solution_draw_themselves():
    def path_of_the_lamps(drawable):
        svg = ElementTree.fromstring(drawable._repr_svg_())
        return svg.find("*[@id='bulbs']").get("d")

    # All the lamps are drawn as one SVG path, in which each lamp starts with the command "M".
    assert path_of_the_lamps(SMALL) == ""
    assert path_of_the_lamps(lab.solve(SMALL)).count("M") == len(ANSWER)


def test_a_board_can_be_pickled_and_put_in_a_set(boards):
    copies = pickle.loads(pickle.dumps(boards))
    # Each copy equals its original and has the same hash, so the copies add nothing to the set.
    assert len({*boards, *copies}) == len(boards)
