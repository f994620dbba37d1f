//! The agenda decides what is played, when it is played, and whether the bot is healthy.
//!
//! A run has one agenda for as long as its process lives. The agenda does no I/O and reads no
//! clock. The coordinator, which is the run's main loop, asks [`Agenda::next`] what to do, does it,
//! and reports the result to [`Agenda::apply`] as an [`Event`]. The printer, the status file, the
//! pings and the notices receive the same events afterwards, and may call [`Agenda::health`]. None
//! of them decides anything.
//!
//! **Rounds.** A round plays the plan's games once: `--count` games of each ordinary level, and the
//! puzzle of each *dated* level (the daily, weekly or monthly). A schedule begins a round in each
//! period, and a batch has just one round. Before a level is played, the coordinator *prepares*: it
//! checks that the files can be written, takes the locks and reads the results file. The records in
//! that file count just as they did when their games ended, so a restarted bot continues where it
//! stopped. A prepared level is *open* until it has all its games, or the agenda gives up on it.
//!
//! **Holds.** Whatever goes wrong becomes a *hold* on a *scope*: the site, the browser, the disk or
//! one level. A hold lasts until something proves that its fault is over, such as a page that opens
//! or a win. Most holds also end when the round has all its games, since nothing is left to try. A
//! hold goes through up to three stages:
//!
//! 1. It is only *noted* while a game is simply retried, or replaced by another.
//! 2. During an outage it is *probed*. The games in its scope wait, and after each wait one attempt
//!    finds out whether the outage is over. Each failure doubles the wait.
//! 3. It is *given up* if the fault is fatal, if three games in a row are lost, or if an outage
//!    lasts too long. A batch then plays no more in that scope. A schedule prepares and probes
//!    again after a longer wait.
//!
//! When one level is down, the bot cannot tell at first whether the whole site is down. So it puts
//! a hold on both, and probes the levels in turn. As soon as one level works, the site's hold ends,
//! and each level that still fails waits alone.
//!
//! **Blocks.** A site may refuse the bot with a challenge page or status 403. Such a *refusal*
//! causes a hold too, but it also concerns every other run on that site. So it is stored in a file
//! that all runs read, and it *blocks* them for a day. See [`Agenda::stay_away`].
//!
//! What a failure means for its own game, such as another attempt, is decided in `retry.rs`.

mod apply;
mod block;
mod event;
mod fault;
mod give_up;
mod health;
mod holds;
mod loss_streaks;
mod next;
mod round;
mod trouble;

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

pub use block::Block;
pub use event::{AttemptReport, AttemptResult, EndedGame, Event, SavedParts};
pub use fault::{Fault, RecoveryProof, Scope, Severity};
pub use give_up::{GiveUp, GiveUpReason, RETRIES_BEFORE_FIRST_BOARD};
pub use health::{Health, HealthState, Work};
use holds::{HoldStage, Holds};
use jiff::{Timestamp, Unit};
use lightup_core::Level;
use loss_streaks::LossStreaks;
pub use next::{Concurrency, LevelStatus, Next};
pub use round::{PeriodStart, Round};
use serde::{Deserialize, Serialize};
pub use trouble::{LASTING_AFTER, Trouble};

use super::backoff::Backoff;
use super::failure::Failure;
use super::plan::{Plan, RunKind, Target};
use crate::clock::Now;
use crate::records::{BatchName, Ledger, Refusal};

/// The state of a run: the games that remain to be played, and the faults that hold them up.
pub struct Agenda {
    plan: Arc<Plan>,
    /// The outcome of each puzzle so far, which decides whether the puzzle may be played.
    ledger: Ledger,
    /// The current round. This is `None` before the first round, such as while `--at` waits for its
    /// time of day.
    round: Option<Round>,
    /// When the current round's period began. Before the first round, this holds the time at which
    /// the bot was first started.
    period_start: PeriodStart,
    /// The levels that are prepared, still need games, and have not been given up.
    open_levels: BTreeSet<Level>,
    holds: Holds,
    loss_streaks: LossStreaks,
    block: Block,
    /// How many separate times in this round the site has begun to answer with status 429.
    rate_limit_episodes: u32,
    /// Whether the plan asks for one date, and that date is already won on every level. No round
    /// will then ever need a game.
    is_requested_date_won: bool,
    milestones: Milestones,
}

/// The things that have worked at least once since this process started.
#[derive(Default)]
struct Milestones {
    /// The files have been checked, and the results file has been read.
    has_prepared: bool,
    /// A browser has started.
    has_had_browser: bool,
    /// The site has shown a board.
    has_seen_board: bool,
    /// A game has counted towards a round, or a level has turned out to need no more games.
    has_progressed: bool,
}

/// The part of an agenda that is stored in the `.status` file for the next process. Everything else
/// is rebuilt from the results file.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct SavedAgenda {
    /// The current round of a schedule. A batch stores `None`, because `--resume` rebuilds its
    /// round from the records.
    pub round: Option<Round>,
    /// When a schedule's current period began. A batch stores `None`.
    pub period_start: Option<PeriodStart>,
    /// The faults that had not ended yet.
    pub troubles: Vec<Trouble>,
    /// A copy of the site's latest refusal, in case the refusal's own file could not be written.
    pub refusal: Option<Refusal>,
}

