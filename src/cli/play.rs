//! The `play` subcommand. It plays one game, a *batch* of games, or a *schedule*, which repeats the
//! batch at regular times. Each repetition is a *round*. With `--demo`, it plays one game slowly
//! and shows an audience how the solver works.
//!
//! This file defines the flags, and converts them into a [`Plan`]. `execute.rs` runs the plan.
//! `printer.rs` prints the games as they end, in the formats of `layout.rs`. `help.rs` arranges the
//! output of `-h` and `--help`.

mod execute;
mod help;
mod layout;
mod printer;

use std::net::SocketAddr;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, bail};
use execute::RunSettings;
pub use help::with_short_help;
use jiff::civil::Time;
use jiff::tz::TimeZone;
use lightup_core::Level;
use lightup_lab::lesson::choose_board;
use printer::PrintOptions;

use super::address::{listen_address, page_address};
use super::config::RESULTS;
use super::exit::Exit;
use super::input::BoardInputArgs;
use super::parsers::{Dates, Secret, choice, count, dates, period, puzzle_id, time_of_day};
use super::presenter::{DemoOptions, Speed, warn_of_a_loss};
use super::receiver_args::ReceiverArgs;
use super::site_args::{BrowserArgs, LevelArgs, RunArgs};
use super::solver_args::SolverArgs;
use super::{hints, logging};
use crate::browser::{BrowserOptions, WindowSize};
use crate::records::KeepScreenshots;
use crate::run::{BatchOptions, Count, Plan, RunError, Site, When};
use crate::service::{NotifyOn, ServiceOptions};
use crate::site::{Address, Input};

/// The window size of a headless demo, which has no screen to fill.
const HEADLESS_DEMO_WINDOW: WindowSize = WindowSize::Pixels(1280, 720);

/// Play in a browser: one game, a batch of games, a repeating schedule, or a demo
#[derive(clap::Args)]
pub struct Args {
    /// The address of a page on the site, such as a puzzle's Share link. The bot takes the site,
    /// the level and the puzzle from it
    #[arg(value_parser = Secret(page_address), conflicts_with = "base_url")]
    address: Option<Address>,
    #[command(flatten)]
    level: LevelArgs,
    /// Play the puzzle with this ID, which the site shows under the board. --size and --difficulty
    /// must match that puzzle
    #[arg(long, value_name = "N", value_parser = puzzle_id)]
    id: Option<u64>,
    /// Play the daily, weekly or monthly puzzle of this date. `all` plays every date that the site
    /// offers and that the results file has no win for
    #[arg(long, value_name = "YYYY-MM-DD", value_parser = dates)]
    date: Option<Dates>,
    /// Play your own board, given as a file or as a game ID such as 3x3:d2cB. This needs --practice
    #[arg(long, value_name = "FILE|ID", conflicts_with_all = ["address", "id", "date"])]
    board: Option<PathBuf>,
    #[command(flatten)]
    pub board_input: BoardInputArgs,
    /// How many games of each level to play, or `forever`. A daily, weekly or monthly puzzle is
    /// played only once
    #[arg(long, value_name = "N", default_value = "1", value_parser = count)]
    count: Count,
    #[command(flatten)]
    site: RunArgs,
    #[command(flatten)]
    browser: BrowserArgs,
    /// Leave the window open after the game, until you close it
    #[arg(long)]
    keep_open: bool,
    /// How the bot clicks the cells
    #[arg(long, ignore_case = true, value_parser = choice::<Input>(), default_value_t)]
    input: Input,
    #[command(flatten)]
    solver: SolverArgs,
    #[command(flatten)]
    output: OutputArgs,
    #[command(flatten)]
    server: ServerArgs,
    #[command(flatten)]
    demo: DemoArgs,
}

