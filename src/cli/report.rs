//! `lightup-bot report`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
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
    /// The page to write, or a .csv file with a row for each game
    #[arg(long, value_name = "FILE", default_value = "report.html")]
    out: PathBuf,
    /// Only games since then: a time such as 8h or 1d, or a date, in UTC unless it has an offset
    #[arg(long, value_name = "WHEN", value_parser = since)]
    since: Option<Timestamp>,
    /// Only the batch of this name, or `last` for that of the newest record
    #[arg(long, value_name = "NAME")]
    batch: Option<String>,
}

pub fn run(results: &Path, args: Args) -> Result<Exit> {
    let source = results.display();
    let out = args.out.display();
    let ending = args.out.extension().unwrap_or_default().to_ascii_lowercase();
    ensure!(
        ending == "html" || ending == "htm" || ending == "csv",
        "{out} is no name for a report; give --out a name that ends in .html or .csv"
    );
    let is_source =
        results.is_file() && same_file::is_same_file(&args.out, results).unwrap_or(false);
    ensure!(!is_source, "the report would overwrite {source}; name another file with --out");

    let mut spreadsheet = (ending == "csv").then(Spreadsheet::new);
    let filter = Filter { since: args.since, batch: args.batch };
    let overview = Overview::read(results, filter, |game| {
        spreadsheet.iter_mut().for_each(|spreadsheet| spreadsheet.add(game));
    })?;
    ensure!(
        overview.records > 0,
        "{source} holds no games; play some with `lightup-bot play --results {source}`"
    );
    ensure!(
        overview.has_batch,
        "none of the {} games in {source} is of that --batch. Its latest batches are: {}",
        overview.records,
        Vec::from(overview.batch_names).join(", ")
    );
    if overview.latest.iter().next().is_none() {
        tracing::warn!("none of the {} games in {source} is in that period", overview.records);
    }
    let bytes = match spreadsheet {
        Some(spreadsheet) => spreadsheet.into_bytes(),
        None => html::render(&overview, results, html::Place::File(&args.out)).into_bytes(),
    };
    write_named(Output::Product, &args.out, &bytes)?;
    writeln!(io::stdout(), "{out}")?;
    Ok(Exit::Success)
}
