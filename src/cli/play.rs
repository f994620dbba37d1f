//! `lightup-bot play`.

mod execute;
mod layout;
mod printer;

use std::net::SocketAddr;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, bail};
use execute::Surroundings;
use jiff::civil::Time;
use jiff::tz::TimeZone;
use lightup_core::Level;
use lightup_lab::lesson::choose_board;
use printer::Printing;

use super::address::{listen_address, page_address};
use super::config::RESULTS;
use super::exit::Exit;
use super::input::FormatArg;
use super::parsers::{Dates, Secret, choice, count, dates, period, puzzle_id, time_of_day};
use super::presenter::{DemoOptions, Speed, warn_of_a_loss};
use super::receiver_args::ReceiverArgs;
use super::site_args::{BrowserArgs, LevelArgs, RunArgs};
use super::solver_args::SolverArgs;
use super::{hints, logging};
use crate::browser::WindowSize;
use crate::records::KeepScreenshots;
use crate::run::{BatchOptions, Count, Plan, RunError, Site, When};
use crate::service::{NotifyOn, ServiceOptions};
use crate::site::{Address, Input};

const EXAMPLES: &str = "\
Examples:
  lightup-bot play --size 25x25 --difficulty easy
  lightup-bot play 'https://www.puzzle-light-up.com/?e=OTo1LDE0Myw3NDI='
  lightup-bot play --size daily --date 2026-01-31
  lightup-bot play --size daily,weekly,monthly --date all --every 6h
  lightup-bot play --practice --size monthly --browser firefox
  lightup-bot play --size 10x10 --difficulty hard --id 5143742 --webdriver http://localhost:4444
  lightup-bot play --practice --size all --count 10 --jobs 2 --results results.jsonl
  lightup-bot play --practice --size 10x10 --difficulty hard --demo
  lightup-bot play --practice --demo --solver thesis";

/// What `-h` shows, with the words that it has room for. `--help` shows every flag.
const COMMON_FLAGS: [(&str, &str); 12] = [
    ("size", "7x7, 10x10, 14x14, 25x25, daily, weekly, monthly"),
    ("difficulty", "easy, normal or hard"),
    ("practice", "Use the built-in practice site"),
    ("count", "Games of each level, or `forever`"),
    ("id", "One puzzle, by its ID"),
    ("date", "An earlier daily, weekly or monthly"),
    ("browser", "chrome or firefox"),
    ("webdriver", "Use a driver or grid that is running"),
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
    /// An earlier daily, weekly or monthly, or `all` for each date on offer that has no win yet
    #[arg(long, value_name = "YYYY-MM-DD", value_parser = dates)]
    date: Option<Dates>,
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
    /// Leave the window open after the game, until you close it
    #[arg(long)]
    keep_open: bool,
    /// How clicks reach the page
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

#[derive(clap::Args)]
#[command(next_help_heading = "On a server")]
struct ServerArgs {
    /// Stay running, and play the batch once in each such period, such as 24h
    #[arg(long, value_name = "TIME", value_parser = period)]
    every: Option<Duration>,
    /// Stay running, and play the batch each day at this time, in the zone of TZ or of this machine
    #[arg(long, value_name = "HH:MM", value_parser = time_of_day, conflicts_with = "every")]
    at: Option<Time>,
    /// Serve the live report, /status, /healthz and /metrics. A port alone is for this machine only
    #[arg(long, value_name = "[HOST:]PORT", value_parser = listen_address)]
    listen: Option<SocketAddr>,
    /// Delete the pictures, pages and timelines of recorded games that are older than this
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..))]
    keep_days: Option<u16>,
    #[command(flatten)]
    receivers: ReceiverArgs,
    /// What a schedule posts a message for
    #[arg(long, value_name = "WHAT", ignore_case = true, value_parser = choice::<NotifyOn>(), default_value_t)]
    notify_on: NotifyOn,
}

