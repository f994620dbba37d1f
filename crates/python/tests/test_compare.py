"""Tests of `compare`, which runs several solvers on the same boards.

Its result has one "run" for each solver, board and seed, in which "series" is the solver's name.
The ERT (expected running time) is the evaluations of all runs, divided by the number of successes.
The fixture `boards` has six boards.
"""

import contextlib
import csv
import json
import traceback
from functools import partial
from pathlib import Path

import numpy as np
import pytest
from test_solve import HillClimber

import lightup_lab as lab


def guess(problem, seed):
    """Guess at random until `compare` stops the loop."""
    rng = np.random.default_rng(seed)
    while True:
        problem(rng.random(problem.dimension))


def compare(solvers, boards, **keywords):
    """Call `lab.compare` with defaults that keep a test short."""
    defaults = {"seeds": 2, "budget": 40, "preprocess": False, "progress": False}
    return lab.compare(solvers, boards, **{**defaults, **keywords})


def read_csv(path):
    with open(path, newline="") as file:
        return list(csv.DictReader(file))


@pytest.fixture
def every_kind(boards):
    """The results of a comparison that has each kind of solver. It also writes the files."""
    solvers = {"ours": "gwo", "function": guess, "class": HillClimber, "thesis": "thesis"}
    return compare(solvers, boards)


def test_the_results_have_a_run_for_each_search_and_the_documented_keys(every_kind):
    solvers, boards, seeds = 4, 6, 2
    assert len(every_kind) == solvers * boards * seeds
    assert set(every_kind[0]) == set(lab.Run.__annotations__)
    assert set(every_kind.summary[0]) == set(lab.Summary.__annotations__)


def test_every_kind_of_solver_gets_the_same_budget_and_statistics(every_kind):
    for name, solved_by in [("ours", "gwo"), ("function", "custom"), ("class", "custom")]:
        runs = [run for run in every_kind if run["series"] == name]
        solved = [run for run in runs if run["status"] == "solved"]
        failed = [run for run in runs if run["status"] == "gave_up"]
        assert {run["evaluations"] for run in failed} == {40}
        assert {run["solved_by"] for run in solved} == {solved_by}

        row = next(row for row in every_kind.summary if row["series"] == name)
        assert row["ert"] == sum(run["evaluations"] for run in runs) / len(solved)


def test_the_table_says_how_much_of_the_board_each_kind_of_solver_evaluates(every_kind):
    assert "function | whole board" in every_kind.table
    assert "class    | one region" in every_kind.table


def test_the_files_hold_the_same_results(every_kind):
    saved_evaluations = [int(row["evaluations"]) for row in read_csv("results/python.csv")]
    assert saved_evaluations == [run["evaluations"] for run in every_kind]
    assert Path("results/python-tests.md").read_text() == every_kind.table
    assert "python-evaluations.svg" in Path("results/index.html").read_text()
    assert Path("results/python-evaluations.pdf").read_bytes().startswith(b"%PDF")


def test_the_regions_of_a_board_share_the_budget():
    # The walls split this board into five regions, and each region needs at least one evaluation.
    five_regions = lab.Board("..#..#..#..#..")
    runs = compare({"ours": "gwo"}, five_regions, budget=3, out=None)
    assert {(run["status"], run["evaluations"]) for run in runs} == {("gave_up", 3)}
    # `lightup-bot solve` gives each region its own budget, so no command repeats such a run.
    assert runs[0]["command"].startswith("none")


def test_the_command_of_a_solved_run_repeats_it(boards, run_program):
    solvers = {"encircling": {"step": "encircle"}}
    for run in compare(solvers, boards[:2], budget=5000, seed=9, out=None):
        again = json.loads(run_program(*run["command"].split(), "--json"))
        assert (again["evaluations"], again["seed"]) == (run["evaluations"], run["seed"])


def test_a_function_cannot_outspend_its_budget_or_claim_an_answer(boards):
    def stubborn(problem, seed):
        """Ignore `Stop`, keep trying one bad guess, and then return the fitness of an answer."""
        for _ in range(100):
            with contextlib.suppress(lab.Stop):
                problem([0.99] * problem.dimension)
        return 0.0

    runs = compare({"stubborn": stubborn}, boards[0], repair=False, out=None)
    assert {(run["status"], run["evaluations"]) for run in runs} == {("gave_up", 40)}


def test_a_function_that_gives_up_early_is_charged_the_whole_budget(boards):
    def quitter(problem, seed):
        for x in np.random.default_rng(seed).random((10, problem.dimension)):
            problem(x)

    runs = compare({"quitter": quitter}, boards, seeds=5, budget=1000)
    solved = [run["evaluations"] for run in runs if run["status"] == "solved"]
    failed = [run["evaluations"] for run in runs if run["status"] == "gave_up"]
    assert set(failed) == {10}
    assert runs.summary[0]["ert"] == (sum(solved) + 1000 * len(failed)) / len(solved)


def test_the_table_says_if_one_solver_differs_in_preprocessing_or_repair(boards):
    results = compare({"a": "gwo", "b": {"preprocess": True, "repair": False}}, boards, out=None)
    assert "| b      | preprocessing and no repair |" in results.table
    assert "“b, with preprocessing and no repair”" in results.finding
    assert [row["series"] for row in results.summary] == ["a", "b"]


