//! The plan of a run: its options after they have been checked, and what follows from them.
//!
//! A *dated* level is the daily, weekly or monthly, whose puzzles are named by their dates. The
//! puzzles of every other level are named by IDs. A *schedule* is a run with `--every` or `--at`.

mod validation;

use std::error::Error;
use std::path::{Path, PathBuf};
use std::time::Duration;

use lightup_core::{Board, Level, SolveOptions};
pub use validation::PlanError;

use super::explanation::{Adviser, Explanation};
use super::options::{BatchOptions, Count, Site};
use super::when::When;
use crate::browser::BrowserOptions;
use crate::practice::own_label;
use crate::records::{BatchKey, KeepScreenshots, Store};
use crate::site::{GameStep, Input, Selectors};

/// Which puzzles of the levels are wanted.
#[derive(Clone, Debug, PartialEq)]
pub enum Target {
    /// Whichever puzzles the site deals.
    Any,
    /// The puzzle with this ID.
    Id(u64),
    /// The puzzle of this date, written as `YYYY-MM-DD`, at each dated level.
    Date(String),
    /// Every date that a dated level offers and that is not won yet.
    AllDates,
    /// The user's own board, which the practice site serves.
    Board(Board),
}

impl Target {
    /// Returns the requested ID, if the user has given one.
    pub fn id(&self) -> Option<u64> {
        if let Self::Id(id) = self { Some(*id) } else { None }
    }

    /// Returns the requested date, if the user has given one.
    pub fn date(&self) -> Option<String> {
        if let Self::Date(date) = self { Some(date.clone()) } else { None }
    }
}

/// How much a run plays. This decides how it reacts to faults, and what it prints.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RunKind {
    /// The run plays a single game.
    OneGame,
    /// The run plays several games, and then ends.
    Batch,
    /// The run plays a batch in each period. It outlasts every fault, unless the bot freezes.
    Schedule,
}

/// What a run is to play, and how. A plan has passed the checks of [`Plan::new`], and never
/// changes.
///
/// Most fields are copied from [`BatchOptions`], and are described there.
#[derive(Debug)]
pub struct Plan {
    site: Site,
    levels: Vec<Level>,
    target: Target,
    count: Count,
    when: When,
    kind: RunKind,
    key: BatchKey,
    resumes: bool,
    is_demo: bool,
    jobs: usize,
    pause: Duration,
    retries: u32,
    max_outage: Duration,
    waits_from_start: bool,
    heartbeat: Duration,
    browser: BrowserOptions,
    selectors: Selectors,
    input: Input,
    solver: SolveOptions,
    screenshots: PathBuf,
    keep_screenshots: KeepScreenshots,
    store: Option<Store>,
    on_step: fn(GameStep),
    adviser: Adviser,
}

impl Plan {
    /// Checks that the options go together, and makes a plan of them. The command line and the
    /// library both rely on this for every check that needs no file and no browser.
    pub fn new(options: BatchOptions) -> Result<Self, PlanError> {
        let target = validation::resolve_target(&options)?;
        let kind = run_kind(&options, &target);
        validation::check_combination(&options, &target, kind)?;

        let is_schedule = kind == RunKind::Schedule;
        let keep_open = options.browser.keep_open || options.is_demo;
        Ok(Self {
            key: BatchKey::new(options.site.name(), &options.levels, target.id(), &options.solver),
            site: options.site,
            levels: options.levels,
            target,
            count: options.count,
            when: options.when,
            kind,
            resumes: options.resume || is_schedule,
            is_demo: options.is_demo,
            jobs: options.jobs.max(1),
            pause: options.pause,
            retries: options.retries,
            max_outage: options.max_outage,
            // A schedule always waits, since after a reboot the network may come up after the bot.
            waits_from_start: options.wait_from_start || is_schedule,
            heartbeat: options.heartbeat,
            browser: BrowserOptions { keep_open, ..options.browser },
            selectors: options.selectors,
            input: options.input,
            solver: options.solver,
            screenshots: options.screenshots,
            keep_screenshots: options.keep_screenshots,
            store: options.results.as_deref().map(Store::new),
            // Steps are shown only for a single game, since those of several would be interleaved.
            on_step: if kind == RunKind::OneGame { options.on_step } else { |_| {} },
            adviser: options.adviser,
        })
    }

