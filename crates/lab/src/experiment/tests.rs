//! A sweep's table, charts, captions and CSV give the same figures.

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

fn agree(results: &Results, boards: usize) {
    let mut csv = Vec::new();
    results.runs_csv(&mut csv).unwrap();
    let rows: Vec<_> = csv::Reader::from_reader(&*csv).into_records().map(Result::unwrap).collect();
    let table = results.comparison().markdown();
    let figures = results.figures();
    let figure = |name| figures.iter().find(|figure| figure.name == name);
    for (index, budget) in ["1", "30"].into_iter().enumerate() {
        let runs: Vec<_> = rows.iter().filter(|row| &row[4] == budget).collect();
        let solved = 100.0 * runs.iter().filter(|row| &row[6] == "solved").count() as f64
            / runs.len() as f64;
        let cells: Vec<&str> =
            table.lines().nth(2 + index).unwrap().split('|').map(str::trim).collect();
        assert_eq!(cells[7], format!("{solved:.1}%"), "{table}");
        assert!((figure("sweep-solved").unwrap().lines[0].points[index].y - solved).abs() < 1e-9);

        let searched: HashSet<_> =
            runs.iter().filter(|row| &row[9] != "0").map(|row| &row[2]).collect();
        assert_eq!(cells[5], searched.len().to_string());
        assert_eq!(figures.len(), if searched.is_empty() { 1 } else { 4 });
        let Some(ert) = figure("sweep-evaluations") else { continue };
        assert_eq!(cells[8], tables::number(ert.lines[0].points[index].y));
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
