//! The agenda decides what is played, when, and whether the bot is well.
//!
//! A run has one agenda for as long as its process lives. The agenda does no I/O and reads no clock.
//! The coordinator asks it what to do with [`Agenda::next`], does that, and reports what came of it
//! as an [`Event`] to [`Agenda::apply`]. The printer, the status file, the pings and the notices get
//! the same events afterwards, and may ask for [`Agenda::health`]. None of them decides anything.
//!
//! **Rounds.** A round is the plan's games, played once: so many of each level. A schedule begins a
//! round in each period, and a batch is a schedule with just one. Before a level is played, the
//! coordinator *prepares*: it checks that the files can be written, takes the locks and reads the
//! results file. The records that it finds there count just as they did when their games ended, so
//! a bot that is started again goes on where it was. A prepared level is *open* until it has all
//! its games, or the agenda gives up on it.
//!
//! **Holds.** Whatever goes wrong becomes a *hold* on a scope: the site, the browser, the disk or
//! one level. A hold lasts until something proves that its fault is over, such as a page that opens
//! or a win. Most holds also end when the round has all its games, since nothing is left to try. A
//! hold goes through up to three stages:
//!
//! 1. It is only *noted* while a game is simply tried again, or replaced by another.
//! 2. During an outage it is *probed*. The games in its scope wait, and after each wait one of them
//!    finds out whether the outage is over. Each failure doubles the wait.
//! 3. It is *given up* if the fault is fatal, if three games in a row are lost, or if an outage
//!    lasts too long. A batch then plays no more in that scope. A schedule prepares and probes again
//!    after a longer wait.
//!
//! When one level is down, the bot cannot tell at first whether the whole site is. So it holds both,
//! and probes the levels in turn. As soon as one of them works, the site's hold ends, and each level
//! that still fails waits alone.
//!
//! **Blocks.** A challenge or a block is a hold too, but it also concerns every other run on that
//! site. So it is kept for the site and not for the bot, and [`Agenda::stay_away`] says what it
//! means for this run.
//!
//! What a failure means for its own game, such as another attempt, is decided in `retry.rs`.

mod apply;
mod block;
mod event;
mod fault;
mod give_up;
mod health;
mod holds;
mod losses;
mod next;
mod round;
mod trouble;

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

pub use block::Block;
pub use event::{AttemptReport, AttemptResult, EndedGame, Event, Kept};
pub use fault::{Effect, Fault, RecoveryProof, Scope};
pub use give_up::{FIRST_CONTACT_RETRIES, GiveUp, Reason};
pub use health::{Health, HealthState, Work};
use holds::{Holds, Stage};
use jiff::{Timestamp, Unit};
use lightup_core::Level;
use losses::Losses;
pub use next::{Next, Sharing, Turn};
pub use round::{PeriodStart, Round};
use serde::{Deserialize, Serialize};
pub use trouble::{LASTING_AFTER, Trouble};

use super::backoff::Backoff;
use super::failure::Failure;
use super::plan::{Plan, RunKind, Target};
use crate::clock::Now;
use crate::records::{BatchName, Ledger, Refusal};

pub struct Agenda {
    plan: Arc<Plan>,
    ledger: Ledger,
    /// There is none before the first round. `--at` waits for its hour without one.
    round: Option<Round>,
    /// When the round's period began. Before the first round, it is when the bot was first started.
    period_start: PeriodStart,
    /// The levels that are prepared, lack games, and are not given up.
    open: BTreeSet<Level>,
    holds: Holds,
    losses: Losses,
    block: Block,
    /// How many spells of 429 the round has met.
    rate_limits: u32,
    /// Whether each level has the one date that was asked for, so that no round will need a game.
    is_won_for_good: bool,

    // What this process has seen to work.
    has_prepared: bool,
    has_had_browser: bool,
    has_seen_board: bool,
    has_progressed: bool,
}

/// What an agenda leaves to the next process. The results file has the rest.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct SavedAgenda {
    /// A batch has none here, because only `--resume` goes on with one, and that from the records.
    pub round: Option<Round>,
    pub period_start: Option<PeriodStart>,
    pub troubles: Vec<Trouble>,
    /// A copy of the site's refusal, in case its own file could not be written.
    pub refusal: Option<Refusal>,
}

