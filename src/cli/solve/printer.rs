//! What `solve` says of each board, and of them all.

use std::collections::BTreeMap;
use std::fmt;

use lightup_core::{Board, Cell, Pos, Solution, SolvedBy, Solver, Status, StopReason};
use serde::Serialize;

use crate::cli::drawing::{self, MARKED};

#[derive(Serialize)]
struct SolutionJson<'a> {
    board: String,
    status: Status,
    solved_by: Option<SolvedBy>,
    fell_back: bool,
    lamps: &'a [Pos],
    evaluations: u64,
    fitness: Option<f64>,
    stop_reason: Option<StopReason>,
    seed: u64,
    solve_us: u128,
    #[serde(skip_serializing_if = "Option::is_none")]
    unique: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    second: Option<&'a [Pos]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    contradiction: Option<Pos>,
}

/// The result as one line of JSON.
pub fn json(board: &Board, solution: &Solution, seed: u64) -> serde_json::Result<String> {
    serde_json::to_string(&SolutionJson {
        board: board.game_id(),
        status: solution.status,
        solved_by: solution.solved_by,
        fell_back: solution.fell_back,
        lamps: &solution.lamps,
        evaluations: solution.evaluations,
        fitness: solution.fitness,
        stop_reason: solution.stop_reason,
        seed,
        solve_us: solution.elapsed.as_micros(),
        unique: solution.unique,
        second: solution.second.as_deref(),
        contradiction: solution.contradiction,
    })
}

/// The result for a person: a drawing, the verdict, and any second solution.
pub fn text(board: &Board, solution: &Solution, solver: Solver) -> String {
    let first = drawing::with_lamps(board, &solution.lamps);
    let mut text = drawing::draw(board, |pos| match first(pos) {
        ('.', _) if solution.contradiction == Some(pos) => ('!', MARKED),
        (clue, _) if solution.contradiction == Some(pos) => (clue, MARKED),
        glyph => glyph,
    });
    let verdict = verdict(board, solution, solver.subject());
    text += &format!("{}x{} {verdict}\n", board.width(), board.height());

    if let Some(second) = &solution.second {
        let second = drawing::with_lamps(board, second);
        text += "not unique: a second solution has lamps at + and none at -\n";
        text += &drawing::draw(board, |pos| match (first(pos), second(pos)) {
            (('*', _), ('.', _)) => ('-', MARKED),
            (('.', _), ('*', _)) => ('+', MARKED),
            (glyph, _) => glyph,
        });
    } else if solution.unique == Some(true) {
        text += "unique: there is no other solution\n";
    }
    text
}

fn verdict(board: &Board, solution: &Solution, searcher: &str) -> String {
    let time = format!("{:.2} ms", solution.elapsed.as_secs_f64() * 1e3);
    let effort = match solution.evaluations {
        0 => time,
        1 => format!("{time}, 1 evaluation"),
        evaluations => format!("{time}, {evaluations} evaluations"),
    };
    let clash = solution.contradiction.map(|pos| match board.get(pos) {
        Some(Cell::Clue(clue)) => format!("the {clue} at {pos} (from 0) cannot be met"),
        _ => format!("the cell at {pos} (from 0) cannot be lit"),
    });
    match (solution.status, solution.solved_by) {
        (Status::Solved, Some(solver)) if solution.fell_back => {
            format!("solved by {solver}, after {searcher} gave up ({effort})")
        }
        (Status::Solved, Some(solver)) => format!("solved by {solver} ({effort})"),
        (Status::Unsolvable, _) => {
            let reason = clash.as_deref().unwrap_or("the exact solver ruled out every answer");
            format!("unsolvable: {reason} ({effort})")
        }
        (_, Some(solver)) => {
            format!(
                "gave up at the time limit ({effort}): {solver} found this answer, and there may be another"
            )
        }
        _ if solution.stop_reason == Some(StopReason::TimeLimit) => {
            format!("gave up at the time limit ({effort}): there may still be an answer")
        }
        _ => {
            let hint = clash.as_deref().unwrap_or("there may still be an answer");
            format!("gave up ({effort}): {hint}; --solver exact settles it")
        }
    }
}

/// How many boards ended in each way.
#[derive(Default)]
pub struct Totals {
    solved: BTreeMap<SolvedBy, usize>,
    fell_back: usize,
    unsolvable: usize,
    gave_up: usize,
}

impl Totals {
    pub fn add(&mut self, solution: &Solution) {
        match (solution.status, solution.solved_by) {
            (Status::Solved, Some(solver)) => {
                *self.solved.entry(solver).or_default() += 1;
                self.fell_back += usize::from(solution.fell_back);
            }
            (Status::Unsolvable, _) => self.unsolvable += 1,
            _ => self.gave_up += 1,
        }
    }

    pub fn all_solved(&self) -> bool {
        self.unsolvable + self.gave_up == 0
    }
}

impl fmt::Display for Totals {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let solved: usize = self.solved.values().sum();
        write!(f, "{solved} of {} solved", solved + self.unsolvable + self.gave_up)?;
        for (solver, count) in &self.solved {
            write!(f, ", {count} by {solver}")?;
        }
        if self.fell_back > 0 {
            write!(f, " ({} as the fallback)", self.fell_back)?;
        }
        for (count, ending) in [(self.unsolvable, "unsolvable"), (self.gave_up, "given up")] {
            if count > 0 {
                write!(f, "; {count} {ending}")?;
            }
        }
        Ok(())
    }
}
