//! Checks that an experiment's outputs agree with each other, and that its finding (the paragraph
//! that sums up the results) claims only what the statistical tests show.
//!
//! A *variant* is a solver with particular options, and a *search* is one variant's work on one
//! board with one seed. The ERT, or expected running time, is the number of evaluations per
//! success.

use std::collections::HashSet;

use lightup_core::Solver;
use rand::prelude::*;
use rand::rngs::Xoshiro256PlusPlus;
use serde::Deserialize;

use super::catalog::SWEEP;
use super::figure::Figure;
use super::table::Table;
use super::*;

/// The budgets of the two variants in each random sweep, in the order of the tables' rows.
const BUDGETS: [u64; 2] = [1, 30];

#[test]
fn the_tables_and_the_charts_agree_with_the_csv() {
    let rng = &mut Xoshiro256PlusPlus::seed_from_u64(1);
    for _ in 0..12 {
        let level = ["7x7-easy", "7x7-normal", "10x10-hard"].choose(rng).unwrap();
        let board_count = rng.random_range(1..8);
        let set = BoardSet::generated(level.parse().unwrap(), board_count, rng.random()).unwrap();
        let solver = *[Solver::Gwo, Solver::Thesis, Solver::Exact].choose(rng).unwrap();
        let results = sweep_over_budgets(set, solver, rng.random());

        let figures = results.figures();
        for (row, budget) in BUDGETS.into_iter().enumerate() {
            let csv = read_csv_totals(&results, budget);
            assert_tables_agree(&results, row, &csv, board_count as usize);
            assert_charts_agree(&results, &figures, row, &csv, board_count as usize);
        }
    }
}

/// Runs `solver` with each of the [`BUDGETS`], and with two seeds for each board.
fn sweep_over_budgets(set: BoardSet, solver: Solver, first_seed: u64) -> Results {
    let variants = BUDGETS.map(|budget| {
        let mut variant = Variant::new("line", solver).with_value(budget);
        variant.options.budget = Some(budget);
        variant
    });
    let mut trials = Trials::new(&SWEEP, &[set], &variants);
    trials.varies = Varies::Other("budget");
    let seeds = 2;
    trials.run(first_seed, seeds, || ())
}

/// The columns of the CSV file that these tests read.
#[derive(Deserialize)]
struct CsvRow {
    board: usize,
    /// The value of the varied setting, which is the budget here.
    value: u64,
    status: String,
    evaluations: u64,
}

/// What the CSV file says about one variant.
struct CsvTotals {
    percent_solved: f64,
    /// The number of boards on which the variant made at least one evaluation.
    evaluated_boards: usize,
}

fn read_csv_totals(results: &Results, budget: u64) -> CsvTotals {
    let csv = results.searches_csv();
    let mut rows: Vec<CsvRow> =
        csv::Reader::from_reader(&*csv).into_deserialize().map(Result::unwrap).collect();
    rows.retain(|row| row.value == budget);

    let solved = rows.iter().filter(|row| row.status == "solved").count();
    let evaluated_boards: HashSet<usize> =
        rows.iter().filter(|row| row.evaluations > 0).map(|row| row.board).collect();
    CsvTotals {
        percent_solved: 100.0 * solved as f64 / rows.len() as f64,
        evaluated_boards: evaluated_boards.len(),
    }
}

/// Checks the percentages in one variant's `row` of the tables against the CSV file.
fn assert_tables_agree(results: &Results, row: usize, csv: &CsvTotals, board_count: usize) {
    let solved = format!("{:.1}%", csv.percent_solved);
    assert_eq!(cell(&results.comparison_table(), row, "Solved"), solved);
    assert_eq!(cell(&results.details_table(), row, "Solved"), solved);

    let no_search = 100.0 * (board_count - csv.evaluated_boards) as f64 / board_count as f64;
    assert_eq!(cell(&results.comparison_table(), row, "No search"), format!("{no_search:.1}%"));
}

/// Checks what the charts show for the variant in this `row` of the tables.
fn assert_charts_agree(
    results: &Results,
    figures: &[Figure],
    row: usize,
    csv: &CsvTotals,
    board_count: usize,
) {
    let chart = |name| figures.iter().find(|figure| figure.name == name).unwrap();
    let solved_point = chart("sweep-solved").lines[0].points[row];
    assert!((solved_point.y - csv.percent_solved).abs() < 1e-9);

    // The other three charts are about evaluations, so they only exist if any were made.
    if csv.evaluated_boards == 0 {
        assert_eq!(figures.len(), 1);
        return;
    }
    assert_eq!(figures.len(), 4);

    // The chart of the ERT shows the same number as the table.
    let ert_chart = chart("sweep-evaluations");
    let plotted_ert = columns::format_number(ert_chart.lines[0].points[row].y);
    assert_eq!(cell(&results.comparison_table(), row, "ERT"), plotted_ert);

    // Its subtitle says how many of the boards it uses.
    let expected_start = if csv.evaluated_boards < board_count {
        format!("{} of {board_count} board", csv.evaluated_boards)
    } else {
        format!("{board_count} board")
    };
    assert!(ert_chart.subtitles[0].starts_with(&expected_start), "{:?}", ert_chart.subtitles);

    // The curve of successes ends at the percentage of searches that were solved.
    let curve_end = chart("sweep-convergence").lines[row].points.last().unwrap();
    assert!((curve_end.y - csv.percent_solved).abs() < 1e-9);
}

