//! The runs and their curves as CSV.

use csv::Writer;
use lightup_core::text::spreadsheet_text;
use lightup_core::{SolvedBy, Status};
use serde::Serialize;

use super::Results;

/// The share by which the grid of the curves may raise an ERT that is read from them.
const GRID_ERROR: f64 = 0.03;

/// One run, as the CSV and the Python package give it.
#[derive(Serialize)]
pub struct RunRow<'a> {
    experiment: &'a str,
    set: &'a str,
    board: usize,
    series: &'a str,
    value: &'a str,
    seed: u64,
    status: &'a str,
    solved_by: Option<SolvedBy>,
    fitness: Option<f64>,
    evaluations: u64,
    solve_us: u128,
    /// Without the dashes, which a spreadsheet would take for a formula.
    solver_flags: String,
    game_id: &'a str,
    command: String,
}

impl Results {
    /// A row for each run.
    pub fn rows(&self) -> Vec<RunRow<'_>> {
        let mut rows = Vec::new();
        for group in &self.groups {
            let flags = group.variant.options.flags().join(" ");
            for run in group.boards.iter().flatten() {
                let game_id = &run.board.game_id;
                rows.push(RunRow {
                    experiment: self.experiment.name,
                    set: &group.set,
                    board: run.board.number,
                    series: &group.variant.series,
                    value: &group.variant.value,
                    seed: run.seed,
                    status: match run.outcome.status {
                        Status::Solved if run.is_solved => "solved",
                        Status::Solved => "wrong_answer",
                        Status::Unsolvable => "unsolvable",
                        Status::GaveUp => "gave_up",
                    },
                    solved_by: run.outcome.solved_by,
                    fitness: run.fitness(),
                    evaluations: run.evaluations(),
                    solve_us: run.outcome.elapsed.as_micros(),
                    solver_flags: flags.replace("--", ""),
                    game_id,
                    command: match group.variant.why_no_command(run.is_solved) {
                        Some(reason) => format!("none: {reason}"),
                        None => format!("lightup-bot solve {game_id} --seed={} {flags}", run.seed),
                    },
                });
            }
        }
        rows
    }

    pub(super) fn runs_csv(&self) -> Vec<u8> {
        write_csv(|csv| {
            for row in self.rows() {
                let [set, series, value] = [row.set, row.series, row.value].map(spreadsheet_text);
                csv.serialize(RunRow { set: &set, series: &series, value: &value, ..row })?;
            }
            Ok(())
        })
    }

    /// The curves as IOHanalyzer reads them: every run of a group has a row at each of its counts.
    pub(super) fn curves_csv(&self) -> Vec<u8> {
        write_csv(|csv| self.write_curves(csv))
    }

    fn write_curves(&self, csv: &mut Writer<Vec<u8>>) -> csv::Result<()> {
        csv.write_record([
            "evaluations",
            "best_fitness",
            "function",
            "algorithm",
            "dimension",
            "run",
        ])?;
        for group in &self.groups {
            let function = spreadsheet_text(&group.set);
            let algorithm = spreadsheet_text(&group.variant.label());
            let sizes = group.boards.iter().map(|runs| runs[0].board.board.cells().len());
            let dimension = sizes.max().unwrap_or_default();
            let runs = group.boards.iter().flatten();
            // IOHanalyzer charges every failed run the largest count, whatever its own was.
            let longest = runs.clone().max_by_key(|run| run.evaluations());
            let ends = runs
                .clone()
                .filter(|run| run.is_solved)
                .chain(longest.filter(|run| !run.is_solved));
            let grid = grid(ends.map(|run| run.evaluations()).collect());
            for (run, number) in runs.zip(1..).filter(|(run, _)| run.has_searched()) {
                for &evaluations in &grid {
                    let best = run.best(|best| best.evaluations <= evaluations);
                    csv.serialize((evaluations, best, &function, &algorithm, dimension, number))?;
                }
            }
        }
        Ok(())
    }
}

fn write_csv(write: impl FnOnce(&mut Writer<Vec<u8>>) -> csv::Result<()>) -> Vec<u8> {
    let mut csv = Writer::from_writer(Vec::new());
    write(&mut csv).expect("every row has the same columns");
    csv.into_inner().expect("a vector takes every byte")
}

/// A few counts of evaluations, such that each run's end lies just below one of them.
fn grid(mut ends: Vec<u64>) -> Vec<u64> {
    ends.retain(|&end| end > 0);
    ends.sort_unstable();
    let mut allowance = GRID_ERROR * ends.iter().sum::<u64>() as f64;
    // Each count, with the number of runs that are seen to end there.
    let mut counts: Vec<(u64, u64)> =
        ends.chunk_by(u64::eq).map(|same| (same[0], same.len() as u64)).collect();
    loop {
        let costs = counts.windows(2).map(|pair| pair[0].1 * (pair[1].0 - pair[0].0));
        let Some((cost, index)) =
            costs.zip(0..).min().filter(|(cost, _)| *cost as f64 <= allowance)
        else {
            break;
        };
        allowance -= cost as f64;
        let (_, runs) = counts.remove(index);
        counts[index].1 += runs;
    }
    // These give the curves their beginning.
    let first = counts.first().map_or(0, |&(count, _)| count);
    let early = (0..).map(|power| 4_u64.pow(power)).take_while(|&count| count < first);
    let grid: Vec<u64> = early.chain(counts.iter().map(|&(count, _)| count)).collect();
    // IOHanalyzer fails on a group with a single count.
    if grid == [1] { vec![0, 1] } else { grid }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_short_grid_keeps_the_sum_of_the_runs_within_three_percent() {
        let ends: Vec<u64> = (1..=500).map(|run| run * run * run / 1000 + 20).collect();
        let grid = grid(ends.clone());
        let seen: u64 =
            ends.iter().map(|end| grid.iter().find(|count| *count >= end).unwrap()).sum();
        assert!(grid.len() < 60 && grid[0] == 1, "{grid:?}");
        assert_eq!(super::grid(vec![1, 1]), [0, 1]);
        assert!(seen as f64 <= 1.03 * ends.iter().sum::<u64>() as f64);
    }
}
