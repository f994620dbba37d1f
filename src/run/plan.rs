//! What is to be played, and when: the options, checked and resolved once.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::time::Duration;

use jiff::civil::Date;
use lightup_core::{Board, Level, SolveOptions};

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
    /// Whichever the site deals.
    Any,
    Id(u64),
    Date(String),
    /// Of each dated level, every date on offer that has no win.
    AllDates,
    /// The only board of the practice site.
    Board(Board),
}

impl Target {
    pub fn id(&self) -> Option<u64> {
        if let Self::Id(id) = self { Some(*id) } else { None }
    }

    pub fn date(&self) -> Option<String> {
        if let Self::Date(date) = self { Some(date.clone()) } else { None }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RunKind {
    OneGame,
    /// Several games, after which the run ends.
    Batch,
    /// A batch in each period. No fault but a frozen bot ends it.
    Schedule,
}

/// The ways in which options can contradict each other.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum PlanError {
    #[error("an ID names a puzzle of one level")]
    IdWithManyLevels,
    #[error("a daily, weekly or monthly puzzle has no ID")]
    IdOfDatedLevel,
    #[error("only a daily, weekly or monthly puzzle has a date, and it has no ID")]
    DateOfOrdinaryLevel,
    #[error("{0:.40?} is no date in the form YYYY-MM-DD")]
    BadDate(String),
    #[error("only the practice site takes a board of your own")]
    BoardOnOtherSite,
    #[error("a board of your own is one game")]
    BoardInBatch,
    #[error("a round must end, so a schedule needs a number of games")]
    EndlessRound,
    #[error("to keep the window open needs a window, and a run that ends")]
    NoWindowToKeep,
    #[error("a demo is one game")]
    DemoOfManyGames,
}

/// Every plan has passed [`Plan::new`], and never changes after that.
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
    /// Makes every check that needs no file and no browser, for the command and the library alike.
    pub fn new(options: BatchOptions) -> Result<Self, PlanError> {
        let target = target(&options)?;
        let kind = kind(&options, &target);
        let is_schedule = kind == RunKind::Schedule;
        if is_schedule && options.count == Count::Forever {
            return Err(PlanError::EndlessRound);
        }
        if options.is_demo && kind != RunKind::OneGame {
            return Err(PlanError::DemoOfManyGames);
        }
        if options.browser.keep_open && (options.browser.headless || is_schedule) {
            return Err(PlanError::NoWindowToKeep);
        }
        if let Target::Board(_) = target {
            if options.site != Site::Practice {
                return Err(PlanError::BoardOnOtherSite);
            }
            if kind != RunKind::OneGame || options.resume {
                return Err(PlanError::BoardInBatch);
            }
        }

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
            // After a reboot the network may come up later than the bot.
            waits_from_start: options.wait_from_start || is_schedule,
            heartbeat: options.heartbeat,
            browser: BrowserOptions { keep_open, ..options.browser },
            selectors: options.selectors,
            input: options.input,
            solver: options.solver,
            screenshots: options.screenshots,
            keep_screenshots: options.keep_screenshots,
            store: options.results.as_deref().map(Store::new),
            // The steps of several games would get in each other's way.
            on_step: if kind == RunKind::OneGame { options.on_step } else { |_| {} },
            adviser: options.adviser,
        })
    }

    pub fn is_schedule(&self) -> bool {
        self.kind == RunKind::Schedule
    }

    /// Whether the wins and the Dones in the results file limit what is played.
    pub fn heeds_earlier_runs(&self) -> bool {
        self.resumes || self.target == Target::AllDates
    }

    /// Whether the games get a batch name, by which they can be resumed. The daily is played once,
    /// whatever the count, and with a count it is still recorded as a batch.
    pub fn is_resumable(&self) -> bool {
        self.kind != RunKind::OneGame || self.count != Count::Games(1) || self.resumes
    }

    /// Whether each date on offer of this level is to be won.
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

    pub fn key(&self) -> &BatchKey {
        &self.key
    }

    /// Whether it goes on with the games of an earlier process, as a schedule always does.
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

    /// Whether an outage is waited out before any board has been seen, too.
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

    pub fn store(&self) -> Option<&Store> {
        self.store.as_ref()
    }

    pub fn on_step(&self) -> fn(GameStep) {
        self.on_step
    }

    pub fn explain(&self, error: &(impl Error + 'static)) -> Explanation {
        Explanation { message: error.to_string(), advice: (self.adviser)(error) }
    }

    /// What the records call a game of this level.
    pub fn label_of(&self, level: Level) -> String {
        match &self.target {
            Target::Board(board) => own_label(board),
            _ => level.to_string(),
        }
    }
}

/// Refuses a puzzle that the levels do not have.
fn target(options: &BatchOptions) -> Result<Target, PlanError> {
    let levels = options.levels.len();
    let dated_levels = options.levels.iter().filter(|level| level.is_dated()).count();
    if let Some(board) = &options.board {
        return Ok(Target::Board(board.clone()));
    }
    if let Some(id) = options.id {
        return if dated_levels > 0 {
            Err(PlanError::IdOfDatedLevel)
        } else if options.date.is_some() || options.all_dates {
            Err(PlanError::DateOfOrdinaryLevel)
        } else if levels != 1 {
            Err(PlanError::IdWithManyLevels)
        } else {
            Ok(Target::Id(id))
        };
    }
    match &options.date {
        Some(_) if dated_levels != levels => Err(PlanError::DateOfOrdinaryLevel),
        Some(date) if !is_date(date) => Err(PlanError::BadDate(date.clone())),
        Some(date) => Ok(Target::Date(date.clone())),
        None if options.all_dates && dated_levels == 0 => Err(PlanError::DateOfOrdinaryLevel),
        None if options.all_dates => Ok(Target::AllDates),
        None => Ok(Target::Any),
    }
}

/// The site knows a date only by this one spelling.
fn is_date(text: &str) -> bool {
    text.parse::<Date>().is_ok_and(|date| date.to_string() == text)
}

fn kind(options: &BatchOptions, target: &Target) -> RunKind {
    let is_one_game = match options.levels[..] {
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

#[cfg(test)]
mod tests {
    use super::*;

    fn error_of(levels: &str, change: impl FnOnce(&mut BatchOptions)) -> PlanError {
        let levels = levels.split(',').map(|name| name.parse().unwrap()).collect();
        let mut options = BatchOptions::new(Site::Practice, levels);
        change(&mut options);
        Plan::new(options).unwrap_err()
    }

    #[test]
    fn a_puzzle_that_the_levels_cannot_have_is_refused() {
        use PlanError::*;
        let an_id = |options: &mut BatchOptions| options.id = Some(5);
        let a_date = |options: &mut BatchOptions| options.date = Some("2026-01-31".into());
        let no_date = |options: &mut BatchOptions| options.date = Some("20260131".into());
        assert_eq!(error_of("daily", an_id), IdOfDatedLevel);
        assert_eq!(error_of("7x7-easy,7x7-hard", an_id), IdWithManyLevels);
        assert_eq!(error_of("daily,7x7-easy", a_date), DateOfOrdinaryLevel);
        assert_eq!(error_of("daily", no_date), BadDate("20260131".into()));
    }
}
