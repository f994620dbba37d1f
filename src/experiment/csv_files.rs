//! The runs and their curves as CSV.

use serde::Serialize;

use super::Results;
use crate::solver::{SolvedBy, Status};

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
}

impl Results {
    /// A row for each run.
    pub fn runs_csv(&self, out: &mut Vec<u8>) -> csv::Result<()> {
        let mut csv = csv::Writer::from_writer(out);
        for group in &self.groups {
            // Without the dashes, which a spreadsheet would take for a formula.
            let flags = group.variant.options.flags().join(" ").replace("--", "");
            for run in group.boards.iter().flatten() {
                csv.serialize(RunRow {
                    experiment: &self.experiment.name(),
                    set: &as_text(&group.set),
                    board: run.board.number,
                    series: &group.variant.series,
                    value: &as_text(&group.variant.value),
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
                    solver_flags: &flags,
                    game_id: &run.board.game_id,
                })?;
            }
        }
        Ok(csv.flush()?)
    }

    /// A row for each improvement of each run, in the columns that IOHanalyzer asks for.
    pub fn curves_csv(&self, out: &mut Vec<u8>) -> csv::Result<()> {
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
            let (function, algorithm) = (as_text(&group.set), group.variant.label());
            let sizes = group.boards.iter().map(|runs| runs[0].board.board.cells().len());
            let dimension = sizes.max().unwrap_or_default();
            for (run, number) in group.boards.iter().flatten().zip(1..) {
                for (evaluations, best) in run.curve() {
                    csv.serialize((evaluations, best, &function, &algorithm, dimension, number))?;
                }
            }
        }
        Ok(csv.flush()?)
    }
}

/// Keeps a spreadsheet from taking a name for a formula.
fn as_text(name: &str) -> String {
    let guard = if name.trim_start().starts_with(['=', '+', '-', '@']) { "'" } else { "" };
    format!("{guard}{name}")
}
