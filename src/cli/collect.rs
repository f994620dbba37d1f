//! `lightup-bot collect`.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use tracing::info;

use super::input::{self, FormatArg};
use super::signals::{self, FirstSignal};
use super::site_args::{BrowserArgs, LevelArgs, SiteArgs};
use super::{Exit, logging};
use crate::play::collect::{Dataset, collect};
use crate::puzzle::Board;

const EXAMPLES: &str = "\
Examples:
  lightup-bot collect --size 10x10 --difficulty normal --count 100 --out 10x10-normal.txt
  lightup-bot collect --size daily --count 1 --out dailies.txt
  lightup-bot collect --practice --size 7x7 --count 20 --out boards.txt";

/// Gather distinct boards of a level from a site, without playing them
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// How many new boards to add. A daily, weekly or monthly page has just one
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    count: u32,
    /// The file of plain grids to make, or to add to
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Count the boards of this size that the file already has towards --count
    #[arg(long)]
    resume: bool,
    #[command(flatten)]
    level: LevelArgs,
    #[command(flatten)]
    site: SiteArgs,
    #[command(flatten)]
    browser: BrowserArgs,
}

pub fn run(args: Args) -> Result<Exit> {
    let [level] = args.level.levels()[..] else {
        bail!("a file holds the boards of one level; give one --size and one --difficulty");
    };
    let dataset = Dataset::open(&args.out, known_boards(&args.out)?)?;
    let before = dataset.count(level);
    let wanted = (args.count as usize).saturating_sub(if args.resume { before } else { 0 });
    let wanted = if level.is_dated() { wanted.min(1) } else { wanted };

    signals::run(FirstSignal::FinishesWorkInHand, async |stop| {
        let (settings, _practice) = args.site.start(args.browser.options()).await?;
        let bar = logging::progress(Some(wanted as u64)).with_message("boards");
        let report = || {
            bar.inc(1);
            if bar.is_hidden() {
                info!("Saved board {} of {wanted}", bar.position());
            }
        };
        let ended = collect(&settings, level, wanted, &dataset, stop, report).await;
        bar.finish_and_clear();
        let (total, path) = (dataset.count(level), args.out.display());
        writeln!(
            io::stdout(),
            "Added {} of {level} to {path}, which now has {total} of that size.",
            total - before
        )?;
        Ok(ended.map_or_else(Exit::of_halt, |()| Exit::Success))
    })
}

/// The boards in the file, which must be of a kind that a plain grid can be added to.
fn known_boards(path: &Path) -> Result<Vec<Board>> {
    if !path.is_file() {
        return Ok(Vec::new());
    }
    let refusal = || {
        format!("nothing is added to {}; mend it, or name another file with --out", path.display())
    };
    let bytes = input::read_bytes(path).with_context(refusal)?;
    let text = str::from_utf8(&bytes)
        .ok()
        .filter(|text| !text.contains('\0') && !text.trim_start().starts_with('<'));
    ensure!(
        text.is_some(),
        "{}: it is not a text file of boards in UTF-8. `solve --to grid` converts it",
        refusal()
    );
    if bytes.trim_ascii().is_empty() {
        return Ok(Vec::new());
    }
    FormatArg::default().all_boards(path).with_context(refusal)
}