/// The flags for a bot that runs unattended.
#[derive(clap::Args)]
#[command(next_help_heading = "On a server")]
struct ServerArgs {
    /// Keep running, and repeat the batch at this interval, such as 24h. Each repetition is called
    /// a round, and the first starts at once
    #[arg(long, value_name = "TIME", value_parser = period)]
    every: Option<Duration>,
    /// Keep running, and play the batch each day at this time. The time zone comes from the
    /// variable TZ, or else from this machine's settings
    #[arg(long, value_name = "HH:MM", value_parser = time_of_day, conflicts_with = "every")]
    at: Option<Time>,
    /// Serve a live page of the games on this port, along with /status, /healthz and /metrics.
    /// Only this machine can connect, unless you give a host such as 0.0.0.0
    #[arg(long, value_name = "[HOST:]PORT", value_parser = listen_address)]
    listen: Option<SocketAddr>,
    /// Delete the screenshots, saved pages and step logs of games that are more than this many days
    /// old. The records in the results file are kept
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..))]
    keep_days: Option<u16>,
    #[command(flatten)]
    receivers: ReceiverArgs,
    /// Which events of a schedule (--every or --at) send a notice to --notify
    #[arg(long, value_name = "WHAT", ignore_case = true, value_parser = choice::<NotifyOn>(), default_value_t)]
    notify_on: NotifyOn,
}

impl ServerArgs {
    fn is_scheduled(&self) -> bool {
        self.every.is_some() || self.at.is_some()
    }

    /// Returns when the batch is played. A schedule fails if `TZ` names an unknown time zone,
    /// because it would otherwise use UTC without saying so.
    fn when(&self) -> Result<When> {
        if self.is_scheduled()
            && let Some(name) = std::env::var_os("TZ")
            && TimeZone::try_system().is_err()
        {
            bail!("TZ is {name:?}, which is no time zone; give a name such as Europe/Berlin");
        }
        Ok(match (self.at, self.every) {
            (Some(time), _) => When::At(time, TimeZone::system()),
            (None, Some(period)) => When::Every(period),
            (None, None) => When::Once,
        })
    }
}

/// The flags that say what is saved and printed.
#[derive(clap::Args)]
#[command(next_help_heading = "Output")]
struct OutputArgs {
    /// The folder in which screenshots are saved
    #[arg(long, value_name = "DIR", default_value = "screenshots")]
    screenshots: PathBuf,
    /// Which games to save a screenshot of
    #[arg(long, value_name = "WHICH", ignore_case = true, value_parser = choice::<KeepScreenshots>(), default_value_t)]
    keep_screenshots: KeepScreenshots,
    /// The results file. A record of each game is appended to it, as one line of JSON
    #[arg(long, value_name = "FILE", default_value = RESULTS)]
    results: PathBuf,
    /// Continue the newest batch in the results file that has the same site, levels, --id and
    /// solver settings, and play only its missing games. A daily, weekly or monthly puzzle is
    /// skipped if the file has a win for it
    #[arg(long)]
    resume: bool,
    /// Print each game's record as one line of JSON
    #[arg(long)]
    json: bool,
    /// Print only warnings, errors and games that were not won. With --json, every record is still
    /// printed
    #[arg(long)]
    quiet: bool,
}

/// The flags for a demo.
#[derive(clap::Args)]
#[command(next_help_heading = "Demo")]
struct DemoArgs {
    /// Play one game slowly, and show an audience how the solver finds the answer
    #[arg(long)]
    demo: bool,
    /// The speed of the demo. For example, 2 is twice as fast
    #[arg(long, value_name = "FACTOR", default_value = "1")]
    speed: Speed,
    /// Save the demo as an animated GIF. This implies --demo
    #[arg(long, value_name = "FILE.gif")]
    record: Option<PathBuf>,
}

