//! Turns each fault into a hold, and decides when the bot gives up on the fault.
//!
//! A *hold* tracks one fault until it is over. Its *scope* is what the fault affects: the site, the
//! browser, the disk or one level. The bot gives up on a fatal fault at once, on lost games after
//! three in a row, and on an outage when it has lasted too long. A batch then plays no more games
//! in that scope, and a schedule tries again later.

use std::time::Duration;

use lightup_core::Level;

use super::Agenda;
use super::fault::{Fault, Scope, Severity};
use super::holds::HoldStage;
use crate::clock::Now;
use crate::run::failure::Failure;

/// The most retries that a fault gets before the run has seen its first board. The limit is low
/// because such a fault is more likely a wrong setting than bad luck.
pub const RETRIES_BEFORE_FIRST_BOARD: u32 = 3;
/// How long a run waits for a results file that is already locked when the run starts.
const LOCK_TIMEOUT_AT_START: Duration = Duration::from_secs(30);
/// The shortest time that a run waits for the results file's lock, even with `--max-outage 0s`.
/// Other batches take that lock briefly whenever they append a record.
const MIN_LOCK_TIMEOUT: Duration = Duration::from_secs(5);

/// The decision to give up on the games in `scope`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct GiveUp {
    pub scope: Scope,
    pub reason: GiveUpReason,
}

/// Why the bot has given up. This selects the error message that the user sees.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GiveUpReason {
    /// The latest fault is reason enough, so its own message is shown.
    ThisFault,
    /// An outage has not ended within this time.
    OutageTimeout(Duration),
    /// This many games were lost with no success between them.
    GamesLostInARow(u32),
}

impl Agenda {
    /// Records a fault in the holds. Returns `Some` if the fault makes the bot give up.
    pub(super) fn add_fault(&mut self, fault: &Fault, now: Now) -> Option<GiveUp> {
        let give_up = match (fault.severity, fault.scope) {
            (Severity::Outage, _) => return self.add_outage(fault, now),
            (Severity::Fatal, scope) => Some(GiveUp { scope, reason: GiveUpReason::ThisFault }),
            (Severity::LostGame, Scope::Level(level)) => self.loss_streaks.add_loss(level),
            (Severity::LostGame | Severity::FailedAttempt, _) => None,
        };
        match give_up {
            Some(give_up) => self.holds.add_failure(give_up.scope, fault, HoldStage::GivenUp, now),
            None => self.holds.add_failure(fault.scope, fault, HoldStage::Noted, now),
        };
        give_up
    }

    /// Records a failure that is part of an outage, which makes the games wait. Returns `Some` if
    /// the bot stops waiting and gives up.
    fn add_outage(&mut self, fault: &Fault, now: Now) -> Option<GiveUp> {
        let is_rate_limit = fault.cause == Failure::RateLimited;
        if is_rate_limit && self.holds.find(Scope::Site, Failure::RateLimited).is_none() {
            self.rate_limit_episodes += 1;
        }

        let hold = self.holds.add_failure(fault.scope, fault, HoldStage::Probing, now);
        let has_other_level_worked = hold.trouble.is_confined;

        // A failure at one level does not show whether the whole site is down. So the site gets a
        // hold too, which pauses every worker, unless another level has worked since. Even then,
        // the site is held for a rate limit, or if it already has a hold for the same cause.
        let has_site_same_fault = self.holds.find(Scope::Site, fault.cause).is_some();
        let may_affect_whole_site = !has_other_level_worked || is_rate_limit || has_site_same_fault;
        let mut scope = fault.scope;
        if scope.is_level() && may_affect_whole_site {
            scope = Scope::Site;
            self.holds.add_failure(scope, fault, HoldStage::Probing, now);
        }

        let reason = self.reason_to_stop_waiting(scope, fault.cause, now)?;
        self.holds.give_up(scope, fault.cause, now);
        Some(GiveUp { scope, reason })
    }

    /// Returns why the bot should give up on an outage now, or `None` if it should keep waiting.
    fn reason_to_stop_waiting(
        &self,
        scope: Scope,
        cause: Failure,
        now: Now,
    ) -> Option<GiveUpReason> {
        let hold = self.holds.find(scope, cause)?;

        // Another run that is playing the same games is waited for without a limit.
        if cause == Failure::OtherRun {
            return None;
        }
        if cause == Failure::Locked {
            let has_timed_out = hold.age(now) >= self.lock_timeout();
            return has_timed_out.then_some(GiveUpReason::ThisFault);
        }

        // Before the first board, what looks like an outage is probably a wrong setting.
        if !self.milestones.has_seen_board && !self.plan.waits_from_start() {
            // A page with no game on it most often means a wrong address, so it is retried once.
            let retries = if cause == Failure::NoGame { 1 } else { RETRIES_BEFORE_FIRST_BOARD };
            let is_out_of_retries = hold.waits > retries.min(self.plan.retries());
            return is_out_of_retries.then_some(GiveUpReason::ThisFault);
        }

        // While other levels are being played, it costs nothing to keep waiting for this one.
        if scope.is_level() && self.has_level_without_outage() {
            return None;
        }

        let max_outage = self.plan.max_outage();
        let has_timed_out = hold.age(now) >= max_outage;
        has_timed_out.then_some(GiveUpReason::OutageTimeout(max_outage))
    }

    /// Returns how long the run waits for another program to unlock the results file.
    pub fn lock_timeout(&self) -> Duration {
        if self.milestones.has_prepared || self.plan.waits_from_start() {
            self.plan.max_outage().max(MIN_LOCK_TIMEOUT)
        } else {
            LOCK_TIMEOUT_AT_START
        }
    }

    /// Returns whether some level is being played that no hold is delaying.
    fn has_level_without_outage(&self) -> bool {
        let is_unhindered =
            |level: Level| self.holds.covering(level).all(|hold| hold.stage == HoldStage::Noted);
        self.open_levels().any(is_unhindered)
    }
}
