//! The `collect` subcommand, which opens puzzles in a browser and saves their boards to a text file
//! without playing them.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use indicatif::ProgressBar;
use lightup_core::Level;
use lightup_core::text::count;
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

/// Save distinct boards from a site to a file, without playing them
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// How many new boards of each level to add. A daily, weekly or monthly level offers only one
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    count: u32,
    /// The text file to create or add to. Each board is saved as a plain grid
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Let the boards that are already in the file count towards --count, by their size
    #[arg(long)]
    resume: bool,
    /// The results file of `play`. If the site blocks the bot, that is noted beside this file, so
    /// that `play` and `collect` both stay away for a day
    #[arg(long, value_name = "FILE", default_value = RESULTS)]
    results: PathBuf,
    #[command(flatten)]
    level: LevelArgs,
    #[command(flatten)]
    site: RunArgs,
    #[command(flatten)]
    browser: BrowserArgs,
}

/// Collects the boards, and prints how many were added. `selectors` comes from the config file.
pub fn run(args: Args, selectors: &Selectors) -> Result<Exit> {
    logging::show_times();
    let shared_options = args.site.options(args.level.levels(), &args.browser);
    let options = BatchOptions {
        count: Count::Games(args.count),
        resume: args.resume,
        results: Some(args.results),
        selectors: args.site.site.selectors(selectors),
        ..shared_options
    };
    let plan = Arc::new(Plan::new(options).map_err(RunError::from)?);
    let mut dataset = Dataset::open(&args.out)?;

    signals::run(FirstSignal::FinishesGames, async |stop| {
        let bar = logging::progress(Some(args.count.into())).with_message("boards");
        let mut added: BTreeMap<_, _> = plan.levels().iter().map(|&level| (level, 0)).collect();
        let observer = |event: Event<'_>, agenda: &Agenda| {
            if let Event::BoardCollected(level) = event {
                *added.entry(level).or_default() += 1;
                show_one_more_board(&bar, agenda);
            }
        };

        let site = plan.site().start(Setup::default()).await.map_err(RunError::Practice)?;
        let workers = RealBrowser::for_workers(&site.url, &plan).map(Collector);
        let result = collect(&mut dataset, &plan, workers.collect(), stop, observer).await;
        drop(bar);

        // Print the totals even after an error, because the boards that were saved are kept.
        print_totals(&added, &dataset, &args.out)?;
        result?;
        Ok(Exit::Success)
    })
}

/// Advances the progress bar by one board. Without a terminal, it logs a line instead.
fn show_one_more_board(bar: &ProgressBar, agenda: &Agenda) {
    bar.inc(1);
    let wanted = bar.position() + agenda.games_left().unwrap_or(0);
    bar.set_length(wanted);
    if bar.is_hidden() {
        info!("Saved board {} of {wanted}", bar.position());
    }
}

/// Prints how many boards of each level this run added to the file at `path`.
fn print_totals(added: &BTreeMap<Level, u32>, dataset: &Dataset, path: &Path) -> io::Result<()> {
    let path = path.display();
    for (&level, &added_count) in added {
        let boards = count(added_count, "board");
        let total = dataset.count(level);
        writeln!(
            io::stdout(),
            "Added {boards} of {level} to {path}, which now has {total} of that size."
        )?;
    }
    Ok(())
}