impl ServerArgs {
    fn is_scheduled(&self) -> bool {
        self.every.is_some() || self.at.is_some()
    }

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

#[derive(clap::Args)]
#[command(next_help_heading = "Output")]
struct OutputArgs {
    /// The folder for screenshots
    #[arg(long, value_name = "DIR", default_value = "screenshots")]
    screenshots: PathBuf,
    /// Which games leave a screenshot
    #[arg(long, value_name = "WHICH", ignore_case = true, value_parser = choice::<KeepScreenshots>(), default_value_t)]
    keep_screenshots: KeepScreenshots,
    /// Append each game to this JSON Lines file
    #[arg(long, value_name = "FILE", default_value = RESULTS)]
    results: PathBuf,
    /// Play only what the last such batch in that file still lacks, and dated puzzles not yet won
    #[arg(long)]
    resume: bool,
    /// Print one JSON object a game
    #[arg(long)]
    json: bool,
    /// Print only trouble, and what --json asks for
    #[arg(long)]
    quiet: bool,
}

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
    fn options(&self) -> Result<BatchOptions> {
        let shared = self.site.options(self.levels()?, &self.browser);
        let site = match &self.address {
            Some(address) if shared.site != Site::Practice => Site::At(address.site.clone()),
            _ => shared.site.clone(),
        };
        let mut browser = shared.browser.clone();
        // A desktop passes its display on to its services.
        browser.headless |= self.server.is_scheduled() && !self.browser.headed;
        browser.keep_open = self.keep_open;
        if self.demo.is_wanted() && self.browser.window.is_none() {
            browser.window =
                if browser.headless { WindowSize::Pixels(1280, 720) } else { WindowSize::Screen };
        }
        let board = self.board.as_ref().map(|source| self.format.first(source)).transpose()?;
        let mut options = BatchOptions {
            site,
            browser,
            id: self.id.or(self.address.as_ref().and_then(|address| address.id)),
            date: if let Some(Dates::One(date)) = &self.date { Some(date.clone()) } else { None },
            all_dates: self.date == Some(Dates::All),
            board: board.map(|found| found.board),
            count: self.count,
            when: self.server.when()?,
            is_demo: self.demo.is_wanted(),
            selectors: self.site.site.selectors(&self.format.selectors),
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
        options.id = options.id.or_else(|| id_for_demo(&options));
        Ok(options)
    }

    fn levels(&self) -> Result<Vec<Level>> {
        match self.address {
            _ if self.board.is_some() => Ok(Level::all().take(1).collect()),
            Some(Address { level: Some(level), .. }) if self.level.allows(level) => Ok(vec![level]),
            Some(Address { level: Some(level), .. }) => {
                bail!("the address is of {level}; leave out --size and --difficulty")
            }
            Some(Address { id: Some(_), .. }) if !self.level.is_given() => {
                bail!("the address has an ID and no level; add its --size and --difficulty")
            }
            _ => Ok(self.level.levels()),
        }
    }
}

/// Where any practice board would do, a demo takes one that needs a hunt.
fn id_for_demo(options: &BatchOptions) -> Option<u64> {
    let [level] = options.levels[..] else { return None };
    let is_any_board = options.board.is_none() && !level.is_dated();
    let needs_hunt =
        options.is_demo && options.site == Site::Practice && options.solver.is_default();
    if !(is_any_board && needs_hunt) {
        return None;
    }
    choose_board(level, rand::random_range(1..1_000_000), &options.solver).map(|(id, _)| id)
}

impl DemoArgs {
    fn is_wanted(&self) -> bool {
        self.demo || self.record.is_some()
    }
}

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
    let surroundings = Surroundings {
        printing: Printing { json: output.json, quiet: output.quiet },
        service: ServiceOptions { keep_days: server.keep_days, notify_on: server.notify_on },
        receivers: server.receivers.receivers()?,
        listen: server.listen,
        public_url: server.receivers.public_url,
        demo,
    };
    execute::run(&plan, surroundings)
}
