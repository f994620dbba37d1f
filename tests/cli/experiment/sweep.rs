//! Tests of `experiment sweep`, which tries every combination of the values given with `--vary`.
//!
//! A *search* is one combination's work on one board with one seed, and has one row in `sweep.csv`.
//! Its cost is counted in *evaluations*, the number of guesses that it scored. `sweep-curves.csv`
//! has each search's *curve*: its best fitness after certain numbers of evaluations. A fitness of 0
//! means that the board is solved.

use lightup_bot::Difficulty;

use super::{board_file, csv_column, markdown_column};
use crate::common::Home;

/// Runs a sweep of four combinations on two boards with one seed, which makes eight searches.
fn run_small_sweep() -> Home {
    let home = Home::new();
    home.write("hard.txt", board_file(10, Difficulty::Hard, 2));
    let flags =
        "--solver ga --no-preprocess --vary population=4,6 --vary repair=on,off --budget 300";
    home.run(&format!("experiment sweep {flags} --boards hard.txt --seeds 1")).expect(0, &["ERT"]);
    home
}

/// One row of `sweep-curves.csv`.
struct CurvePoint {
    evaluations: u64,
    best_fitness: f64,
    /// The number of the search, counted from 1 among the searches of one combination.
    search_number: usize,
}

fn read_curve_points(home: &Home) -> Vec<CurvePoint> {
    let evaluations = csv_column(home, "sweep-curves", "evaluations");
    let best_fitness = csv_column(home, "sweep-curves", "best_fitness");
    // `run` is the last column. It is read from the end, because an earlier column has commas in
    // it.
    let text = home.read("results/sweep-curves.csv");

    let mut points = Vec::new();
    for (index, line) in text.lines().skip(1).enumerate() {
        let (_, run) = line.rsplit_once(',').unwrap();
        points.push(CurvePoint {
            evaluations: evaluations[index].parse().unwrap(),
            best_fitness: best_fitness[index].parse().unwrap(),
            search_number: run.parse().unwrap(),
        });
    }
    points
}

#[test]
fn the_command_in_each_csv_row_repeats_that_search() {
    let home = run_small_sweep();
    let commands = csv_column(&home, "sweep", "command");
    let evaluations = csv_column(&home, "sweep", "evaluations");
    assert_eq!(commands.len(), 8);

    for (command, evaluations) in commands.iter().zip(evaluations) {
        let arguments = command.replace("lightup-bot ", "");
        let repeated = home.run(&format!("{arguments} --json")).json();
        assert_eq!(repeated[0]["evaluations"].to_string(), evaluations);
    }
}

#[test]
fn the_curves_file_has_a_falling_curve_for_each_search() {
    let home = run_small_sweep();
    let points = read_curve_points(&home);
    // Every curve starts at the first evaluation.
    let curves: Vec<&[CurvePoint]> = points.chunk_by(|_, next| next.evaluations > 1).collect();
    assert_eq!(curves.len(), 8);

    // Along a curve, the evaluations rise and the best fitness never does.
    for curve in &curves {
        assert!(curve.is_sorted_by(|earlier, later| earlier.evaluations < later.evaluations));
        assert!(curve.is_sorted_by(|earlier, later| earlier.best_fitness >= later.best_fitness));
    }

    // The two curves of one combination are sampled at the same counts, as IOHanalyzer requires.
    let counts =
        |curve: &[CurvePoint]| curve.iter().map(|point| point.evaluations).collect::<Vec<_>>();
    for pair in curves.chunks(2) {
        assert_eq!(counts(pair[0]), counts(pair[1]));
    }

    // A curve reaches 0 exactly if its search succeeded, and not before that search ended.
    let statuses = csv_column(&home, "sweep", "status");
    let total_evaluations = csv_column(&home, "sweep", "evaluations");
    for (index, curve) in curves.iter().enumerate() {
        let first_zero = curve.iter().find(|point| point.best_fitness == 0.0);
        assert_eq!(first_zero.is_some(), statuses[index] == "solved");
        if let Some(point) = first_zero {
            assert!(point.evaluations >= total_evaluations[index].parse().unwrap());
        }
    }
}

#[test]
fn a_chart_names_each_combination_and_the_page_shows_the_command_and_version() {
    let home = run_small_sweep();
    assert!(home.read("results/sweep-best-fitness.svg").contains("ga repair=on, population 4"));

    let page = home.read("results/index.html");
    assert!(page.contains("experiment sweep --solver ga"));
    assert!(page.contains(env!("CARGO_PKG_VERSION")));
}

