//! Formats the output of `solve`: each board's result as text or JSON, and the totals of all
//! boards.

use std::collections::BTreeMap;
use std::fmt;

use lightup_core::{Board, Cell, Pos, Solution, SolvedBy, Solver, Status, StopReason};
use serde::Serialize;

use crate::cli::drawing::{self, Glyph};

/// The object that `--json` prints for one board. Users' programs rely on these field names.
#[derive(Serialize)]
struct SolutionJson<'a> {
    /// The board as a game ID.
    board: String,
    status: Status,
    solved_by: Option<SolvedBy>,
    fell_back: bool,
    lamps: &'a [Pos],
    evaluations: u64,
    fitness: Option<f64>,
    stop_reason: Option<StopReason>,
    seed: u64,
    /// The time taken, in microseconds.
    solve_us: u128,
    #[serde(skip_serializing_if = "Option::is_none")]
    unique: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    second: Option<&'a [Pos]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    contradiction: Option<Pos>,
}

/// Returns the result for one board as a line of JSON.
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

/// Returns the result for one board as text: a drawing, the verdict, and any second solution.
/// `selected` is the solver that the user asked for.
pub fn text(board: &Board, solution: &Solution, selected: Solver) -> String {
    let mut text = draw_solution(board, solution);
    let verdict = verdict(board, solution, selected);
    text += &format!("{}x{} {verdict}\n", board.width(), board.height());

    if let Some(second) = &solution.second {
        text += "not unique: a second solution has lamps at + and none at -\n";
        text += &draw_difference(board, &solution.lamps, second);
    } else if solution.unique == Some(true) {
        text += "unique: there is no other solution\n";
    }
    text
}

/// Draws the board with the solution's lamps. If a clue or cell makes the board unsolvable, it is
/// highlighted.
fn draw_solution(board: &Board, solution: &Solution) -> String {
    let mut glyphs = drawing::glyphs_with_lamps(board, &solution.lamps);
    if let Some(pos) = solution.contradiction {
        let glyph = &mut glyphs[board.index(pos)];
        let symbol = if board.get(pos) == Some(Cell::White) { '!' } else { glyph.symbol };
        *glyph = Glyph::highlighted(symbol);
    }
    drawing::draw(board, &glyphs)
}

/// Draws the `first` answer, with `-` on each lamp that the `second` answer removes and `+` on each
/// lamp that it adds. Both lists must be sorted.
fn draw_difference(board: &Board, first: &[Pos], second: &[Pos]) -> String {
    let mut glyphs = drawing::glyphs_with_lamps(board, first);
    for lamp in first {
        if second.binary_search(lamp).is_err() {
            glyphs[board.index(*lamp)] = Glyph::highlighted('-');
        }
    }
    for lamp in second {
        if first.binary_search(lamp).is_err() {
            glyphs[board.index(*lamp)] = Glyph::highlighted('+');
        }
    }
    drawing::draw(board, &glyphs)
}

/// Returns the sentence that says how solving ended, such as "solved by gwo (0.05 ms)".
fn verdict(board: &Board, solution: &Solution, selected: Solver) -> String {
    let effort = describe_effort(solution);
    let contradiction = solution.contradiction.map(|pos| describe_contradiction(board, pos));

    match (solution.status, solution.solved_by) {
        (Status::Solved, Some(solver)) if solution.fell_back => {
            format!("solved by {solver}, after {} gave up ({effort})", selected.subject())
        }
        (Status::Solved, Some(solver)) => format!("solved by {solver} ({effort})"),
        (Status::Unsolvable, _) => {
            let reason =
                contradiction.as_deref().unwrap_or("the exact solver ruled out every answer");
            format!("unsolvable: {reason} ({effort})")
        }
        // An answer was found, but time ran out while `--unique` was looking for a second one.
        (Status::GaveUp, Some(solver)) => format!(
            "gave up at the time limit ({effort}): {solver} found this answer, and there may be \
             another"
        ),
        // In the remaining case, the solver gave up without an answer.
        (_, None) => {
            if solution.stop_reason == Some(StopReason::TimeLimit) {
                format!("gave up at the time limit ({effort}): there may still be an answer")
            } else {
                let hint = contradiction.as_deref().unwrap_or("there may still be an answer");
                format!("gave up ({effort}): {hint}; --solver exact settles it")
            }
        }
    }
}

/// Returns the time taken and the number of guesses scored, as in "0.05 ms, 12 evaluations".
fn describe_effort(solution: &Solution) -> String {
    let time = format!("{:.2} ms", solution.elapsed.as_secs_f64() * 1e3);
    match solution.evaluations {
        0 => time,
        1 => format!("{time}, 1 evaluation"),
        evaluations => format!("{time}, {evaluations} evaluations"),
    }
}

/// Explains why the clue or cell at `pos` makes the board unsolvable.
fn describe_contradiction(board: &Board, pos: Pos) -> String {
    match board.get(pos) {
        Some(Cell::Clue(clue)) => format!("the {clue} at {pos} (from 0) cannot be met"),
        _ => format!("the cell at {pos} (from 0) cannot be lit"),
    }
}

/// Counts how many boards ended in each way. It displays as the summary line of `solve`.
#[derive(Default)]
pub struct Totals {
    /// How many boards each solver solved.
    solved: BTreeMap<SolvedBy, usize>,
    /// How many of the solved boards the exact solver finished after another solver gave up.
    fell_back: usize,
    unsolvable: usize,
    gave_up: usize,
}

impl Totals {
    pub fn add(&mut self, solution: &Solution) {
        match (solution.status, solution.solved_by) {
            (Status::Solved, Some(solver)) => {
                *self.solved.entry(solver).or_default() += 1;
                if solution.fell_back {
                    self.fell_back += 1;
                }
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
        if self.unsolvable > 0 {
            write!(f, "; {} unsolvable", self.unsolvable)?;
        }
        if self.gave_up > 0 {
            write!(f, "; {} given up", self.gave_up)?;
        }
        Ok(())
    }
}
