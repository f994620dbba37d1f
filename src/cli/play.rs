//! `lightup-bot play`.

mod printer;

use std::io;
use std::path::PathBuf;

use anyhow::Result;
use tracing::info;

use super::Exit;
use super::signals::{self, FirstSignal};
use super::site_args::{BrowserArgs, LevelArgs, SiteArgs};
use super::solver_args::SolverArgs;
use crate::browser::WindowSize;
use crate::demo::{DemoOptions, Speed};
use crate::records::KeepScreenshots;
use crate::run::{Batch, BatchOptions, Count, StopHandle};
use crate::site::Input;
use printer::Printer;

const EXAMPLES: &str = "\
Examples:
  lightup-bot play --size 25x25 --difficulty easy
  lightup-bot play --practice --size monthly --browser firefox
  lightup-bot play --size 10x10 --difficulty hard --id 5143742 --webdriver http://localhost:4444
  lightup-bot play --practice --size all --count 10 --jobs 2 --results results.jsonl
  lightup-bot play --practice --size 10x10 --difficulty hard --id 776 --demo";

/// Play in a browser: one game, a batch, or a demo
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    #[command(flatten)]
    level: LevelArgs,
    /// One puzzle of that level, by its ID
    #[arg(long, value_name = "N", value_parser = puzzle_id)]
    id: Option<u64>,
    /// Games of each level, or `forever`. A daily, weekly or monthly is played once
    #[arg(long, value_name = "N", default_value = "1", value_parser = count)]
    count: Count,
    #[command(flatten)]
    site: SiteArgs,
    #[command(flatten)]
    browser: BrowserArgs,
    /// How clicks reach the page
    #[arg(long, value_enum, ignore_case = true, default_value_t)]
    input: Input,
    #[command(flatten)]
    solver: SolverArgs,
    #[command(flatten)]
    output: OutputArgs,
    #[command(flatten)]
    demo: DemoArgs,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Output")]
struct OutputArgs {
    /// The folder for screenshots
    #[arg(long, value_name = "DIR", default_value = "screenshots")]
    screenshots: PathBuf,
    /// Which games leave a screenshot
    #[arg(long, value_enum, value_name = "WHICH", ignore_case = true, default_value_t)]
    keep_screenshots: KeepScreenshots,
    /// Append each game to this JSON Lines file [default: results.jsonl, for a batch]
    #[arg(long, value_name = "FILE")]
    results: Option<PathBuf>,
    /// Play only what the last batch of these levels in that file still lacks
    #[arg(long)]
    resume: bool,
    /// Print one JSON object a game
    #[arg(long)]
    json: bool,
}

/// Where a batch goes when no file is named.
pub const RESULTS: &str = "results.jsonl";

#[derive(clap::Args)]
#[command(next_help_heading = "Demo")]
struct DemoArgs {
    /// Show the solver at work, at a pace for an audience
    #[arg(long)]
    demo: bool,
    /// The pace of the demo: 2 is twice as fast
    #[arg(long, value_name = "FACTOR", default_value = "1")]
    speed: Speed,
    /// Save the demo as an animation. This implies --demo
    #[arg(long, value_name = "FILE.gif")]
    record: Option<PathBuf>,
}

fn puzzle_id(text: &str) -> Result<u64, &'static str> {
    let digits = text.replace([',', '.', ' ', '\u{a0}', '\u{202f}'], "");
    digits
        .parse()
        .map_err(|_| "give the number that the site shows under the board, such as 5,143,742")
}

fn count(text: &str) -> Result<Count, &'static str> {
    match text.parse() {
        Ok(games @ 1..) => Ok(Count::Games(games)),
        _ if text.eq_ignore_ascii_case("forever") => Ok(Count::Forever),
        _ => Err("give a number of games from 1, or `forever`"),
    }
}

impl Args {
    fn options(self) -> BatchOptions {
        let Self { output, demo, .. } = self;
        let mut options = BatchOptions {
            id: self.id,
            count: self.count,
            input: self.input,
            solver: self.solver.options(),
            screenshots: output.screenshots,
            keep_screenshots: output.keep_screenshots,
            resume: output.resume,
            ..self.site.options(self.level.levels(), &self.browser)
        };
        options.results = output.results.or(options.is_resumable().then(|| RESULTS.into()));
        if demo.demo || demo.record.is_some() {
            let headless = options.browser.headless;
            options.demo = Some(DemoOptions { speed: demo.speed, gif: demo.record, headless });
            let window = if headless { WindowSize::Pixels(1280, 720) } else { WindowSize::Screen };
            options.browser.window = self.browser.window.unwrap_or(window);
        }
        options
    }
}

pub fn run(args: Args) -> Result<Exit> {
    let json = args.output.json;
    let options = args.options();
    let first_signal = if options.has_many_games() {
        FirstSignal::FinishesGames
    } else {
        FirstSignal::StopsAtOnce
    };
    let mut printer = Printer::new(&options, json);
    let is_demo = options.demo.is_some();
    let exit = signals::run(first_signal, async |stop| play(options, &mut printer, stop).await)?;
    // Ctrl-C is a fine way to leave a demo that has been won.
    let is_won_demo = is_demo && printer.has_games() && printer.all_won();
    Ok(if is_won_demo && exit == Exit::Interrupted { Exit::Success } else { exit })
}

async fn play(options: BatchOptions, printer: &mut Printer, stop: &StopHandle) -> Result<Exit> {
    let is_batch = options.has_many_games();
    let mut batch = Batch::new(options).await?;
    if batch.games() == Some(0) {
        info!("That batch is complete. Leave out --resume to start a new one.");
    }
    printer.start(std::mem::take(&mut batch.earlier), batch.games());

    let mut printed = Ok(());
    let ended = batch.run(stop, |record| {
        if let Err(error) = printer.game(record) {
            printed = Err(error);
            stop.stop_soon();
        }
    });
    let ended = ended.await;
    match printed {
        // Quietly, but not as a success: the batch is cut short.
        Err(error) if is_batch && error.kind() == io::ErrorKind::BrokenPipe => {
            return Ok(Exit::Unsolved);
        }
        printed => printed?,
    }
    printer.finish()?;
    ended?;
    Ok(if printer.all_won() { Exit::Success } else { Exit::Unsolved })
}
