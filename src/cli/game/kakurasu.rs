//! `lightup-bot game kakurasu`.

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
    /// The columns' targets and then the rows', joined by /, as puzzle-kakurasu.com writes them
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

pub fn run(args: Args) -> Result<Exit> {
    let puzzle = match (&args.puzzle, &args.rows, &args.cols) {
        (Some(puzzle), ..) => puzzle.parse()?,
        (_, Some(rows), Some(cols)) => {
            Kakurasu::new(targets(rows).context("--rows")?, targets(cols).context("--cols")?)?
        }
        _ => bail!("give both --rows and --cols, or the site's string of targets"),
    };
    let found = puzzle.solve();

    let mut stdout = io::stdout().lock();
    if args.json {
        let record = json!({
            "rows": puzzle.rows(),
            "cols": puzzle.cols(),
            "status": if found.is_empty() { "unsolvable" } else { "solved" },
            "unique": found.first().map(|_| found.len() == 1),
            "grid": found.first().map(draw),
            "second": found.get(1).map(draw),
        });
        writeln!(stdout, "{record}")?;
    } else {
        let drawings: Vec<String> = found.iter().map(|grid| draw(grid).join("\n")).collect();
        match &drawings[..] {
            [] => writeln!(stdout, "unsolvable: no shading meets every target")?,
            [only] => writeln!(stdout, "{only}\nunique: there is no other solution")?,
            [first, second, ..] => writeln!(stdout, "{first}\nnot unique: another is\n{second}")?,
        }
    }
    Ok(super::console::exit(!found.is_empty()))
}

fn draw(grid: &Answer) -> Vec<String> {
    let symbol = |&is_shaded: &bool| if is_shaded { '#' } else { '.' };
    grid.iter().map(|row| row.iter().map(symbol).collect()).collect()
}