impl Args {
    /// Converts the flags into the library's options. [`Plan::new`] checks that they fit together.
    fn options(&self) -> Result<BatchOptions> {
        let shared = self.site.options(self.levels()?, &self.browser);
        // With --practice, a pasted address chooses only the puzzle, and not the site.
        let site = match &self.address {
            Some(address) if shared.site != Site::Practice => Site::At(address.site.clone()),
            _ => shared.site.clone(),
        };
        let id_in_address = self.address.as_ref().and_then(|address| address.id);
        let date = match &self.date {
            Some(Dates::One(date)) => Some(date.clone()),
            Some(Dates::All) | None => None,
        };
        let board = match &self.board {
            Some(source) => Some(self.board_input.first(source)?.board),
            None => None,
        };

        let mut options = BatchOptions {
            site,
            browser: self.browser_options(),
            id: self.id.or(id_in_address),
            date,
            all_dates: self.date == Some(Dates::All),
            board,
            count: self.count,
            when: self.server.when()?,
            is_demo: self.demo.is_wanted(),
            selectors: self.site.site.selectors(&self.board_input.selectors),
            input: self.input,
            solver: self.solver.options(),
            screenshots: self.output.screenshots.clone(),
            keep_screenshots: self.output.keep_screenshots,
            results: Some(self.output.results.clone()),
            resume: self.output.resume,
            on_step: logging::show_step,
            adviser: hints::hint,
            ..shared
        };
        if options.id.is_none() && options.is_demo {
            options.id = id_for_demo(&options);
        }
        Ok(options)
    }

    /// Returns the browser's options, with the different defaults of a schedule and of a demo.
    fn browser_options(&self) -> BrowserOptions {
        let mut browser = self.browser.options();
        browser.keep_open = self.keep_open;
        // A background service on a desktop inherits the display, but should not open windows on
        // it.
        if self.server.is_scheduled() && !self.browser.headed {
            browser.headless = true;
        }
        if self.demo.is_wanted() && self.browser.window.is_none() {
            browser.window =
                if browser.headless { HEADLESS_DEMO_WINDOW } else { WindowSize::Screen };
        }
        browser
    }

    /// Returns the levels to play. They come from the pasted address if it names a level, and
    /// otherwise from `--size` and `--difficulty`.
    fn levels(&self) -> Result<Vec<Level>> {
        // The practice site serves the user's own board at every level, so the first level will do.
        if self.board.is_some() {
            return Ok(Level::all().take(1).collect());
        }
        let Some(address) = &self.address else { return Ok(self.level.levels()) };

        if let Some(level) = address.level {
            if !self.level.allows(level) {
                bail!("the address is for the level {level}; leave out --size and --difficulty");
            }
            return Ok(vec![level]);
        }
        if address.id.is_some() && !self.level.is_given() {
            bail!("the address has an ID and no level; add its --size and --difficulty");
        }
        Ok(self.level.levels())
    }
}

/// Picks a random practice puzzle that makes a good demo, and returns its ID. Many puzzles are
/// solved by the rules alone, which would leave the audience no search to watch.
///
/// Returns `None` if the site should choose the puzzle as usual. That is so on any site but the
/// practice site, for a dated level or the user's own board, and with changed solver settings.
fn id_for_demo(options: &BatchOptions) -> Option<u64> {
    let [level] = options.levels[..] else { return None };
    let is_puzzle_fixed = options.board.is_some() || level.is_dated();
    if is_puzzle_fixed || options.site != Site::Practice || !options.solver.is_default() {
        return None;
    }

    let first_id_to_try = rand::random_range(1..1_000_000);
    let (id, _board) = choose_board(level, first_id_to_try, &options.solver)?;
    Some(id)
}

impl DemoArgs {
    /// Returns whether the user asked for a demo, with `--demo` or with `--record`.
    fn is_wanted(&self) -> bool {
        self.demo || self.record.is_some()
    }
}

/// Checks the flags, sets up logging, and plays the games.
pub fn run(args: Args) -> Result<Exit> {
    let plan = Arc::new(Plan::new(args.options()?).map_err(RunError::from)?);
    let Args { server, output, demo, .. } = args;
    let headless = plan.browser().headless;
    let demo = DemoOptions { speed: demo.speed, gif: demo.record, headless };
    demo.check()?;

    logging::show_times();
    if output.quiet {
        logging::be_quiet();
    }
    if plan.is_demo() {
        warn_of_a_loss(&plan);
    }

    let settings = RunSettings {
        printing: PrintOptions { json: output.json, quiet: output.quiet },
        service: ServiceOptions { keep_days: server.keep_days, notify_on: server.notify_on },
        receivers: server.receivers.receivers()?,
        listen: server.listen,
        public_url: server.receivers.public_url,
        demo,
    };
    execute::run(&plan, settings)
}
