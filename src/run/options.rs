//! What a caller can ask of a run.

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

/// What a job waits between two puzzles of a site that is not ours.
const POLITE_PAUSE: Duration = Duration::from_secs(2);

/// Where to play.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Site {
    /// puzzle-light-up.com.
    #[default]
    Live,
    /// The built-in practice site, which needs no network.
    Practice,
    /// A site with the same markup, at this address.
    At(Url),
}

/// A site's address. The practice site runs for as long as this lives.
pub struct RunningSite {
    pub url: Url,
    _practice: Option<PracticeSite>,
}

impl Site {
    /// Starts the practice site, if this is it.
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

    /// How records name the site: without credentials, and the same in every run.
    pub(crate) fn name(&self) -> String {
        match self {
            Self::Live => LIVE_SITE.into(),
            Self::Practice => "practice".into(),
            Self::At(url) => format!("{}{}", url.origin().ascii_serialization(), url.path()),
        }
    }
}

/// How many games of each level. A daily, weekly or monthly puzzle is played once.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Count {
    /// This many.
    Games(u32),
    /// Until the run is stopped.
    Forever,
}

/// What a [`Batch`](crate::Batch) plays, and how. Start from [`BatchOptions::new`] and change fields.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct BatchOptions {
    /// Where to play.
    pub site: Site,
    /// The levels, which take turns.
    pub levels: Vec<Level>,
    /// One puzzle of the only level, in place of any.
    pub id: Option<u64>,
    /// One daily, weekly or monthly, as `YYYY-MM-DD`, in place of the newest.
    pub date: Option<String>,
    /// How many games of each level. One that ends in an error is replaced by another.
    pub count: Count,
    /// Browsers at once.
    pub jobs: usize,
    /// What each job waits between games.
    pub pause: Duration,
    /// How often a game is tried again after a fault.
    pub retries: u32,
    /// How long an outage of the site is waited out, once a board has been seen: 12 hours.
    pub max_outage: Duration,
    /// Whether it is waited out before any board has been seen, too.
    pub wait_from_start: bool,
    /// Which browser, and how to get it.
    pub browser: BrowserOptions,
    /// How clicks reach the page.
    pub input: Input,
    /// How to solve each board.
    pub solver: SolveOptions,
    /// The folder for screenshots.
    pub screenshots: PathBuf,
    /// Which games leave a screenshot.
    pub keep_screenshots: KeepScreenshots,
    /// The JSON Lines file to which each record is appended. A challenge or a block is noted beside
    /// it. For a day after that, a batch of more than one game and a resume play nothing.
    pub results: Option<PathBuf>,
    /// Whether to play only what the last such batch in `results` still lacks, and the dated
    /// puzzles that the file has no win for.
    pub resume: bool,

    // Only the command sets the fields below.
    pub(crate) when: When,
    /// Whether to play every date on offer that has no win.
    pub(crate) all_dates: bool,
    /// A board of the user's own, for the practice site to serve.
    pub(crate) board: Option<Board>,
    pub(crate) is_demo: bool,
    pub(crate) selectors: Selectors,
    pub(crate) heartbeat: Duration,
    /// Is called as each step of a single game begins.
    pub(crate) on_step: fn(GameStep),
    pub(crate) adviser: Adviser,
}

impl BatchOptions {
    pub(crate) const RETRIES: u32 = 8;
    /// How often a run shows that it is alive, and looks for a block that another run has met.
    pub(crate) const HEARTBEAT: Duration = Duration::from_secs(10);

    /// One game of each level, in any one browser, with no files written. The pause between games
    /// is 2 s, except on the practice site.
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
            max_outage: Duration::from_secs(12 * 60 * 60),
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
