//! `lightup-bot play`.

mod execute;
mod printer;

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, ensure};
use url::Url;

use super::input::FormatArg;
use super::parsers::{
    Dates, Secret, count, dates, page_address, period, puzzle_id, receiver_address,
};
use super::site_args::{BrowserArgs, LevelArgs, RunArgs};
use super::solver_args::SolverArgs;
use super::{Exit, logging};
use crate::browser::WindowSize;
use crate::demo::{DemoOptions, Speed, choose_board};
use crate::records::KeepScreenshots;
use crate::run::{BatchOptions, Count, Site};
use crate::service::{ServiceOptions, WebReceivers};
use crate::site::{Address, Input, Level};
use execute::Plan;
use printer::Printing;

const EXAMPLES: &str = "\
Examples:
  lightup-bot play --size 25x25 --difficulty easy
  lightup-bot play 'https://www.puzzle-light-up.com/?e=OTo1LDE0Myw3NDI='
  lightup-bot play --size daily --date 2026-01-31
  lightup-bot play --size daily,weekly,monthly --date all --every 6h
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
    #[arg(long, value_enum, ignore_case = true, default_value_t)]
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
    /// Post a message here when trouble begins or ends, and when a batch ends
    #[arg(long, value_name = "URL", value_parser = Secret(receiver_address))]
    notify: Option<Url>,
    /// Get this address while all is well, at most once a minute
    #[arg(long, value_name = "URL", value_parser = Secret(receiver_address))]
    ping: Option<Url>,
    /// Delete the pictures, pages and timelines of recorded games that are older than this
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..))]
    keep_days: Option<u16>,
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

/// Where the records go when no file is named.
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
    fn plan(self) -> Result<Plan> {
        let Self { output, demo, server, .. } = self;
        let is_scheduled = server.every.is_some();
        ensure!(
            !is_scheduled || self.count != Count::Forever,
            "a round must end, so --every needs a number for --count"
        );
        let mut options = BatchOptions {
            id: self.id,
            all_dates: self.date == Some(Dates::All),
            date: if let Some(Dates::One(date)) = self.date { Some(date) } else { None },
            count: self.count,
            input: self.input,
            solver: self.solver.options(),
            screenshots: output.screenshots,
            keep_screenshots: output.keep_screenshots,
            results: Some(output.results),
            resume: output.resume || is_scheduled,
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
            ensure!(
                id.is_none() || level.is_some() || self.level.is_given(),
                "the address has an ID and no level; add its --size and --difficulty"
            );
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
                "--board is one game; leave out --count, --resume and --every"
            );
            options.board = Some(self.format.first(source)?.board);
            options.levels = Level::all().take(1).collect();
        }
        // After a reboot the network may come up later than the bot.
        options.wait_from_start |= is_scheduled;
        ensure!(
            !self.keep_open || !(options.browser.headless || is_scheduled),
            "--keep-open needs a window and a run that ends, so it goes with a display, and with \
             neither --headless nor --every"
        );
        options.browser.keep_open = self.keep_open || demo.is_wanted();
        ensure!(
            !demo.is_wanted() || !(options.has_many_games() || is_scheduled),
            "a demo is one game. Give one level, and leave out --count and --every."
        );
        Ok(Plan {
            demo: demo.apply(&mut options, self.browser.window)?,
            batch: options,
            service: ServiceOptions {
                every: server.every,
                keep_days: server.keep_days,
                heartbeat: ServiceOptions::HEARTBEAT,
            },
            receivers: WebReceivers { notify: server.notify, ping: server.ping },
            printing: Printing { json: output.json, quiet: output.quiet },
        })
    }
}

impl DemoArgs {
    fn is_wanted(&self) -> bool {
        self.demo || self.record.is_some()
    }

    /// Fits the game to the demo, if one is wanted.
    fn apply(
        self,
        options: &mut BatchOptions,
        window: Option<WindowSize>,
    ) -> Result<Option<DemoOptions>> {
        if !self.is_wanted() {
            return Ok(None);
        }
        let headless = options.browser.headless;
        let demo = DemoOptions { speed: self.speed, gif: self.record, headless };
        demo.check()?;
        let usual = if headless { WindowSize::Pixels(1280, 720) } else { WindowSize::Screen };
        options.browser.window = window.unwrap_or(usual);
        choose_practice_board(options);
        Ok(Some(demo))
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
    let plan = args.plan()?;
    logging::show_times();
    if plan.printing.quiet {
        logging::be_quiet();
    }
    execute::run(plan)
}