impl Agenda {
    /// Creates an agenda that continues from what an earlier process has `saved`.
    pub fn new(plan: Arc<Plan>, saved: SavedAgenda, now: Now) -> Self {
        let mut block = Block::default();
        if let Some(refusal) = &saved.refusal {
            block.merge_stored(refusal, now);
        }
        Self {
            ledger: Ledger::default(),
            round: saved.round,
            period_start: saved.period_start.unwrap_or(PeriodStart::new(now.wall)),
            open_levels: BTreeSet::new(),
            holds: Holds::restore(saved.troubles, plan.max_outage(), now),
            loss_streaks: LossStreaks::default(),
            block,
            rate_limit_episodes: 0,
            is_requested_date_won: false,
            milestones: Milestones::default(),
            plan,
        }
    }

    /// Returns the state that the next process needs in order to continue from here.
    pub fn save(&self) -> SavedAgenda {
        let mut saved = SavedAgenda {
            round: None,
            period_start: None,
            troubles: self.holds.iter().map(|hold| hold.trouble.clone()).collect(),
            refusal: self.block.refusal().cloned(),
        };
        if self.plan.is_schedule() {
            saved.round = self.round.clone();
            saved.period_start = Some(self.period_start);
        }
        saved
    }

    /// Returns how much longer this run must stay away from a site that has refused the bot, or
    /// `None` if the run may contact the site.
    ///
    /// A single game ignores the block, because the user is there to see what the site says. That
    /// does not apply with `--resume`, which is how cron starts the bot.
    pub fn stay_away(&self, now: Now) -> Option<Duration> {
        let ignores_block = self.plan.kind() == RunKind::OneGame && !self.plan.resumes();
        if ignores_block { None } else { self.block.time_left(now) }
    }

    /// Returns when the block ends, or `None` if no block is keeping this run from playing a game.
    pub fn blocked_until(&self, now: Now) -> Option<Timestamp> {
        // Until the records have been read, a resumed batch does not know whether it needs games.
        if !self.milestones.has_prepared || self.is_complete() {
            return None;
        }
        let time_left = self.stay_away(now)?;
        // The two clocks are read a moment apart. Rounding keeps that from changing the second that
        // the user is shown.
        (now.wall + time_left).round(Unit::Second).ok()
    }

    /// Returns how long each worker waits between two games. That is `--pause`, doubled for each
    /// time in this round that the site has begun to answer with status 429. The doubled pause is
    /// kept within [`Backoff::SLOWED_PAUSE`], but is never shorter than `--pause`.
    pub fn pause(&self) -> Duration {
        let requested = self.plan.pause();
        if self.rate_limit_episodes == 0 {
            return requested;
        }
        let first = requested.saturating_mul(2).max(Backoff::SLOWED_PAUSE.first);
        let backoff = Backoff { first, ..Backoff::SLOWED_PAUSE };
        backoff.wait(self.rate_limit_episodes).max(requested)
    }

    /// Returns how many games the round still needs, or `None` with `--count forever` or
    /// `--date all`. A dated level counts as one game until its puzzle is known to be won.
    pub fn games_left(&self) -> Option<u64> {
        if *self.plan.target() == Target::AllDates {
            return None;
        }
        self.plan.levels().iter().map(|&level| self.games_left_of(level)).sum()
    }

    /// Returns whether the round has all its games.
    pub fn is_complete(&self) -> bool {
        self.incomplete_levels().next().is_none()
    }

    /// Returns whether the bot has given up on any fault.
    pub fn has_given_up(&self) -> bool {
        self.holds.iter().any(|hold| hold.stage == HoldStage::GivenUp)
    }

    /// Returns whether the bot has given up on a fault in `scope`.
    pub fn has_given_up_on(&self, scope: Scope) -> bool {
        self.holds.in_scope(scope).any(|hold| hold.stage == HoldStage::GivenUp)
    }

    /// Returns how long this process has had a hold with this scope and cause, or `None` if there
    /// is no such hold.
    pub fn hold_age(&self, scope: Scope, cause: Failure, now: Now) -> Option<Duration> {
        self.holds.find(scope, cause).map(|hold| hold.age(now))
    }

    /// Returns the levels that are prepared, still need games, and have not been given up.
    pub fn open_levels(&self) -> impl Iterator<Item = Level> {
        self.open_levels.iter().copied()
    }

    #[cfg(test)]
    pub fn round(&self) -> Option<&Round> {
        self.round.as_ref()
    }

    /// Returns the batch name that the current round's records carry, if a round has begun.
    pub fn batch_name(&self) -> Option<BatchName> {
        self.round.as_ref().map(|round| round.batch)
    }

    /// Returns a copy of the ledger, without the lost games that are more than a day old.
    pub fn ledger(&self, now: Now) -> Ledger {
        self.ledger.at(now.wall)
    }

    /// Returns the site's latest refusal, even if that no longer blocks the bot.
    pub fn refusal(&self) -> Option<&Refusal> {
        self.block.refusal()
    }

    /// Returns whether the site has shown this process a board.
    pub fn has_seen_board(&self) -> bool {
        self.milestones.has_seen_board
    }

    /// Returns whether this process has ever managed to start a browser.
    pub fn has_had_browser(&self) -> bool {
        self.milestones.has_had_browser
    }

    /// Returns how many games `level` still needs in this round, or `None` if there is no limit.
    fn games_left_of(&self, level: Level) -> Option<u64> {
        match &self.round {
            Some(round) => round.games_left(level, self.plan.count()),
            None => Some(0),
        }
    }

    fn needs_games(&self, level: Level) -> bool {
        self.games_left_of(level) != Some(0)
    }

    /// Returns the levels that still need games in this round, whether they are open or not.
    fn incomplete_levels(&self) -> impl Iterator<Item = Level> {
        self.plan.levels().iter().copied().filter(|&level| self.needs_games(level))
    }
}