#[test]
fn a_curve_reaches_zero_only_when_the_whole_board_is_solved() {
    let home = Home::new();
    // Preprocessing splits these boards into several regions, which are solved one after another.
    home.write("hard.txt", board_file(25, Difficulty::Hard, 3));
    home.run("experiment sweep --boards hard.txt --vary budget=1000").expect(0, &[]);

    let total_evaluations = csv_column(&home, "sweep", "evaluations");
    for CurvePoint { evaluations, best_fitness, search_number } in read_curve_points(&home) {
        let total: u64 = total_evaluations[search_number - 1].parse().unwrap();
        let has_ended = evaluations >= total;
        assert_eq!(best_fitness == 0.0, has_ended, "search {search_number} at {evaluations}");
    }
}

#[test]
fn a_sweep_warns_if_most_searches_end_before_the_optimizer_moves() {
    let home = Home::new();
    let sweep = "experiment sweep --vary epochs=2,8 --size 10x10 --difficulty hard --count 4";

    // The warning goes to the terminal and to the page. Two epochs get a warning of their own.
    home.run(sweep).expect(0, &["before any wolf moved", "--no-preprocess", "never explores"]);
    assert!(home.read("results/index.html").contains("before any wolf moved"));
    let (combinations, boards, seeds) = (2, 4, 5);
    assert_eq!(
        csv_column(&home, "sweep", "set"),
        vec!["10x10-hard"; combinations * boards * seeds]
    );

    // Following the warning's advice makes it go away.
    let output = home.run(&format!("{sweep} --no-preprocess"));
    output.expect(0, &["On 4 boards of"]);
    assert!(!output.stderr.contains("before any wolf"));
}

#[test]
fn the_exact_solver_can_be_tested_against_itself_although_it_makes_no_evaluations() {
    let home = Home::new();
    let sweep = "experiment sweep --size 14x14-hard --count 8 --seeds 1";
    let output = home.run(&format!("{sweep} --solver exact --vary time-limit=1ns,1s"));
    output.expect(0, &["“exact, time-limit 1s” did better (100.0% solved, p = 0.031)"]);

    // The charts about evaluations would be empty, so only the chart of the success rate is drawn.
    assert_eq!(home.read("results/index.html").matches("<img").count(), 1);
}

#[test]
fn the_baseline_of_the_tests_is_the_first_solver_that_makes_evaluations() {
    let sweep = "experiment sweep --size 14x14-hard --count 8 --seeds 1";
    let output = Home::new().run(&format!("{sweep} --vary solver=exact,gwo,random"));

    let p_values = markdown_column(&output.stdout, "p (Holm)");
    let [_exact, gwo, random] = &p_values[..] else { panic!("{p_values:?}") };
    assert!(gwo.is_empty(), "the baseline has no p-value: {p_values:?}");
    assert!(!random.is_empty(), "{p_values:?}");
}

#[test]
fn a_solver_that_does_not_use_a_varied_setting_gets_only_one_row() {
    let home = Home::new();
    let sweep = |flags| home.run(&format!("experiment sweep --size 7x7-hard --count 1 {flags}"));

    // `pso` does not use the setting `step`.
    let output = sweep("--vary solver=gwo,ga,pso --vary step=discrete,encircle");
    output.expect(0, &["pso does not use --step=encircle"]);
    assert_eq!(markdown_column(&output.stdout, "solver"), ["gwo", "gwo", "ga", "ga", "pso"]);
    assert_eq!(
        markdown_column(&output.stdout, "Settings"),
        ["step=discrete", "step=encircle", "step=discrete", "step=encircle", "step unused"]
    );

    // `exact` has no population, and its row comes after the rows that have a value.
    let output = sweep("--vary population=4,5 --vary solver=exact,gwo");
    assert_eq!(markdown_column(&output.stdout, "population"), ["4", "5", "unused"]);

    // If only one solver uses an ordinary flag, the chart must not claim that both ran with it.
    let output = sweep("--step encircle --vary solver=gwo,pso");
    assert_eq!(markdown_column(&output.stdout, "Settings"), ["step=encircle", "defaults"]);
    assert!(!home.read("results/sweep-solved.svg").contains("--step"));
}

#[test]
fn each_table_explains_its_columns_and_says_if_the_solvers_evaluate_differently() {
    let home = Home::new();
    let sweep = "experiment sweep --size 7x7-hard --count 1 --seeds 1 --vary";

    let output = home.run(&format!("{sweep} solver=gwo,thesis,exact"));
    assert_eq!(markdown_column(&output.stdout, "Evaluates"), ["one region", "whole board", ""]);
    for file in ["sweep-tests.md", "sweep-tests.tex", "index.html"] {
        let text = home.read(&format!("results/{file}"));
        assert!(text.contains("“No move” is") && text.contains("“No search” is"), "{file}");
    }

    // `exact` makes no evaluations, so it cannot differ from `gwo` in what they score.
    let output = home.run(&format!("{sweep} solver=gwo,exact"));
    assert!(!output.stdout.contains("Evaluates"));
}
