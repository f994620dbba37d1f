//! The options of a run, as the command line or a caller of the library sets them. They are
//! unchecked here, and `Plan::new` checks them.

use std::io;
use std::net::Ipv4Addr;
use std::path::PathBuf;
use std::time::Duration;

use lightup_core::{Board, Level, SolveOptions};
use url::Url;

use super::explanation::Adviser;
use super::when::When;
use crate::browser::BrowserOptions;
use crate::practice::{PracticeSite, Setup};
use crate::records::KeepScreenshots;
use crate::site::{GameStep, Input, LIVE_SITE, Selectors};

/// The default pause between two games of one worker, on any site but the practice site.
const POLITE_PAUSE: Duration = Duration::from_secs(2);

/// Where to play.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Site {
    /// The real site, puzzle-light-up.com.
    #[default]
    Live,
    /// The built-in practice site, which needs no network.
    Practice,
    /// Another site at this address, whose pages have the same markup as the real site's.
    At(Url),
}

/// A site that is ready to be played on.
pub struct RunningSite {
    pub url: Url,
    /// The practice site's server, if that site is used. Dropping it stops the server.
    _practice: Option<PracticeSite>,
}

impl Site {
    /// Returns the site's address. For the practice site, it first starts the server with `setup`.
    pub(crate) async fn start(&self, setup: Setup) -> io::Result<RunningSite> {
        let (url, practice) = match self {
            Self::Live => (LIVE_SITE.parse().expect("the address is valid"), None),
            Self::At(url) => (url.clone(), None),
            Self::Practice => {
                let site = PracticeSite::start((Ipv4Addr::LOCALHOST, 0).into(), setup).await?;
                (site.url().clone(), Some(site))
            }
        };
        Ok(RunningSite { url, _practice: practice })
    }

    /// Returns the name that records use for the site. The name has no credentials in it, and is
    /// the same in every run, although the practice site's port is not.
    pub(crate) fn name(&self) -> String {
        match self {
            Self::Live => LIVE_SITE.into(),
            Self::Practice => "practice".into(),
            Self::At(url) => format!("{}{}", url.origin().ascii_serialization(), url.path()),
        }
    }
}

/// How many games to play at each level. A daily, weekly or monthly puzzle is played once.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Count {
    /// Play this many games.
    Games(u32),
    /// Play until the run is stopped.
    Forever,
}

/// What a [`Batch`](crate::Batch) plays, and how. Start from [`BatchOptions::new`] and change
/// fields.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct BatchOptions {
    /// Where to play.
    pub site: Site,
    /// The levels to play. They take turns.
    pub levels: Vec<Level>,
    /// The ID of the puzzle to play, which requires exactly one level. With `None`, the site picks
    /// the puzzles.
    pub id: Option<u64>,
    /// The date of the daily, weekly or monthly to play, as `YYYY-MM-DD`. With `None`, the newest
    /// is played.
    pub date: Option<String>,
    /// How many games to play at each level. A game that ends in an error does not count.
    pub count: Count,
    /// How many workers play in parallel, each in its own browser.
    pub jobs: usize,
    /// How long each worker waits between two games.
    pub pause: Duration,
    /// The most retries that a game gets after failed attempts.
    pub retries: u32,
    /// How long to wait for a site that has gone down. The default is 12 hours.
    pub max_outage: Duration,
    /// Whether `max_outage` also applies before the first board has been seen. By default the batch
    /// then gives up quickly, because the cause is probably a wrong setting.
    pub wait_from_start: bool,
    /// Which browser to use, and how to start it.
    pub browser: BrowserOptions,
    /// How clicks reach the page.
    pub input: Input,
    /// How to solve each board.
    pub solver: SolveOptions,
    /// The folder for screenshots.
    pub screenshots: PathBuf,
    /// Which games get a screenshot.
    pub keep_screenshots: KeepScreenshots,
    /// The JSON Lines file to which each record is appended.
    ///
    /// If the site sends a challenge or blocks the bot, that is noted beside this file. For a day
    /// afterwards, only a single game without `resume` may contact the site.
    pub results: Option<PathBuf>,
    /// Whether to continue the newest batch in `results` that has the same settings, instead of
    /// starting a new one. A daily, weekly or monthly is then skipped if the file has a win for it.
    pub resume: bool,

    // Only the command line sets the fields below.
    /// Whether to play once or on a schedule.
    pub(crate) when: When,
    /// Whether to play every date that the site offers and that is not won yet (`--date all`).
    pub(crate) all_dates: bool,
    /// The user's own board, which the practice site then serves (`--board`).
    pub(crate) board: Option<Board>,
    /// Whether the game is a demo, which shows the solver at work in the browser's window.
    pub(crate) is_demo: bool,
    /// The CSS selectors that find the parts of the site's page.
    pub(crate) selectors: Selectors,
    /// The interval of the heartbeat. See [`Self::HEARTBEAT`].
    pub(crate) heartbeat: Duration,
    /// A callback for showing progress. It is called as each step of a single game begins.
    pub(crate) on_step: fn(GameStep),
    /// The function that supplies advice for error messages.
    pub(crate) adviser: Adviser,
}

impl BatchOptions {
    /// The default for `retries`.
    pub(crate) const RETRIES: u32 = 8;
    /// How often a run reports that it is alive. At each heartbeat it also checks whether the site
    /// has blocked another run.
    pub(crate) const HEARTBEAT: Duration = Duration::from_secs(10);

    /// Creates options that play one game of each level, in one browser, and write no files. The
    /// pause between games is 2 s, or zero on the practice site.
    pub fn new(site: Site, levels: Vec<Level>) -> Self {
        Self {
            pause: if site == Site::Practice { Duration::ZERO } else { POLITE_PAUSE },
            site,
            levels,
            id: None,
            date: None,
            count: Count::Games(1),
            jobs: 1,
            retries: Self::RETRIES,
            max_outage: Duration::from_hours(12),
            wait_from_start: false,
            browser: BrowserOptions::default(),
            input: Input::default(),
            solver: SolveOptions::default(),
            screenshots: "screenshots".into(),
            keep_screenshots: KeepScreenshots::None,
            results: None,
            resume: false,
            when: When::Once,
            all_dates: false,
            board: None,
            is_demo: false,
            selectors: Selectors::default(),
            heartbeat: Self::HEARTBEAT,
            on_step: |_| {},
            adviser: |_| None,
        }
    }
}