def test_a_comparison_warns_if_preprocessing_leaves_little_to_search(boards):
    with pytest.warns(UserWarning, match="preprocess=False"):
        compare({"guess": guess}, boards, preprocess=True, out=None)


def test_a_comparison_warns_if_a_board_is_given_twice(boards):
    with pytest.warns(UserWarning, match="more than once"):
        compare({"guess": guess}, [boards[0]] * 2, out=None)


def test_an_optimizer_may_be_a_class_an_object_or_a_partial(boards):
    solvers = {"class": HillClimber, "object": HillClimber(), "partial": partial(HillClimber)}
    summary = compare(solvers, boards, budget=1e2, out=None).summary
    # All three are the same optimizer, so they get the same result.
    assert len({row["ert"] for row in summary}) == 1


def test_a_board_that_needs_no_search_has_the_same_outcome_for_every_solver():
    solved_by_preprocessing = lab.generate(7, "easy")[0]
    impossible = lab.Board("4.")
    boards = [solved_by_preprocessing, impossible]
    with pytest.warns(UserWarning, match="preprocess=False"):
        runs = compare({"ours": "gwo", "mine": guess}, boards, preprocess=True, seeds=1)

    # The runs are those of "ours" on both boards, and then those of "mine".
    assert [run["status"] for run in runs] == ["solved", "gave_up", "solved", "gave_up"]
    assert [run["solved_by"] for run in runs] == ["rules", None, "rules", None]
    assert [run["evaluations"] for run in runs] == [0, 0, 0, 0]


@pytest.mark.parametrize("error", [ZeroDivisionError, KeyboardInterrupt])
def test_an_exception_keeps_its_traceback_and_the_finished_runs(error, boards):
    compare({"ours": "gwo"}, boards)
    earlier_page = Path("results/index.html").read_text()

    def fails_on_third_board(problem, seed):
        if problem.board == boards[2]:
            raise error
        guess(problem, seed)

    with pytest.raises(error) as caught:
        compare({"ours": "gwo", "mine": fails_on_third_board}, boards)

    # The traceback leads to the user's function, and a note names the board.
    assert traceback.extract_tb(caught.tb)[-1].name == "fails_on_third_board"
    assert boards[2].game_id in caught.value.__notes__[0]

    # With two seeds for each board, "ours" had finished three boards, and "mine" two.
    assert [run["series"] for run in caught.value.runs] == ["ours"] * 6 + ["mine"] * 4
    assert len(read_csv("results/python-unfinished.csv")) == 10
    assert Path("results/index.html").read_text() == earlier_page

    # The next complete comparison clears away the file of unfinished runs.
    compare({"ours": "gwo"}, boards)
    assert not Path("results/python-unfinished.csv").exists()


def test_named_board_sets_are_reported_separately_and_earlier_files_are_kept(boards):
    Path("results").mkdir()
    Path("results/index.html").write_text("my page")
    results = compare({"ours": "gwo"}, {"first": boards[:2], "second": iter(boards[2:])})
    assert [row["set"] for row in results.summary] == ["first", "second"]
    assert next(Path("results/earlier").glob("*/index.html")).read_text() == "my page"


def test_special_characters_in_a_solvers_name_are_escaped_in_every_file(boards):
    name = "=a<b>&_"
    assert compare({name: "gwo"}, boards[0])[0]["series"] == name

    # In a CSV file, an apostrophe stops a spreadsheet from reading the name as a formula.
    assert read_csv("results/python.csv")[0]["series"] == f"'{name}"
    assert read_csv("results/python-curves.csv")[0]["algorithm"] == f"'{name}"
    assert "<b>" not in Path("results/index.html").read_text()
    assert r"\&\_" in Path("results/python-paper.tex").read_text()


def test_the_progress_bar_goes_to_standard_error(boards, capsys):
    compare({"ours": "gwo"}, boards, progress=True, out=None)
    printed = capsys.readouterr()
    assert printed.out == ""
    # The bar counts up to 12 runs: six boards with two seeds each.
    assert "/12" in printed.err


@pytest.mark.parametrize(
    ("solvers", "keywords", "error", "message"),
    [
        (["gwo"], {}, TypeError, "dictionary"),
        ({"a": 3}, {}, TypeError, "not a solver"),
        ({"a": "wolves"}, {}, ValueError, "one of gwo"),
        ({"a\n": "gwo"}, {}, ValueError, "one line"),
        ({"a": {"solver": "pso", "step": "encircle"}}, {}, ValueError, "does nothing"),
        ({"a": {"solver": guess, "population": 5}}, {}, ValueError, "does nothing"),
        ({"a": {"solver": HillClimber, "step": "classic"}}, {}, ValueError, "does nothing"),
        ({"a": {"budget": 5}}, {}, ValueError, "share one"),
        ({"a": lambda problem, seed: 0.0}, {}, ValueError, "without calling"),
        ({"a": "gwo"}, {"budget": 0}, ValueError, "budget=0"),
        ({"a": "gwo"}, {"seeds": 0}, ValueError, "seeds=0"),
        ({"a": "gwo"}, {"boards": []}, ValueError, "no boards"),
        ({"a": "gwo"}, {"boards": "boards.txt"}, TypeError, "read or generate"),
        ({"a": "gwo"}, {"out": __file__}, FileExistsError, "test_compare"),
    ],
)
def test_bad_input_names_the_cause(solvers, keywords, error, message, boards):
    with pytest.raises(error, match=message):
        compare(solvers, **{"boards": boards, **keywords})
