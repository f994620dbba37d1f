//! The `report` subcommand, which turns the games in a results file into an HTML page or a CSV
//! spreadsheet.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use jiff::Timestamp;

use super::exit::Exit;
use super::output::write_named;
use super::parsers::since;
use crate::files::Output;
use crate::report::html;
use crate::report::overview::{Filter, Overview};
use crate::report::spreadsheet::Spreadsheet;

const EXAMPLES: &str = "\
Examples:
  lightup-bot report
  lightup-bot report results/results.jsonl --since 1d --out last-night.html
  lightup-bot report --out games.csv";

/// Turn a results file into one self-contained HTML page, or a spreadsheet
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The results file of `play` [default: results.jsonl, or the one in the settings]
    pub results: Option<PathBuf>,
    /// The file to write. A name that ends in .html gives a page, and one that ends in .csv gives a
    /// spreadsheet with a row for each game
    #[arg(long, value_name = "FILE", default_value = "report.html")]
    out: PathBuf,
    /// Include only recent games. Give a length of time such as 8h or 1d, or a first date such as
    /// 2026-01-31. A date is in UTC unless it has an offset
    #[arg(long, value_name = "WHEN", value_parser = since)]
    since: Option<Timestamp>,
    /// Include only the batch with this name. `last` means the batch of the newest game
    #[arg(long, value_name = "NAME")]
    batch: Option<String>,
}

/// The kinds of file that `report` can write.
enum Format {
    Html,
    Csv,
}

impl Format {
    /// Chooses the format by the extension of the output file. Fails if the extension is unknown.
    fn for_file(path: &Path) -> Result<Self> {
        let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
        match extension.to_str() {
            Some("html" | "htm") => Ok(Self::Html),
            Some("csv") => Ok(Self::Csv),
            _ => bail!(
                "cannot write a report as {}; give --out a name that ends in .html or .csv",
                path.display()
            ),
        }
    }
}

/// Writes the report on the file `results`, and prints the report's path.
pub fn run(results: &Path, args: Args) -> Result<Exit> {
    let format = Format::for_file(&args.out)?;
    let is_same_file =
        results.is_file() && same_file::is_same_file(&args.out, results).unwrap_or(false);
    ensure!(
        !is_same_file,
        "the report would overwrite {}; name another file with --out",
        results.display()
    );

    let filter = Filter { since: args.since, batch: args.batch };
    let bytes = match format {
        Format::Html => {
            let overview = Overview::read(results, filter, |_| {})?;
            check_has_games(&overview, results)?;
            html::render(&overview, results, html::Place::File(&args.out)).into_bytes()
        }
        Format::Csv => {
            let mut spreadsheet = Spreadsheet::new();
            let overview = Overview::read(results, filter, |game| spreadsheet.add(game))?;
            check_has_games(&overview, results)?;
            spreadsheet.into_bytes()
        }
    };

    write_named(Output::Product, &args.out, &bytes)?;
    writeln!(io::stdout(), "{}", args.out.display())?;
    Ok(Exit::Success)
}

/// Fails if the results file has no games, or none of the batch that `--batch` names. If `--since`
/// leaves no games, this only warns, because a period without games is not a mistake.
fn check_has_games(overview: &Overview, results: &Path) -> Result<()> {
    let source = results.display();
    let games = overview.records;
    if games == 0 {
        bail!("{source} holds no games; play some with `lightup-bot play --results {source}`");
    }
    if !overview.has_batch {
        let batches = Vec::from(overview.batch_names.clone()).join(", ");
        bail!(
            "none of the {games} games in {source} is of that --batch. Its latest batches are: \
             {batches}"
        );
    }
    if overview.latest.iter().next().is_none() {
        tracing::warn!("none of the {games} games in {source} is in that period");
    }
    Ok(())
}