/// Returns the text of one cell. Row 0 is the first row below the headings.
fn cell<'a>(table: &'a Table, row: usize, heading: &str) -> &'a str {
    let column = table.rows[0].iter().position(|cell| cell == heading).unwrap();
    &table.rows[1 + row][column]
}

/// A made-up solver that solves every board at a known cost.
struct FakeSolver {
    name: String,
    /// The function that returns the number of evaluations for the board with a given index.
    evaluations: fn(u32) -> u64,
}

fn fake(name: &str, evaluations: fn(u32) -> u64) -> FakeSolver {
    FakeSolver { name: name.into(), evaluations }
}

/// Returns the results of the fake `solvers` on this many boards, with one seed.
fn fake_results(board_count: u32, solvers: &[FakeSolver]) -> Results {
    let set = BoardSet::generated("7x7-hard".parse().unwrap(), board_count, 1).unwrap();
    let variants: Vec<Variant> =
        solvers.iter().map(|solver| Variant::new(&solver.name, Solver::Gwo)).collect();

    let trials = Trials::new(&PYTHON, std::slice::from_ref(&set), &variants);
    let (first_seed, seeds) = (0, 1);
    let results = trials.run_with(first_seed, seeds, |variant, board, options| {
        let solver = solvers.iter().find(|solver| solver.name == variant.series).unwrap();
        let board_index = set.boards.iter().position(|other| other.board == *board).unwrap();

        // The answer has to be real to pass the rule checker. Only its cost is made up.
        let mut solution = lightup_core::solve(board, options);
        solution.evaluations = (solver.evaluations)(board_index as u32);
        Ok::<_, ()>(Outcome::from_solution(solution, Progress::default()))
    });
    results.ok().unwrap()
}

#[test]
fn the_finding_reports_a_small_but_consistent_difference_although_the_intervals_overlap() {
    // Each board costs twice as much as the previous one, which makes the intervals wide.
    let solvers = [
        fake("first", |board| 100 * 2_u64.pow(board)),
        fake("always a little faster", |board| 90 * 2_u64.pow(board)),
        fake("sometimes faster", |board| {
            let base_cost = if board % 2 == 0 { 50 } else { 200 };
            base_cost * 2_u64.pow(board)
        }),
        fake("always a little slower", |board| 110 * 2_u64.pow(board)),
    ];
    let results = fake_results(10, &solvers);

    let standings = results.standings();
    let first_ert = standings[0].ert.unwrap();
    let faster_ert = standings[1].ert.unwrap();
    assert!(faster_ert.high > first_ert.value, "the intervals should overlap");
    assert_eq!(
        results.finding(),
        "On 10 boards of “generated”, “first” succeeded in 100.0% of its searches, and a success \
         took 10,230 evaluations. “always a little faster” did better (100.0% solved, 9,207 evaluations, \
         p = 0.006). “always a little slower” did worse (100.0% solved, 11,253 evaluations, \
         p = 0.006). The tests cannot tell “first” from “sometimes faster”."
    );
}

#[test]
fn the_finding_reports_no_difference_if_there_are_too_few_boards() {
    let too_few = "because there are too few boards.";

    // One comparison needs six boards to be significant, however large the difference is.
    let two_solvers = [fake("slow", |_| 1000), fake("fast", |_| 1)];
    assert!(fake_results(5, &two_solvers).finding().ends_with(too_few));
    assert!(fake_results(6, &two_solvers).finding().contains("“fast” did better"));

    // With two comparisons, Holm's correction doubles the p-value, and six boards are too few.
    let three_solvers = [fake("slow", |_| 1000), fake("fast", |_| 1), fake("quick", |_| 2)];
    assert!(fake_results(6, &three_solvers).finding().ends_with(too_few));
}

#[test]
fn a_chart_with_too_many_solvers_is_split_and_each_part_repeats_the_first_solver() {
    let names: Vec<String> = (0..40).map(|number| number.to_string()).collect();
    let solvers: Vec<FakeSolver> = names.iter().map(|name| fake(name, |_| 5)).collect();
    let figures = fake_results(1, &solvers).figures();
    let parts: Vec<&Figure> =
        figures.iter().filter(|figure| figure.name.starts_with("python-solved")).collect();

    // One chart has room for 32 solvers.
    assert_eq!(parts[0].categories, names[..32]);
    assert_eq!(parts[1].categories, ["0", "32", "33", "34", "35", "36", "37", "38", "39"]);

    // The points of the second part are renumbered to match its nine categories.
    let x_values: Vec<f64> = parts[1].lines[0].points.iter().map(|point| point.x).collect();
    assert_eq!(x_values, [0.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 8.0]);
}
