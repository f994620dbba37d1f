//! `lightup-bot play`.

mod printer;

use std::io;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use tracing::info;

use super::Exit;
use super::input::FormatArg;
use super::parsers::{Secret, count, date, page_address, puzzle_id};
use super::signals::{self, FirstSignal};
use super::site_args::{BrowserArgs, LevelArgs, RunArgs};
use super::solver_args::SolverArgs;
use crate::browser::WindowSize;
use crate::demo::{DemoOptions, Presenter, Speed, choose_board};
use crate::practice::Setup;
use crate::records::KeepScreenshots;
use crate::run::{
    Batch, BatchOptions, BrowserWindow, Count, Finished, PlayError, Site, StopHandle,
};
use crate::site::{Address, Input, Level};
use printer::Printer;

const EXAMPLES: &str = "\
Examples:
  lightup-bot play --size 25x25 --difficulty easy
  lightup-bot play 'https://www.puzzle-light-up.com/?e=OTo1LDE0Myw3NDI='
  lightup-bot play --size daily --date 2026-01-31
  lightup-bot play --practice --size monthly --browser firefox
  lightup-bot play --size 10x10 --difficulty hard --id 5143742 --webdriver http://localhost:4444
  lightup-bot play --practice --size all --count 10 --jobs 2 --results results.jsonl
  lightup-bot play --practice --size 10x10 --difficulty hard --demo";

/// What `-h` shows, with the words that it has room for. `--help` shows every flag.
const COMMON_FLAGS: [(&str, &str); 11] = [
    ("size", "7x7, 10x10, 14x14, 25x25, daily, weekly, monthly"),
    ("difficulty", "easy, normal or hard"),
    ("practice", "Use the built-in practice site"),
    ("count", "Games of each level, or `forever`"),
    ("id", "One puzzle, by its ID"),
    ("date", "An earlier daily, weekly or monthly"),
    ("browser", "chrome or firefox"),
    ("headless", "Show no window"),
    ("resume", "Go on with a batch that was cut short"),
    ("demo", "Show the solver at work"),
    ("address", "A page of the site, such as a Share link"),
];

/// Puts the common flags first, and makes `-h` fit a screen.
pub fn with_short_help(play: clap::Command) -> clap::Command {
    play.mut_args(|arg| {
        let Some(place) = COMMON_FLAGS.iter().position(|(id, _)| arg.get_id() == id) else {
            return arg.hide_short_help(true);
        };
        let long_help = arg.get_help().cloned().unwrap_or_default();
        let has_value = arg.get_action().takes_values();
        let arg =
            arg.long_help(long_help).help(COMMON_FLAGS[place].1).hide_possible_values(has_value);
        arg.help_heading(None).display_order(place)
    })
    .after_help("`lightup-bot play --help` has every flag, and examples.")
    .after_long_help(EXAMPLES)
}

