//! `lightup-bot report`.

use std::ffi::OsStr;
use std::io::{self, Write};
use std::path::PathBuf;
use std::time::SystemTime;

use anyhow::{Result, ensure};

use super::Exit;
use super::parsers::since;
use crate::files::Output;
use crate::report::html;
use crate::report::overview::{Filter, Overview};

const EXAMPLES: &str = "\
Examples:
  lightup-bot report results.jsonl
  lightup-bot report results/results.jsonl --since 1d --out last-night.html";

/// Turn a results file into one self-contained HTML page
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The results file of `play`
    results: PathBuf,
    /// The page to write
    #[arg(long, value_name = "FILE.html", default_value = "report.html")]
    out: PathBuf,
    /// Only games since then: a time such as 8h or 1d, or a date in UTC
    #[arg(long, value_name = "WHEN", value_parser = since)]
    since: Option<SystemTime>,
    /// Only the batch of this name, or `last` for that of the newest record
    #[arg(long, value_name = "NAME")]
    batch: Option<String>,
}

pub fn run(args: Args) -> Result<Exit> {
    let source = args.results.display();
    let out = args.out.display();
    let is_html =
        |ending: &OsStr| ["html", "htm"].iter().any(|html| ending.eq_ignore_ascii_case(html));
    ensure!(
        args.out.extension().is_some_and(is_html),
        "{out} is no name for a page; give --out a name that ends in .html"
    );
    let is_source = args
        .out
        .canonicalize()
        .is_ok_and(|out| args.results.canonicalize().is_ok_and(|source| source == out));
    ensure!(!is_source, "the page would overwrite {source}; name another file with --out");

    let overview = Overview::read(&args.results, Filter { since: args.since, batch: args.batch })?;
    ensure!(
        overview.records > 0,
        "{source} holds no games; play some with `lightup-bot play --results {source}`"
    );
    ensure!(
        !overview.latest.is_empty(),
        "none of the {} games in {source} passes --since and --batch. The last was played at {}, \
         and its latest batches are: {}",
        overview.records,
        overview.last_time,
        Vec::from(overview.batch_names).join(", ")
    );
    Output::Product.write(&args.out, html::render(overview, &args.results, &args.out))?;
    writeln!(io::stdout(), "{out}")?;
    Ok(Exit::Success)
}