impl Agenda {
    pub fn new(plan: Arc<Plan>, saved: SavedAgenda, now: Now) -> Self {
        let mut block = Block::default();
        if let Some(refusal) = &saved.refusal {
            block.learn(refusal, now);
        }
        Self {
            ledger: Ledger::default(),
            round: saved.round,
            period_start: saved.period_start.unwrap_or(PeriodStart::new(now.wall)),
            open: BTreeSet::new(),
            holds: Holds::restore(saved.troubles, plan.max_outage(), now),
            losses: Losses::default(),
            block,
            rate_limits: 0,
            is_won_for_good: false,
            has_prepared: false,
            has_had_browser: false,
            has_seen_board: false,
            has_progressed: false,
            plan,
        }
    }

    pub fn save(&self) -> SavedAgenda {
        let is_schedule = self.plan.is_schedule();
        SavedAgenda {
            round: self.round.clone().filter(|_| is_schedule),
            period_start: is_schedule.then_some(self.period_start),
            troubles: self.holds.iter().map(|hold| hold.trouble.clone()).collect(),
            refusal: self.block.refusal().cloned(),
        }
    }

    /// How much longer this run keeps away from a site that has said no. `None` if it need not.
    ///
    /// A person who starts one game may try the site, and is there to see what it says. A run that
    /// would go on by itself may not, and neither may a resume, which is what cron starts.
    pub fn stay_away(&self, now: Now) -> Option<Duration> {
        let may_try = self.plan.kind() == RunKind::OneGame && !self.plan.resumes();
        if may_try { None } else { self.block.time_left(now) }
    }

    /// When the block ends, if it keeps the round from games that it lacks.
    pub fn blocked_until(&self, now: Now) -> Option<Timestamp> {
        // Until the records are read, a resume does not know whether it lacks any.
        let lacks_games = self.has_prepared && !self.is_complete();
        let time_left = self.stay_away(now).filter(|_| lacks_games)?;
        // The two clocks are read a moment apart, which must not change the second that is shown.
        (now.wall + time_left).round(Unit::Second).ok()
    }

    /// What each job waits between two games.
    pub fn pause(&self) -> Duration {
        let asked = self.plan.pause();
        if self.rate_limits == 0 {
            return asked;
        }
        let first = asked.saturating_mul(2).max(Backoff::SLOWED_PAUSE.first);
        Backoff { first, ..Backoff::SLOWED_PAUSE }.wait(self.rate_limits).max(asked)
    }

    /// How many games the round lacks, if that is known. A dated puzzle is one of them until its
    /// page shows that it has been won.
    pub fn games_left(&self) -> Option<u64> {
        if *self.plan.target() == Target::AllDates {
            return None;
        }
        self.plan.levels().iter().map(|&level| self.games_left_of(level)).sum()
    }

    /// Whether the round has all its games.
    pub fn is_complete(&self) -> bool {
        self.lacking().next().is_none()
    }

    pub fn has_given_up(&self) -> bool {
        self.holds.iter().any(|hold| hold.stage == Stage::GivenUp)
    }

    pub fn has_given_up_on(&self, scope: Scope) -> bool {
        self.holds.iter().any(|hold| hold.stage == Stage::GivenUp && hold.trouble.scope == scope)
    }

    /// How long this process has had a hold, if it has one.
    pub fn age_of(&self, scope: Scope, cause: Failure, now: Now) -> Option<Duration> {
        self.holds.find(scope, cause).map(|hold| hold.age(now))
    }

    pub fn open(&self) -> impl Iterator<Item = Level> {
        self.open.iter().copied()
    }

    #[cfg(test)]
    pub fn round(&self) -> Option<&Round> {
        self.round.as_ref()
    }

    pub fn batch(&self) -> Option<BatchName> {
        self.round.as_ref().map(|round| round.batch)
    }

    pub fn ledger(&self, now: Now) -> Ledger {
        self.ledger.at(now.wall)
    }

    pub fn refusal(&self) -> Option<&Refusal> {
        self.block.refusal()
    }

    pub fn has_seen_board(&self) -> bool {
        self.has_seen_board
    }

    pub fn has_had_browser(&self) -> bool {
        self.has_had_browser
    }

    fn games_left_of(&self, level: Level) -> Option<u64> {
        match &self.round {
            Some(round) => round.games_left(level, self.plan.count()),
            None => Some(0),
        }
    }

    fn lacks(&self, level: Level) -> bool {
        self.games_left_of(level) != Some(0)
    }

    fn lacking(&self) -> impl Iterator<Item = Level> {
        self.plan.levels().iter().copied().filter(|&level| self.lacks(level))
    }
}