/// Play in a browser: one game, a batch, or a demo
#[derive(clap::Args)]
pub struct Args {
    /// A page of the site, such as a Share link. It gives the host, the level and the puzzle
    #[arg(value_parser = Secret(page_address), conflicts_with = "base_url")]
    address: Option<Address>,
    #[command(flatten)]
    level: LevelArgs,
    /// One puzzle of that level, by its ID
    #[arg(long, value_name = "N", value_parser = puzzle_id)]
    id: Option<u64>,
    /// An earlier daily, weekly or monthly
    #[arg(long, value_name = "YYYY-MM-DD", value_parser = date)]
    date: Option<String>,
    /// Your own board, as a file or a game ID, on the practice site
    #[arg(long, value_name = "FILE|ID", conflicts_with_all = ["address", "id", "date"])]
    board: Option<PathBuf>,
    #[command(flatten)]
    pub format: FormatArg,
    /// Games of each level, or `forever`. A daily, weekly or monthly is played once
    #[arg(long, value_name = "N", default_value = "1", value_parser = count)]
    count: Count,
    #[command(flatten)]
    site: RunArgs,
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
    /// Play only what the last such batch in that file still lacks, and dated puzzles not yet won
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

impl Args {
    fn options(self) -> Result<(BatchOptions, Option<DemoOptions>)> {
        let Self { output, demo, .. } = self;
        let mut options = BatchOptions {
            id: self.id,
            date: self.date,
            count: self.count,
            input: self.input,
            solver: self.solver.options(),
            screenshots: output.screenshots,
            keep_screenshots: output.keep_screenshots,
            resume: output.resume,
            ..self.site.options(self.level.levels(), &self.browser, &self.format.selectors)
        };
        if let Some(Address { site, level, id }) = self.address {
            if options.site != Site::Practice {
                options.site = Site::At(site);
            }
            if let Some(level) = level {
                ensure!(
                    self.level.allows(level),
                    "the address is of {level}; leave out --size and --difficulty"
                );
                options.levels = vec![level];
            }
            options.id = options.id.or(id);
        }
        ensure!(
            self.id.is_none() || !options.levels.iter().any(|level| level.is_dated()),
            "a daily, weekly or monthly puzzle has no ID. Name an earlier one with --date YYYY-MM-DD"
        );
        if let Some(source) = &self.board {
            ensure!(
                options.site == Site::Practice,
                "only the practice site takes a --board; add --practice"
            );
            ensure!(
                options.count == Count::Games(1) && !options.resume,
                "--board is one game; leave out --count and --resume"
            );
            options.board = Some(self.format.first(source)?.board);
            options.levels = Level::all().take(1).collect();
        }
        options.results = output.results.or(options.is_resumable().then(|| RESULTS.into()));
        if !demo.demo && demo.record.is_none() {
            return Ok((options, None));
        }
        ensure!(
            !options.has_many_games(),
            "a demo is one game. Give one level, and leave out --count."
        );
        let headless = options.browser.headless;
        let demo = DemoOptions { speed: demo.speed, gif: demo.record, headless };
        demo.check()?;
        let window = if headless { WindowSize::Pixels(1280, 720) } else { WindowSize::Screen };
        options.browser.window = self.browser.window.unwrap_or(window);
        choose_practice_board(&mut options);
        Ok((options, Some(demo)))
    }
}

/// Where any practice board would do, a demo takes one that needs a hunt.
fn choose_practice_board(options: &mut BatchOptions) {
    let is_open = options.site == Site::Practice && options.id.is_none() && options.board.is_none();
    if let [level] = options.levels[..]
        && is_open
        && !level.is_dated()
        && options.solver.is_default()
    {
        options.id = choose_board(level, rand::random_range(1..1_000_000)).map(|(id, _)| id);
    }
}

pub fn run(args: Args) -> Result<Exit> {
    let json = args.output.json;
    let (options, demo) = args.options()?;
    let first_signal = if options.has_many_games() {
        FirstSignal::FinishesGames
    } else {
        FirstSignal::StopsAtOnce
    };
    let mut printer = Printer::new(&options, json);
    let is_demo = demo.is_some();
    let exit =
        signals::run(first_signal, async |stop| play(options, demo, &mut printer, stop).await)?;
    // Ctrl-C is a fine way to leave a demo that has been won.
    let is_won_demo = is_demo && printer.has_games() && printer.all_won();
    Ok(if is_won_demo && exit == Exit::Interrupted { Exit::Success } else { exit })
}

async fn play(
    options: BatchOptions,
    demo: Option<DemoOptions>,
    printer: &mut Printer,
    stop: &StopHandle,
) -> Result<Exit> {
    let is_batch = options.has_many_games();
    let is_endless = is_batch && options.count == Count::Forever;
    let Some(batch) = stop.soon.run_until_cancelled(Batch::new(options.clone())).await else {
        return Ok(Exit::Interrupted);
    };
    let mut batch = batch?;
    printer.start(std::mem::take(&mut batch.earlier.games), batch.games());

    let mut printed = Ok(());
    let print = |game: Finished<'_>| {
        if let Err(error) = printer.game(&game) {
            printed = Err(error);
            stop.stop_soon();
        }
    };
    let boards = options.board.iter().cloned().collect();
    let setup = Setup { boards, is_plain: demo.is_some(), ..Setup::default() };
    let site = options.site.start(setup).await.map_err(PlayError::from)?;
    let ended = match demo {
        Some(demo) => {
            let BatchOptions { input, keep_screenshots, .. } = options;
            let presenters = BrowserWindow::for_jobs(&site.url, &options).take(1).map(|window| {
                let solver = options.solver.clone();
                Presenter { window, demo: demo.clone(), input, solver, keep_screenshots }
            });
            batch.run_with(presenters.collect(), stop, print).await
        }
        None => batch.run_with(options.players(&site.url), stop, print).await,
    };
    match printed {
        // Quietly, but not as a success: the batch is cut short.
        Err(error) if is_batch && error.kind() == io::ErrorKind::BrokenPipe => {
            return Ok(Exit::Unsolved);
        }
        printed => printed?,
    }
    printer.finish()?;
    ended?;
    if !printer.has_games() && !is_endless && !stop.soon.is_cancelled() {
        info!("That batch is complete. Leave out --resume to start a new one.");
    }
    Ok(if printer.all_won() { Exit::Success } else { Exit::Unsolved })
}
