//! The runs and their curves as CSV.

use lightup_core::text::spreadsheet_text;
use lightup_core::{Design, SolvedBy, Status};
use serde::Serialize;

use super::{Results, Run};

/// The share by which the grid of the curves may raise an ERT that is read from them.
const GRID_ERROR: f64 = 0.03;

#[derive(Serialize)]
struct RunRow<'a> {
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
    solver_flags: &'a str,
    game_id: &'a str,
    command: String,
}

impl Results {
    /// A row for each run.
    pub(super) fn runs_csv(&self, out: &mut Vec<u8>) -> csv::Result<()> {
        let mut csv = csv::Writer::from_writer(out);
        for group in &self.groups {
            let options = &group.variant.options;
            let flags = options.flags().join(" ");
            let command = |run: &Run| {
                if options.design != Design::FULL {
                    return "none: no flag of solve gives this setting".into();
                }
                format!("lightup-bot solve {} --seed={} {flags}", run.board.game_id, run.seed)
            };
            for run in group.boards.iter().flatten() {
                csv.serialize(RunRow {
                    experiment: self.experiment.name,
                    set: &spreadsheet_text(&group.set),
                    board: run.board.number,
                    series: &group.variant.series,
                    value: &spreadsheet_text(&group.variant.value),
                    seed: run.seed,
                    status: match run.solution.status {
                        Status::Solved if run.is_solved => "solved",
                        Status::Solved => "wrong_answer",
                        Status::Unsolvable => "unsolvable",
                        Status::GaveUp => "gave_up",
                    },
                    solved_by: run.solution.solved_by,
                    fitness: run.fitness(),
                    evaluations: run.solution.evaluations,
                    solve_us: run.solution.elapsed.as_micros(),
                    // Without the dashes, which a spreadsheet would take for a formula.
                    solver_flags: &flags.replace("--", ""),
                    game_id: &run.board.game_id,
                    command: command(run),
                })?;
            }
        }
        Ok(csv.flush()?)
    }

    /// The curves as IOHanalyzer reads them: every run of a group has a row at each of its counts.
    pub(super) fn curves_csv(&self, out: &mut Vec<u8>) -> csv::Result<()> {
        let mut csv = csv::Writer::from_writer(out);
        csv.write_record([
            "evaluations",
            "best_fitness",
            "function",
            "algorithm",
            "dimension",
            "run",
        ])?;
        for group in &self.groups {
            let (function, algorithm) = (spreadsheet_text(&group.set), group.variant.label());
            let sizes = group.boards.iter().map(|runs| runs[0].board.board.cells().len());
            let dimension = sizes.max().unwrap_or_default();
            let runs = group.boards.iter().flatten();
            // IOHanalyzer charges every failed run the largest count, whatever its own was.
            let longest = runs.clone().max_by_key(|run| run.solution.evaluations);
            let ends = runs
                .clone()
                .filter(|run| run.is_solved)
                .chain(longest.filter(|run| !run.is_solved));
            let grid = grid(ends.map(|run| run.solution.evaluations).collect());
            for (run, number) in runs.zip(1..).filter(|(run, _)| run.has_searched()) {
                for &evaluations in &grid {
                    let best = run.best(|best| best.evaluations <= evaluations);
                    csv.serialize((evaluations, best, &function, &algorithm, dimension, number))?;
                }
            }
        }
        Ok(csv.flush()?)
    }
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
