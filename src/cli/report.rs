//! `lightup-bot report`.

use std::ffi::OsStr;
use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Result, ensure};

use super::Exit;
use crate::files::Output;
use crate::records::results;
use crate::report::html;

const EXAMPLES: &str = "\
Examples:
  lightup-bot report results.jsonl
  lightup-bot report results/results.jsonl --out last-night.html";

/// Turn a results file into one self-contained HTML page
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The results file of `play`
    results: PathBuf,
    /// The page to write
    #[arg(long, value_name = "FILE.html", default_value = "report.html")]
    out: PathBuf,
}

pub fn run(args: Args) -> Result<Exit> {
    let (records, unreadable) = results::read(&args.results)?;
    let (source, out) = (args.results.display(), args.out.display());
    ensure!(
        !records.is_empty(),
        "{source} holds no games; play some with `lightup-bot play --results {source}`"
    );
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

    Output::Product.write(&args.out, html::render(&records, unreadable, &args.results))?;
    writeln!(io::stdout(), "{out}")?;
    Ok(Exit::Success)
}
