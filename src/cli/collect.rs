//! `lightup-bot collect`.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;
use tracing::info;

use super::config::RESULTS;
use super::exit::Exit;
use super::logging;
use super::signals::{self, FirstSignal};
use super::site_args::{BrowserArgs, LevelArgs, RunArgs};
use crate::practice::Setup;
use crate::records::Dataset;
use crate::run::agenda::{Agenda, Event};
use crate::run::collect::{Collector, collect};
use crate::run::{BatchOptions, Count, Plan, RealBrowser, RunError};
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
    /// The results file of `play`, beside which a challenge or a block of the site is noted
    #[arg(long, value_name = "FILE", default_value = RESULTS)]
    results: PathBuf,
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
    let options = BatchOptions {
        count: Count::Games(args.count),
        resume: args.resume,
        results: Some(args.results),
        selectors: args.site.site.selectors(selectors),
        ..options
    };
    let plan = Arc::new(Plan::new(options).map_err(RunError::from)?);
    let mut dataset = Dataset::open(&args.out)?;

    signals::run(FirstSignal::FinishesGames, async |stop| {
        let bar = logging::progress(Some(args.count.into())).with_message("boards");
        let mut added: BTreeMap<_, _> = plan.levels().iter().map(|&level| (level, 0)).collect();
        let observer = |event: Event<'_>, agenda: &Agenda| {
            let Event::BoardCollected(level) = event else { return };
            *added.entry(level).or_default() += 1;
            bar.inc(1);
            let wanted = bar.position() + agenda.games_left().unwrap_or(0);
            bar.set_length(wanted);
            if bar.is_hidden() {
                info!("Saved board {} of {wanted}", bar.position());
            }
        };
        let site = plan.site().start(Setup::default()).await.map_err(RunError::Practice)?;
        let workers = RealBrowser::for_jobs(&site.url, &plan).map(Collector);
        let ended = collect(&mut dataset, &plan, workers.collect(), stop, observer).await;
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
