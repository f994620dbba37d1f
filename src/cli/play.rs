//! `lightup-bot play`.

mod account;

use std::io;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use tracing::info;

use super::Exit;
use super::signals::{self, FirstSignal};
use super::site_args::{BrowserArgs, LevelArgs, SiteArgs};
use super::solver_args::SolverArgs;
use crate::browser::WindowSize;
use crate::play::batch::Batch;
use crate::play::demo::{DemoOptions, Speed};
use crate::play::plan::{self, Count, Plan};
use crate::play::results::{self, ResultsFile};
use crate::play::screenshots::{Keep, Screenshots};
use crate::play::{Outcome, Player, Record};
use crate::site::{Input, Level};
use account::{Account, Style};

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
    #[arg(long, value_name = "N", default_value = "1")]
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
    keep_screenshots: Keep,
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

pub fn run(args: Args) -> Result<Exit> {
    let Args { id, count, output, .. } = &args;
    let levels = args.level.levels();
    let is_batch = Plan::new(&levels, *count, &[]).games() != Some(1);
    let is_demo = args.demo.demo || args.demo.record.is_some();
    ensure!(
        id.is_none() || levels.len() == 1,
        "--id names a puzzle of one level; give one --size and one --difficulty"
    );
    ensure!(!(is_demo && is_batch), "a demo is one game; give one level, and leave out --count");

    let screenshots = Screenshots::open(&output.screenshots, output.keep_screenshots)?;
    let demo = is_demo
        .then(|| DemoOptions::new(args.demo.speed, args.demo.record.as_deref()))
        .transpose()?;
    // `--size daily --count 5` is one game, and is kept like the batch that was asked for.
    let is_resumable = is_batch || *count != Count::Games(1) || output.resume;
    let path = output.results.as_deref().or(is_resumable.then_some(Path::new(RESULTS)));
    let results = path.map(ResultsFile::open).transpose()?;
    let site = args.site.site().name();
    let (batch, played) = match path.filter(|_| output.resume) {
        Some(path) => resume(path, &levels, &site)?,
        None if is_resumable => (plan::batch_name(&levels), Vec::new()),
        None => Default::default(),
    };
    let plan = Plan::new(&levels, *count, &played);
    if plan.games() == Some(0) {
        info!("That batch is complete. Leave out --resume to start a new one.");
    }
    let player = Player {
        id: *id,
        input: args.input,
        solver: args.solver.options(),
        screenshots,
        demo,
        site,
        batch,
    };

    let mut browser = args.browser.options();
    if is_demo && args.browser.window.is_none() {
        browser.window =
            if browser.headless { WindowSize::Pixels(1280, 720) } else { WindowSize::Screen };
    }
    let style = match () {
        () if output.json => Style::Json,
        () if is_batch => Style::Lines,
        () => Style::Full,
    };
    let first_signal =
        if is_batch { FirstSignal::FinishesWorkInHand } else { FirstSignal::StopsAtOnce };

    let mut account = Account::new(style, is_batch, &played, plan.games());
    let exit = signals::run(first_signal, async |stop| {
        let (settings, _practice) = args.site.start(browser).await?;
        let mut printed: io::Result<()> = Ok(());
        let report = |record: &Record| {
            if let Err(error) = account.game(record) {
                printed = Err(error);
                stop.soon.cancel();
            }
        };
        let ended = Batch { settings: &settings, player: &player, results: results.as_ref() }
            .run(plan, stop, report)
            .await;
        match printed {
            // Quietly, but not as a success: the batch is cut short.
            Err(error) if is_batch && error.kind() == io::ErrorKind::BrokenPipe => {
                return Ok(Exit::Unsolved);
            }
            printed => printed?,
        }
        account.close(path)?;
        Ok(match ended {
            Ok(()) if account.all_won() => Exit::Success,
            Ok(()) => Exit::Unsolved,
            Err(halt) => Exit::of_halt(halt),
        })
    })?;
    // Ctrl-C is a fine way to leave a demo that has been won.
    Ok(if is_demo && account.has_games() && account.all_won() && exit == Exit::Interrupted {
        Exit::Success
    } else {
        exit
    })
}

/// The name of the batch to go on with, and its games that need no replay.
fn resume(path: &Path, levels: &[Level], site: &str) -> Result<(String, Vec<Record>)> {
    let mut played = plan::newest_batch(results::read(path)?.0, levels, site);
    let Some(Record { batch, time, .. }) = played.last().cloned() else {
        info!(
            "{} holds no batch of these levels on this site, so a new one starts.",
            path.display()
        );
        return Ok((plan::batch_name(levels), played));
    };
    // A game that ended in an error was never played out.
    played.retain(|record| record.outcome != Outcome::Error);
    info!("Resuming after game {} of batch {batch}, last played at {time}.", played.len());
    Ok((batch, played))
}
