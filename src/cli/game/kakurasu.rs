//! The `lightup-bot game kakurasu` command, which solves a Kakurasu puzzle and says whether its
//! solution is unique. The puzzle gives a target sum for each row and column, and a solution is a
//! grid of shaded cells.

use std::io::{self, Write};

use anyhow::{Context, Result, bail};
use lightup_games::kakurasu::{Answer, Kakurasu, targets};
use serde_json::json;

use crate::cli::exit::Exit;

const EXAMPLES: &str = "\
Examples:
  lightup-bot game kakurasu --rows 2,4,9,9,13 --cols 7,8,14,12,5
  lightup-bot game kakurasu 7/8/14/12/5/2/4/9/9/13 --json";

/// Shade cells so that every row and column adds up to its target
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A square puzzle as puzzle-kakurasu.com writes it: the column targets and then the row targets, joined by /
    #[arg(conflicts_with_all = ["rows", "cols"], allow_hyphen_values = true)]
    puzzle: Option<String>,
    /// The rows' targets, from the top, with - for a hidden one
    #[arg(long, value_name = "N,N,...", allow_hyphen_values = true)]
    rows: Option<String>,
    /// The columns' targets, from the left
    #[arg(long, value_name = "N,N,...", allow_hyphen_values = true)]
    cols: Option<String>,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

/// Solves the puzzle and prints the result. The exit status says whether it has a solution.
pub fn run(args: Args) -> Result<Exit> {
    let puzzle = parse_puzzle(&args)?;
    let solutions = puzzle.solve();

    let output =
        if args.json { to_json(&puzzle, &solutions).to_string() } else { to_text(&solutions) };
    writeln!(io::stdout(), "{output}")?;
    Ok(if solutions.is_empty() { Exit::Failure } else { Exit::Success })
}

/// Builds the puzzle from the positional argument, or else from `--rows` and `--cols`.
fn parse_puzzle(args: &Args) -> Result<Kakurasu> {
    if let Some(puzzle) = &args.puzzle {
        return Ok(puzzle.parse()?);
    }
    let (Some(rows), Some(cols)) = (&args.rows, &args.cols) else {
        bail!(
            "give both --rows and --cols, or all the targets in one argument, as in 7/8/14/12/5/2/4/9/9/13"
        );
    };
    let rows = targets(rows).context("--rows")?;
    let cols = targets(cols).context("--cols")?;
    Ok(Kakurasu::new(rows, cols)?)
}

/// Returns the output of `--json`. `solutions` has at most two elements.
fn to_json(puzzle: &Kakurasu, solutions: &[Answer]) -> serde_json::Value {
    let is_unique = if solutions.is_empty() { None } else { Some(solutions.len() == 1) };
    json!({
        "rows": puzzle.rows(),
        "cols": puzzle.cols(),
        "status": if solutions.is_empty() { "unsolvable" } else { "solved" },
        "unique": is_unique,
        "grid": solutions.first().map(draw),
        "second": solutions.get(1).map(draw),
    })
}

/// Returns the text that shows the first solution, and also a second one if there is one.
fn to_text(solutions: &[Answer]) -> String {
    let drawings: Vec<String> = solutions.iter().map(|grid| draw(grid).join("\n")).collect();
    match &drawings[..] {
        [] => "unsolvable: no shading meets every target".to_owned(),
        [only] => format!("{only}\nunique: there is no other solution"),
        [first, second, ..] => format!("{first}\nnot unique: another is\n{second}"),
    }
}

/// Returns one string for each row of a solution, with `#` for a shaded cell and `.` for any other.
fn draw(grid: &Answer) -> Vec<String> {
    let symbol = |&is_shaded: &bool| if is_shaded { '#' } else { '.' };
    grid.iter().map(|row| row.iter().map(symbol).collect()).collect()
}
