//! `lightup-bot collect`.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::Result;
use tracing::info;

use super::signals::{self, FirstSignal};
use super::site_args::{BrowserArgs, LevelArgs, RunArgs};
use super::{Exit, logging};
use crate::practice::Setup;
use crate::run::collect::{Collector, Dataset, collect};
use crate::run::{BatchOptions, BrowserWindow, Count, Plan, Target};
use crate::site::Selectors;

const EXAMPLES: &str = "\
Examples:
  lightup-bot collect --size 10x10 --difficulty normal --count 100 --out 10x10-normal.txt
  lightup-bot collect --size daily --count 1 --out dailies.txt
  lightup-bot collect --practice --size 7,10 --difficulty all --count 20 --out boards.txt";

/// Gather distinct boards from a site, without playing them
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// How many new boards of each level to add. A daily, weekly or monthly page has just one
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    count: u32,
    /// The file of plain grids to make, or to add to
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Count the boards of each size that the file already has towards --count
    #[arg(long)]
    resume: bool,
    #[command(flatten)]
    level: LevelArgs,
    #[command(flatten)]
    site: RunArgs,
    #[command(flatten)]
    browser: BrowserArgs,
}

pub fn run(args: Args, selectors: &Selectors) -> Result<Exit> {
    logging::show_times();
    let options = args.site.options(args.level.levels(), &args.browser);
    let options = BatchOptions { count: Count::Games(args.count), resume: args.resume, ..options };
    let plan =
        std::sync::Arc::new(Plan::new(Target::Any, args.site.site.selectors(selectors), options)?);
    let options = &plan.options;
    let mut dataset = Dataset::open(&args.out)?;

    signals::run(FirstSignal::FinishesGames, async |stop| {
        let bar = logging::progress(Some(args.count.into())).with_message("boards");
        let mut added: BTreeMap<_, _> = options.levels.iter().map(|&level| (level, 0)).collect();
        let on_board = |level, wanted| {
            *added.entry(level).or_default() += 1;
            bar.set_length(wanted);
            bar.inc(1);
            if bar.is_hidden() {
                info!("Saved board {} of {wanted}", bar.position());
            }
        };
        let site = options.site.start(Setup::default()).await?;
        let workers = BrowserWindow::for_jobs(&site.url, &plan).map(Collector);
        let ended = collect(&mut dataset, &plan, workers.collect(), stop, on_board).await;
        drop(bar);
        for (level, added) in added {
            let total = dataset.count(level);
            let path = args.out.display();
            writeln!(
                io::stdout(),
                "Added {added} of {level} to {path}, which now has {total} of that size."
            )?;
        }
        ended?;
        Ok(Exit::Success)
    })
}