    pub fn is_schedule(&self) -> bool {
        self.kind == RunKind::Schedule
    }

    /// Returns whether the run skips puzzles that, according to the results file, are already won
    /// or have been submitted too often.
    pub fn heeds_earlier_runs(&self) -> bool {
        self.resumes || self.target == Target::AllDates
    }

    /// Returns whether the records get a batch name, by which `--resume` can find them.
    ///
    /// Only a plain single game gets none. A dated level with `--count 5` is also a single game,
    /// because its puzzle is played once, but it does get a name.
    pub fn is_resumable(&self) -> bool {
        let is_plain_single_game =
            self.kind == RunKind::OneGame && self.count == Count::Games(1) && !self.resumes;
        !is_plain_single_game
    }

    /// Returns whether the run is to win every date that `level` offers.
    pub fn wants_all_dates_of(&self, level: Level) -> bool {
        self.target == Target::AllDates && level.is_dated()
    }

    pub fn site(&self) -> &Site {
        &self.site
    }

    pub fn levels(&self) -> &[Level] {
        &self.levels
    }

    pub fn target(&self) -> &Target {
        &self.target
    }

    pub fn count(&self) -> Count {
        self.count
    }

    pub fn when(&self) -> &When {
        &self.when
    }

    pub fn kind(&self) -> RunKind {
        self.kind
    }

    /// Returns the settings that identify this batch. Only a batch with the same key can resume it.
    pub fn key(&self) -> &BatchKey {
        &self.key
    }

    /// Returns whether the run continues the games of an earlier process. A schedule always does.
    pub fn resumes(&self) -> bool {
        self.resumes
    }

    pub fn is_demo(&self) -> bool {
        self.is_demo
    }

    pub fn jobs(&self) -> usize {
        self.jobs
    }

    pub fn pause(&self) -> Duration {
        self.pause
    }

    pub fn retries(&self) -> u32 {
        self.retries
    }

    pub fn max_outage(&self) -> Duration {
        self.max_outage
    }

    /// Returns whether an outage is waited out even before the first board has been seen.
    pub fn waits_from_start(&self) -> bool {
        self.waits_from_start
    }

    pub fn heartbeat(&self) -> Duration {
        self.heartbeat
    }

    pub fn browser(&self) -> &BrowserOptions {
        &self.browser
    }

    pub fn selectors(&self) -> &Selectors {
        &self.selectors
    }

    pub fn input(&self) -> Input {
        self.input
    }

    pub fn solver(&self) -> &SolveOptions {
        &self.solver
    }

    pub fn screenshots(&self) -> &Path {
        &self.screenshots
    }

    pub fn keep_screenshots(&self) -> KeepScreenshots {
        self.keep_screenshots
    }

    /// Returns the results file and the files beside it, or `None` if no records are written.
    pub fn store(&self) -> Option<&Store> {
        self.store.as_ref()
    }

    /// Returns the callback that shows the user which step a game has reached.
    pub fn on_step(&self) -> fn(GameStep) {
        self.on_step
    }

    /// Returns the message of `error`, with advice for the user if there is any.
    pub fn explain(&self, error: &(impl Error + 'static)) -> Explanation {
        Explanation { message: error.to_string(), advice: (self.adviser)(error) }
    }

    /// Returns the `level` field for the record of a game at `level`. The user's own board gets a
    /// label of its own, such as `9x4-own`.
    pub fn label_of(&self, level: Level) -> String {
        match &self.target {
            Target::Board(board) => own_label(board),
            _ => level.to_string(),
        }
    }
}

/// Works out whether the options ask for a single game, a batch or a schedule.
fn run_kind(options: &BatchOptions, target: &Target) -> RunKind {
    let is_one_game = match options.levels[..] {
        // A dated level is played once, whatever the count, unless all its dates are wanted.
        [level] if level.is_dated() => *target != Target::AllDates,
        [_] => options.count == Count::Games(1),
        _ => false,
    };
    match options.when {
        When::Every(_) | When::At(..) => RunKind::Schedule,
        When::Once if is_one_game => RunKind::OneGame,
        When::Once => RunKind::Batch,
    }
}
