//! A sweep's tables, charts, captions and CSV give the same figures, and its finding rests on them.

use std::collections::HashSet;

use lightup_core::Solver;
use rand::prelude::*;
use rand::rngs::Xoshiro256PlusPlus;

use super::*;

#[test]
fn the_table_and_the_charts_agree_with_the_csv() {
    let rng = &mut Xoshiro256PlusPlus::seed_from_u64(1);
    let sweep = EXPERIMENTS.iter().find(|experiment| experiment.name == "sweep").unwrap();
    for _ in 0..12 {
        let level = ["7x7-easy", "7x7-normal", "10x10-hard"].choose(rng).unwrap();
        let boards = rng.random_range(1..8);
        let set = BoardSet::generated(level.parse().unwrap(), boards, rng.random()).unwrap();
        let solver = *[Solver::Gwo, Solver::Thesis, Solver::Exact].choose(rng).unwrap();
        let with_budget = |budget| {
            Variant::of("line", solver).with(budget, |it, budget| it.budget = Some(budget))
        };
        let mut trials = Trials::new(sweep, &[set], &[1, 30].map(with_budget));
        trials.varies = Some("budget");
        agree(&trials.run(rng.random(), 2, || ()), boards as usize);
    }
}

fn cell<'a>(table: &'a table::Table, row: usize, heading: &str) -> &'a str {
    &table.rows[1 + row][table.rows[0].iter().position(|it| it == heading).unwrap()]
}

/// A setting's name, and the evaluations in which it solves the board with each index.
type InventedSetting = (&'static str, fn(u64) -> u64);

fn invented(boards: u32, settings: &[InventedSetting]) -> Results {
    let set = BoardSet::generated("7x7-hard".parse().unwrap(), boards, 1).unwrap();
    let variants: Vec<_> = settings.iter().map(|it| Variant::of(it.0, Solver::Gwo)).collect();
    let mut runs = 0;
    let trials = Trials::new(&PYTHON, &[set], &variants);
    let results = trials.run_with(0, 1, |_, board, options| {
        let mut solution = lightup_core::solve(board, options);
        solution.evaluations = settings[runs % settings.len()].1((runs / settings.len()) as u64);
        runs += 1;
        Ok::<_, ()>(Outcome::of_search(solution, Progress::default()))
    });
    results.ok().unwrap()
}

#[test]
fn the_finding_follows_the_tests_where_the_intervals_overlap() {
    let results = invented(
        10,
        &[
            ("first", |board| 100 << board),
            ("always a little faster", |board| 90 << board),
            ("sometimes faster", |board| (if board % 2 == 0 { 50 } else { 200 }) << board),
            ("always a little slower", |board| 110 << board),
        ],
    );
    let standings = results.standings();
    assert!(standings[1].ert.unwrap().high > standings[0].ert.unwrap().value);
    assert_eq!(
        results.finding(),
        "On 10 boards of “generated”, “first” solved 100.0% of its runs, and a success took 10,230 \
         evaluations. “always a little faster” did better (100.0% solved, 9,207 evaluations, \
         p = 0.006). “always a little slower” did worse (100.0% solved, 11,253 evaluations, \
         p = 0.006). The tests cannot tell “first” from “sometimes faster”."
    );
}

#[test]
fn a_large_gap_on_too_few_boards_is_no_finding() {
    let settings: [InventedSetting; 3] = [("slow", |_| 1000), ("fast", |_| 1), ("quick", |_| 2)];
    let too_few = "because there are too few boards.";
    assert!(invented(5, &settings[..2]).finding().ends_with(too_few));
    assert!(invented(6, &settings[..2]).finding().contains("“fast” did better"));
    assert!(invented(6, &settings).finding().ends_with(too_few));
}

#[test]
fn a_chart_with_too_many_rows_comes_in_parts_that_each_repeat_the_first() {
    let names: Vec<&'static str> = (0..40).map(|number| &*number.to_string().leak()).collect();
    let evaluations: fn(u64) -> u64 = |_| 5;
    let settings: Vec<InventedSetting> = names.iter().map(|&name| (name, evaluations)).collect();
    let figures = invented(1, &settings).figures();
    let parts: Vec<_> = figures.iter().filter(|it| it.name.starts_with("python-solved")).collect();
    assert_eq!(parts[0].categories, names[..32]);
    assert_eq!(parts[1].categories, [&names[..1], &names[32..]].concat());
    let rows: Vec<f64> = parts[1].lines[0].points.iter().map(|point| point.x).collect();
    assert_eq!(rows, (0..9).map(f64::from).collect::<Vec<_>>());
}

fn agree(results: &Results, boards: usize) {
    let csv = results.runs_csv();
    let rows: Vec<_> = csv::Reader::from_reader(&*csv).into_records().map(Result::unwrap).collect();
    let table = results.comparison();
    let figures = results.figures();
    let figure = |name| figures.iter().find(|figure| figure.name == name);
    for (index, budget) in ["1", "30"].into_iter().enumerate() {
        let runs: Vec<_> = rows.iter().filter(|row| &row[4] == budget).collect();
        let solved = 100.0 * runs.iter().filter(|row| &row[6] == "solved").count() as f64
            / runs.len() as f64;
        assert_eq!(cell(&table, index, "Solved"), format!("{solved:.1}%"));
        assert_eq!(cell(&results.summary(), index, "Solved"), format!("{solved:.1}%"));
        assert!((figure("sweep-solved").unwrap().lines[0].points[index].y - solved).abs() < 1e-9);

        let searched: HashSet<_> =
            runs.iter().filter(|row| &row[9] != "0").map(|row| &row[2]).collect();
        let no_search = 100.0 * (boards - searched.len()) as f64 / boards as f64;
        assert_eq!(cell(&table, index, "No search"), format!("{no_search:.1}%"));
        assert_eq!(figures.len(), if searched.is_empty() { 1 } else { 4 });
        let Some(ert) = figure("sweep-evaluations") else { continue };
        assert_eq!(cell(&table, index, "ERT"), columns::number(ert.lines[0].points[index].y));
        let part =
            if searched.len() < boards { format!("{} of ", searched.len()) } else { String::new() };
        assert!(
            ert.subtitles[0].starts_with(&format!("{part}{boards} board")),
            "{:?}",
            ert.subtitles
        );
        let curve = &figure("sweep-convergence").unwrap().lines[index];
        assert!((curve.points.last().unwrap().y - solved).abs() < 1e-9);
    }
}
