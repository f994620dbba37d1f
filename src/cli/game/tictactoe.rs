//! `lightup-bot game tictactoe`.

use std::io::{self, Write};

use anyhow::Result;
use lightup_games::tictactoe::{Position, Side, Strategy};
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

pub fn run(args: Args) -> Result<Exit> {
    if args.audit { audit(&args) } else { play(&args) }
}

fn play(args: &Args) -> Result<Exit> {
    let strategy = args.strategy.unwrap_or_default();
    let person = if args.second { Side::O } else { Side::X };
    tell(&format!("You are {person:?}, against {}. Type a cell's number, or quit.", strategy))?;
    let (mut position, mut moves) = (Position::default(), Vec::new());
    while !position.is_over() {
        let is_persons_turn = position.turn() == person;
        let cell = if is_persons_turn { ask_cell(position)? } else { strategy.choose(position) };
        let Some(cell) = cell else { break };
        if !is_persons_turn {
            tell(&format!("{:?} plays {}.", position.turn(), cell + 1))?;
        }
        position = position.after(cell);
        moves.push(cell);
    }
    let (outcome, verdict) = match position.winner() {
        Some(winner) if winner == person => ("won", "You win."),
        Some(_) => ("lost", "You lose."),
        None if position.is_over() => ("draw", "A draw."),
        None => ("stopped", "Stopped before the end."),
    };

    let mut stdout = io::stdout().lock();
    if args.json {
        let record = json!({"strategy": strategy, "you": person, "outcome": outcome, "moves": numbers(&moves)});
        writeln!(stdout, "{record}")?;
    } else {
        writeln!(stdout, "{}\n{verdict}", draw(position))?;
    }
    Ok(super::console::exit(matches!(outcome, "won" | "draw")))
}

/// Asks until it has a free cell, or the player quits.
fn ask_cell(position: Position) -> Result<Option<usize>> {
    tell(&draw(position))?;
    while let Some(answer) = ask("your move > ")? {
        match answer.parse::<usize>() {
            Ok(number @ 1..=9) if position.cells()[number - 1].is_none() => {
                return Ok(Some(number - 1));
            }
            Ok(number @ 1..=9) => tell(&format!("Cell {number} is taken."))?,
            _ => tell("Type a number from 1 to 9, or quit.")?,
        }
    }
    Ok(None)
}

/// Cells as the player sees them, from 1.
fn numbers(cells: &[usize]) -> Vec<usize> {
    cells.iter().map(|cell| cell + 1).collect()
}

fn draw(position: Position) -> String {
    let cell = |at: usize| match position.cells()[at] {
        Some(mark) => format!("{mark:?}"),
        None => (at + 1).to_string(),
    };
    let rows = [0, 3, 6].map(|at| format!(" {} | {} | {}\n", cell(at), cell(at + 1), cell(at + 2)));
    format!("\n{}", rows.join("---+---+---\n"))
}

fn audit(args: &Args) -> Result<Exit> {
    let mut stdout = io::stdout().lock();
    let mut rows = Vec::new();
    for strategy in chosen_or_all(args.strategy) {
        for (mark, moves) in [(Side::X, "first"), (Side::O, "second")] {
            let audit = strategy.audit(mark);
            let loss = audit.shortest_loss.as_deref().map(numbers);
            if args.json {
                let record = json!({
                    "strategy": strategy, "moves": moves, "shortest_loss": loss,
                    "wins": audit.wins, "draws": audit.draws, "losses": audit.losses,
                });
                writeln!(stdout, "{record}")?;
            }
            let turns = loss.iter().flatten().zip(["X", "O"].iter().cycle());
            let loss: Vec<String> = turns.map(|(cell, mark)| format!("{mark}{cell}")).collect();
            let counts = [audit.wins, audit.draws, audit.losses].map(|count| count.to_string());
            rows.push(
                [&[strategy.to_string(), moves.into()], &counts[..], &[loss.join(" ")]].concat(),
            );
        }
    }
    if !args.json {
        let header = ["strategy", "moves", "wins", "draws", "losses", "a shortest loss"];
        writeln!(stdout, "{}", table(&header, rows))?;
        writeln!(stdout, "\nCells are numbered 1 to 9 in reading order, and X moves first.")?;
    }
    Ok(Exit::Success)
}
