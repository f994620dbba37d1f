//! Tests of the experiments that choose their own variants, which is all of them except `sweep`.
//!
//! A *variant* is a solver with particular options. A *search* is one variant's work on one board
//! with one seed. It has one row in the CSV file.

use lightup_bot::Difficulty;

use super::{board_file, csv_column, markdown_column};
use crate::common::Home;

#[test]
fn every_experiment_writes_its_searches_tables_and_charts() {
    let home = Home::new();
    home.write("tiny.txt", board_file(4, Difficulty::Easy, 1));
    home.run("experiment all --boards tiny.txt --seeds 1").expect(0, &[]);

    // With one board and one seed, each variant makes one search and has one row in each file.
    for (name, variant_count) in [
        ("population", 12),
        ("epochs", 10),
        ("rank", 10),
        ("weights", 10),
        ("levels", 2),
        ("compare", 18),
        ("restarts", 12),
    ] {
        let read = |extension| home.read(&format!("results/{name}.{extension}"));
        assert_eq!(read("csv").lines().skip(1).count(), variant_count);
        assert_eq!(markdown_column(&read("md"), "Searches"), vec!["1"; variant_count]);
        // In the LaTeX table, " & 1 & " is a row's cell in the column "Searches".
        assert_eq!(read("tex").matches(" & 1 & ").count(), variant_count);
    }
    for chart in ["rank-solved", "rank-fitness", "rank-convergence-without-preprocessing"] {
        assert_chart_was_written(&home, "results", chart);
    }

    // Preprocessing alone solves this board, so these charts would be empty and are not written.
    for chart in ["rank-convergence-with-preprocessing", "compare-convergence"] {
        assert!(!home.path(format!("results/{chart}.svg")).exists(), "{chart}");
    }

    // Without preprocessing the optimizers have work to do, and the chart appears.
    home.run("experiment compare --boards tiny.txt --seeds 1 --no-preprocess --out raw")
        .expect(0, &[]);
    assert_chart_was_written(&home, "raw", "compare-convergence");
}

/// Checks that a chart of the board in `tiny.txt` exists as SVG and PDF, and that the page shows
/// it.
fn assert_chart_was_written(home: &Home, folder: &str, chart: &str) {
    let svg = home.read(&format!("{folder}/{chart}.svg"));
    assert!(svg.contains("1 board of tiny"), "{chart}");
    assert!(!svg.contains("NaN"), "{chart}");

    let pdf = std::fs::read(home.path(format!("{folder}/{chart}.pdf"))).unwrap();
    assert!(pdf.starts_with(b"%PDF"));

    assert!(home.read(&format!("{folder}/index.html")).contains(&format!("{chart}.svg")));
}

#[test]
fn the_number_of_threads_changes_nothing_but_the_timings() {
    let home = Home::new();
    let results_with_threads = |threads| {
        home.run(&format!("experiment restarts --count 2 --max-cells 200 --threads {threads}"))
            .expect(0, &[]);
        let rows = rows_before_timing(&home.read("results/restarts.csv"));
        (rows, home.read("results/restarts.md"))
    };

    let (rows_with_one, table_with_one) = results_with_threads(1);
    let (levels, boards, variants, seeds) = (9, 2, 12, 5);
    assert_eq!(rows_with_one[1..].len(), levels * boards * variants * seeds);

    let (rows_with_four, table_with_four) = results_with_threads(4);
    assert_eq!(rows_with_one, rows_with_four);
    assert_eq!(table_with_one, table_with_four);
}

/// Returns each line of a CSV file of searches, cut off before the column that holds the timing.
fn rows_before_timing(csv: &str) -> Vec<String> {
    let headings = csv.lines().next().unwrap();
    let timing_column = headings.split(',').position(|heading| heading == "solve_us").unwrap();

    let mut rows = Vec::new();
    for line in csv.lines() {
        let cells: Vec<&str> = line.split(',').take(timing_column).collect();
        rows.push(cells.join(","));
    }
    rows
}

#[test]
fn rivals_tunes_on_the_first_board_and_compares_on_the_second() {
    let home = Home::new();
    home.write("hard.txt", board_file(7, Difficulty::Hard, 2));
    let rivals = "experiment rivals --boards hard.txt --seeds 1 --budget 3";
    home.run(rivals).expect(
        0,
        &[
            "gwo default",
            "anneal default",
            "ga encircle default",
            "without preprocessing",
            "large random",
        ],
    );

    // Three of the optimizers take part a second time, with the step `encircle`.
    let plain = lightup_core::SOLVERS.iter().filter(|info| info.optimizer.is_some()).count();
    let optimizers = plain + 3;
    // The conditions are with preprocessing, without it, and on large random boards.
    let conditions = 3;
    // The tuning tries 12 sets of options. The comparison runs the best set and the defaults.
    assert_eq!(csv_column(&home, "tuning", "board"), vec!["1"; conditions * optimizers * 12]);
    assert_eq!(csv_column(&home, "rivals", "board"), vec!["2"; conditions * optimizers * 2]);
    assert!(home.read("results/rivals-times.md").contains("ms a success"));

    // `--max-cells` rules out the large random boards.
    let output = home.run(&format!("{rivals} --max-cells 49"));
    output.expect(0, &["without preprocessing"]);
    assert!(!output.stdout.contains("large random"));
}

#[test]
fn compare_reports_each_source_of_boards_separately_and_marks_unrepeatable_searches() {
    let home = Home::new();
    home.write("site/7x7-hard.txt", board_file(7, Difficulty::Hard, 1));
    home.write("people.txt", board_file(10, Difficulty::Hard, 1));
    home.run(
        "experiment compare --boards site --boards people.txt --no-preprocess --budget 2 --seeds 1",
    )
    .expect(0, &[]);

    // Each of the 18 variants has a row for each `--boards`.
    let table = home.read("results/compare-tests.md");
    assert_eq!(table.matches("| site ").count(), 18);
    assert_eq!(table.matches("| people ").count(), 18);

    // With so small a budget some variants never succeed, so their expected running time is
    // infinite.
    assert!(table.contains('∞'));
    assert!(home.read("results/compare-evaluations-boards-2.svg").contains('∞'));

    // The CSV has a command that repeats each search, unless `solve` has no flag for the variant.
    let csv = home.read("results/compare.csv");
    let row_with = |text| csv.lines().find(|row| row.contains(text)).unwrap();
    assert!(row_with("no ageing").ends_with("none: no flag of solve gives this setting"));
    assert!(row_with(",encircle,").contains("--step=encircle"));
}

#[test]
fn levels_shows_the_success_rates_that_the_thesis_published() {
    let output = Home::new().run("experiment levels --size 7 --difficulty easy --count 1");
    // The thesis solved 99% of these boards with preprocessing, and 48% without it.
    output.expect(0, &["Published", "99.0%", "48.0%"]);
}
