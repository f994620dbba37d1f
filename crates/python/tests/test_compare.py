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
    rng = np.random.default_rng(seed)
    while True:
        problem(rng.random(problem.dimension))


def compare(solvers, boards, **keywords):
    defaults = {"seeds": 2, "budget": 40, "preprocess": False, "progress": False}
    return lab.compare(solvers, boards, **{**defaults, **keywords})


def read_csv(path):
    with open(path, newline="") as file:
        return list(csv.DictReader(file))


def test_every_kind_of_solver_gets_one_budget_and_the_usual_files(boards):
    solvers = {"ours": "gwo", "function": guess, "class": HillClimber, "thesis": "thesis"}
    results = compare(solvers, boards)
    assert len(results) == 4 * 6 * 2
    assert set(results[0]) == set(lab.Run.__annotations__)
    assert set(results.summary[0]) == set(lab.Summary.__annotations__)
    for name, finder in [("ours", "gwo"), ("function", "custom"), ("class", "custom")]:
        runs = [run for run in results if run["series"] == name]
        assert {run["evaluations"] for run in runs if run["status"] == "gave_up"} == {40}
        assert {run["solved_by"] for run in runs if run["status"] == "solved"} == {finder}
        row = next(row for row in results.summary if row["series"] == name)
        successes = sum(run["status"] == "solved" for run in runs)
        assert row["ert"] == sum(run["evaluations"] for run in runs) / successes

    saved = read_csv("results/python.csv")
    assert [int(row["evaluations"]) for row in saved] == [run["evaluations"] for run in results]
    assert Path("results/python-tests.md").read_text() == results.table
    assert "function | whole board" in results.table
    assert "class    | one region" in results.table
    assert "python-evaluations.svg" in Path("results/index.html").read_text()
    assert Path("results/python-evaluations.pdf").read_bytes().startswith(b"%PDF")


def test_the_regions_of_a_board_share_the_budget():
    five_regions = lab.Board("..#..#..#..#..")
    runs = compare({"ours": "gwo"}, five_regions, budget=3, out=None)
    assert {(run["status"], run["evaluations"]) for run in runs} == {("gave_up", 3)}
    assert runs[0]["command"].startswith("none")


def test_the_command_of_a_solved_run_repeats_it(boards, run_built):
    solvers = {"encircling": {"step": "encircle"}}
    for run in compare(solvers, boards[:2], budget=5000, seed=9, out=None):
        again = json.loads(run_built(*run["command"].split(), "--json"))
        assert (again["evaluations"], again["seed"]) == (run["evaluations"], run["seed"])


def test_a_function_cannot_outspend_its_budget_or_claim_an_answer(boards):
    def stubborn(problem, seed):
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


def test_the_table_says_if_a_solver_has_another_problem(boards):
    results = compare({"a": "gwo", "b": {"preprocess": True, "repair": False}}, boards, out=None)
    assert "| b      | preprocessing and no repair |" in results.table
    assert "“b, with preprocessing and no repair”" in results.finding
    assert [row["series"] for row in results.summary] == ["a", "b"]


def test_a_comparison_that_measures_little_gets_a_warning(boards):
    with pytest.warns(UserWarning, match="preprocess=False"):
        compare({"guess": guess}, boards, preprocess=True, out=None)
    with pytest.warns(UserWarning, match="more than once"):
        compare({"guess": guess}, [boards[0]] * 2, out=None)


def test_an_optimizer_may_be_a_class_an_object_or_a_partial(boards):
    solvers = {"class": HillClimber, "object": HillClimber(), "partial": partial(HillClimber)}
    summary = compare(solvers, boards, budget=1e2, out=None).summary
    assert len({row["ert"] for row in summary}) == 1


def test_a_board_with_nothing_to_search_is_the_same_for_all():
    boards = [lab.generate(7, "easy")[0], lab.Board("4.")]
    with pytest.warns(UserWarning, match="preprocess=False"):
        runs = compare({"ours": "gwo", "mine": guess}, boards, preprocess=True, seeds=1)
    outcomes = [(run["status"], run["solved_by"], run["evaluations"]) for run in runs]
    assert outcomes == [("solved", "rules", 0), ("gave_up", None, 0)] * 2


@pytest.mark.parametrize("error", [ZeroDivisionError, KeyboardInterrupt])
def test_an_exception_keeps_its_traceback_and_the_finished_runs(error, boards):
    compare({"ours": "gwo"}, boards)
    page = Path("results/index.html").read_text()

    def breaks_later(problem, seed):
        if problem.board == boards[2]:
            raise error
        guess(problem, seed)

    with pytest.raises(error) as caught:
        compare({"ours": "gwo", "mine": breaks_later}, boards)
    assert traceback.extract_tb(caught.tb)[-1].name == "breaks_later"
    assert [run["series"] for run in caught.value.runs] == ["ours"] * 6 + ["mine"] * 4
    assert len(read_csv("results/python-unfinished.csv")) == 10
    assert boards[2].game_id in caught.value.__notes__[0]
    assert Path("results/index.html").read_text() == page

    compare({"ours": "gwo"}, boards)
    assert not Path("results/python-unfinished.csv").exists()


def test_named_sets_are_reported_apart_and_earlier_files_are_kept(boards):
    Path("results").mkdir()
    Path("results/index.html").write_text("my page")
    results = compare({"ours": "gwo"}, {"first": boards[:2], "second": iter(boards[2:])})
    assert [row["set"] for row in results.summary] == ["first", "second"]
    assert next(Path("results/earlier").glob("*/index.html")).read_text() == "my page"


def test_a_name_stays_text(boards):
    name = "=a<b>&_"
    assert compare({name: "gwo"}, boards[0])[0]["series"] == name
    assert read_csv("results/python.csv")[0]["series"] == f"'{name}"
    assert read_csv("results/python-curves.csv")[0]["algorithm"] == f"'{name}"
    assert "<b>" not in Path("results/index.html").read_text()
    assert r"\&\_" in Path("results/python-paper.tex").read_text()


def test_the_progress_bar_goes_to_standard_error(boards, capsys):
    compare({"ours": "gwo"}, boards, progress=True, out=None)
    printed = capsys.readouterr()
    assert printed.out == ""
    assert "/12" in printed.err


@pytest.mark.parametrize(
    ("solvers", "keywords", "error", "message"),
    [
        (["gwo"], {}, TypeError, "dictionary"),
        ({"a": 3}, {}, TypeError, "no solver"),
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
