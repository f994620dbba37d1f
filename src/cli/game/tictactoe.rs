//! The `lightup-bot game tictactoe` command. It plays against the user in the terminal, or with
//! `--audit` plays the computer's strategies against every possible opponent and counts the
//! results.
//!
//! The user sees the cells numbered from 1 to 9 in reading order. In the code they have indexes
//! from 0 to 8.

use std::io::{self, Write};

use anyhow::Result;
use lightup_games::tictactoe::{Audit, Position, Side, Strategy};
use serde::Serialize;
use serde_json::json;

use super::console::{ask, chosen_or_all, table, tell};
use crate::cli::exit::Exit;
use crate::cli::parsers::choice;

const EXAMPLES: &str = "\
Examples:
  lightup-bot game tictactoe
  lightup-bot game tictactoe --strategy minimax --second
  lightup-bot game tictactoe --audit";

/// Play tic-tac-toe against a strategy, or audit the strategies
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// How the computer plays [default: balanced; all with --audit]
    #[arg(long, ignore_case = true, value_parser = choice::<Strategy>())]
    strategy: Option<Strategy>,
    /// Let the computer move first
    #[arg(long, conflicts_with = "audit")]
    second: bool,
    /// Play each strategy against every possible opponent
    #[arg(long)]
    audit: bool,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

/// Plays one game or audits the strategies, as the flags say.
pub fn run(args: Args) -> Result<Exit> {
    if args.audit { audit(&args) } else { play(&args) }
}

/// How a game ended, from the user's point of view.
#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "lowercase")]
enum Outcome {
    Won,
    Lost,
    Draw,
    /// The user quit before the end.
    Stopped,
}

impl Outcome {
    /// Returns the outcome of a game that ended in `position`, for a user who played the side
    /// `user`.
    fn of(position: Position, user: Side) -> Self {
        if let Some(winner) = position.winner() {
            if winner == user { Self::Won } else { Self::Lost }
        } else if position.is_over() {
            Self::Draw
        } else {
            Self::Stopped
        }
    }

    /// Returns the sentence that is shown below the final board.
    fn message(self) -> &'static str {
        match self {
            Self::Won => "You win.",
            Self::Lost => "You lose.",
            Self::Draw => "A draw.",
            Self::Stopped => "Stopped before the end.",
        }
    }
}

/// Plays one game against the user, and prints the result. A win or a draw counts as a success.
fn play(args: &Args) -> Result<Exit> {
    let strategy = args.strategy.unwrap_or_default();
    let user = if args.second { Side::O } else { Side::X };
    tell(&format!("You are {user:?}, against {strategy}. Type a cell's number, or quit."))?;

    let mut position = Position::default();
    let mut moves = Vec::new();
    while !position.is_over() {
        let cell = if position.turn() == user {
            let Some(cell) = ask_cell(position)? else { break };
            cell
        } else {
            let cell = strategy.choose(position).expect("an unfinished game has a free cell");
            tell(&format!("{:?} plays {}.", position.turn(), cell + 1))?;
            cell
        };
        position = position.after(cell);
        moves.push(cell);
    }

    let outcome = Outcome::of(position, user);
    let mut stdout = io::stdout().lock();
    if args.json {
        let moves = cell_numbers(&moves);
        let record = json!({"strategy": strategy, "you": user, "outcome": outcome, "moves": moves});
        writeln!(stdout, "{record}")?;
    } else {
        writeln!(stdout, "{}\n{}", draw(position), outcome.message())?;
    }
    Ok(match outcome {
        Outcome::Won | Outcome::Draw => Exit::Success,
        Outcome::Lost | Outcome::Stopped => Exit::Failure,
    })
}

/// Shows the board, and prompts until the user names a free cell. Returns the cell's index, or
/// `None` if the user quits.
fn ask_cell(position: Position) -> Result<Option<usize>> {
    tell(&draw(position))?;
    while let Some(answer) = ask("your move > ")? {
        let Ok(number @ 1..=9) = answer.parse::<usize>() else {
            tell("Type a number from 1 to 9, or quit.")?;
            continue;
        };
        let cell = number - 1;
        if position.cells()[cell].is_none() {
            return Ok(Some(cell));
        }
        tell(&format!("Cell {number} is taken."))?;
    }
    Ok(None)
}

/// Converts the indexes of cells into the numbers that the user sees, which start at 1.
fn cell_numbers(cells: &[usize]) -> Vec<usize> {
    cells.iter().map(|cell| cell + 1).collect()
}

/// Draws the board as text. A free cell shows its number, and any other shows its mark.
fn draw(position: Position) -> String {
    let mut labels = Vec::new();
    for (index, cell) in position.cells().iter().enumerate() {
        labels.push(match cell {
            Some(mark) => format!("{mark:?}"),
            None => (index + 1).to_string(),
        });
    }
    let rows: Vec<String> = labels.chunks(3).map(|row| format!(" {}\n", row.join(" | "))).collect();
    format!("\n{}", rows.join("---+---+---\n"))
}

/// Plays the chosen strategy, or else each strategy, against every possible opponent, once moving
/// first and once moving second. Prints the results.
fn audit(args: &Args) -> Result<Exit> {
    let mut stdout = io::stdout().lock();
    let mut rows = Vec::new();
    for strategy in chosen_or_all(args.strategy) {
        for (side, move_order) in [(Side::X, "first"), (Side::O, "second")] {
            let audit = strategy.audit(side);
            if args.json {
                writeln!(stdout, "{}", audit_json(strategy, move_order, &audit))?;
            } else {
                rows.push(audit_row(strategy, move_order, &audit));
            }
        }
    }
    if !args.json {
        let header = ["strategy", "moves", "wins", "draws", "losses", "a shortest loss"];
        writeln!(stdout, "{}", table(&header, rows))?;
        writeln!(stdout, "\nCells are numbered 1 to 9 in reading order, and X moves first.")?;
    }
    Ok(Exit::Success)
}

/// Returns the JSON object for one audit. `move_order` is `first` or `second`.
fn audit_json(strategy: Strategy, move_order: &str, audit: &Audit) -> serde_json::Value {
    json!({
        "strategy": strategy,
        "moves": move_order,
        "shortest_loss": audit.shortest_loss.as_deref().map(cell_numbers),
        "wins": audit.wins,
        "draws": audit.draws,
        "losses": audit.losses,
    })
}

/// Returns the cells of the table's row for one audit. `move_order` is `first` or `second`.
fn audit_row(strategy: Strategy, move_order: &str, audit: &Audit) -> Vec<String> {
    let shortest_loss = audit.shortest_loss.as_deref().unwrap_or_default();
    vec![
        strategy.to_string(),
        move_order.to_owned(),
        audit.wins.to_string(),
        audit.draws.to_string(),
        audit.losses.to_string(),
        describe_moves(shortest_loss),
    ]
}

/// Formats the moves of a game with their players, as in `X7 O1 X8`.
fn describe_moves(moves: &[usize]) -> String {
    let mut descriptions = Vec::new();
    for (turn, number) in cell_numbers(moves).into_iter().enumerate() {
        let player = if turn % 2 == 0 { "X" } else { "O" };
        descriptions.push(format!("{player}{number}"));
    }
    descriptions.join(" ")
}
