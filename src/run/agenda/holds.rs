//! Tracks the faults that have not ended yet, and how long each makes the games wait.
//!
//! A *hold* stands for one such fault. Its *scope* is what the fault affects: the site, the
//! browser, the disk or one level. During an outage the games in that scope wait, and after each
//! wait one attempt, the *probe*, finds out whether the outage is over. A hold is *lifted*, which
//! removes it, when something works that the fault would have prevented. [`RecoveryProof`] ranks
//! those successes from the weakest to the strongest.

use std::time::Duration;

use lightup_core::Level;
use tokio::time::Instant;

use super::fault::{Fault, RecoveryProof, Scope};
use super::trouble::{LASTING_AFTER, Trouble};
use crate::clock::{Deadline, Now};
use crate::records::MAX_STORED_MESSAGE;
use crate::run::backoff::Backoff;
use crate::run::failure::Failure;

/// One fault, from its first failure until something proves that it is over.
#[derive(Clone, Debug)]
pub struct Hold {
    /// The description of the fault that is shown to the user, and stored across restarts.
    pub trouble: Trouble,
    pub stage: HoldStage,
    /// When this process created the hold. The monotonic clock is used so that neither a suspended
    /// machine nor a change of the wall clock adds to the hold's age.
    began: Instant,
    /// When the fault last occurred.
    pub last_failure: Instant,
    /// How many times the hold has made the games wait in this process. Each wait is twice as long
    /// as the one before.
    pub waits: u32,
    /// When the current wait ends.
    until: Deadline,
}

/// How strongly a hold restricts the games in its scope, from the mildest stage to the strictest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum HoldStage {
    /// The fault is only noted, and no game waits for it.
    Noted,
    /// The games wait. After each wait, one attempt finds out whether the fault is over.
    Probing,
    /// The games are cancelled. A batch never plays them, and a schedule tries again after the
    /// wait.
    GivenUp,
}

impl Hold {
    fn new(trouble: Trouble, stage: HoldStage, now: Now) -> Self {
        Self {
            trouble,
            stage,
            began: now.monotonic,
            last_failure: now.monotonic,
            waits: 0,
            until: Deadline::after(Duration::ZERO, now),
        }
    }

    /// Returns how long this process has had the hold.
    pub fn age(&self, now: Now) -> Duration {
        now.monotonic - self.began
    }

    /// Returns how much of the current wait remains, which is zero once the wait is over.
    pub fn time_left(&self, now: Now) -> Duration {
        self.until.time_left(now)
    }

    /// Returns whether a success in `scope` proves that this hold's fault is over. An attempt that
    /// `started` before the latest failure proves nothing.
    fn is_lifted_by(&self, scope: Scope, proof: RecoveryProof, started: Instant) -> bool {
        self.trouble.scope == scope
            && self.trouble.ended_by <= proof
            && self.stage != HoldStage::GivenUp
            && self.last_failure <= started
    }

    /// Returns whether the fault is retested without playing a game, by starting a browser or by
    /// checking that the files can be written.
    pub fn awaits_check(&self) -> bool {
        match self.trouble.scope {
            Scope::Browser => true,
            Scope::Disk => {
                self.stage == HoldStage::GivenUp || self.trouble.ended_by == RecoveryProof::Check
            }
            Scope::Site | Scope::Level(_) => false,
        }
    }

    /// Returns the shortest and the longest wait for this hold's cause and stage.
    fn backoff(&self) -> Backoff {
        let is_rate_limit = self.trouble.cause == Failure::RateLimited;
        let is_given_up = self.stage == HoldStage::GivenUp;
        if is_given_up && is_rate_limit {
            Backoff { first: Backoff::RATE_LIMIT.first, ..Backoff::GIVEN_UP }
        } else if is_given_up {
            Backoff::GIVEN_UP
        } else if is_rate_limit {
            Backoff::RATE_LIMIT
        } else if self.trouble.is_lock() {
            Backoff::LOCK
        } else {
            Backoff::OUTAGE
        }
    }

    /// Returns how long the games in this hold's scope wait after its latest failure.
    fn wait(&self, max_outage: Duration, now: Now) -> Duration {
        let backoff = self.backoff();
        let mut wait = backoff.wait(self.waits);
        if self.stage == HoldStage::Probing {
            // The user is notified of an outage after `LASTING_AFTER`, and the bot gives up after
            // `max_outage`. Both happen only when a probe fails, so the wait is shortened to put a
            // probe at each of those moments.
            let age = self.age(now);
            for threshold in [LASTING_AFTER, max_outage] {
                if age < threshold {
                    wait = wait.min(threshold - age);
                }
            }
        }
        wait.max(backoff.first)
    }

    fn start_wait(&mut self, max_outage: Duration, now: Now) {
        self.until = Deadline::after(self.wait(max_outage, now), now);
    }

    fn end_wait(&mut self, now: Now) {
        self.until = Deadline::after(Duration::ZERO, now);
    }
}

/// All the holds of a run. Each pair of a scope and a cause has its own hold, so that no fault can
/// hide another.
#[derive(Debug)]
pub struct Holds {
    /// The holds in the order of their latest failures, the most recent last.
    holds: Vec<Hold>,
    /// How long an outage may last before the bot gives up.
    max_outage: Duration,
}

impl Holds {
    /// Creates holds for the troubles that an earlier process has stored.
    ///
    /// The user may have fixed the faults before restarting the bot, so the games do not wait. The
    /// exception is a rate limit (status 429), whose minimum wait is still honoured.
    pub fn restore(troubles: Vec<Trouble>, max_outage: Duration, now: Now) -> Self {
        let mut holds = Vec::new();
        for trouble in troubles {
            let stage = if trouble.is_failing() { HoldStage::Probing } else { HoldStage::Noted };
            let mut hold = Hold::new(trouble, stage, now);
            if hold.trouble.cause == Failure::RateLimited {
                hold.until = Deadline {
                    wall: hold.trouble.last_seen + Backoff::RATE_LIMIT.first,
                    monotonic: now.monotonic + Backoff::RATE_LIMIT.first,
                };
            }
            holds.push(hold);
        }
        Self { holds, max_outage }
    }

    /// Returns the holds in the order of their latest failures, the most recent last.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &Hold> {
        self.holds.iter()
    }

    /// Returns the holds that affect `level`: its own, and those on the site, browser and disk.
    pub fn covering(&self, level: Level) -> impl Iterator<Item = &Hold> {
        self.iter().filter(move |hold| hold.trouble.scope.covers(level))
    }

    /// Returns the holds that have exactly this scope.
    pub fn in_scope(&self, scope: Scope) -> impl Iterator<Item = &Hold> {
        self.iter().filter(move |hold| hold.trouble.scope == scope)
    }

    /// Returns whether any hold has exactly this scope.
    pub fn has_scope(&self, scope: Scope) -> bool {
        self.in_scope(scope).next().is_some()
    }

    pub fn retain(&mut self, is_kept: impl FnMut(&Hold) -> bool) {
        self.holds.retain(is_kept);
    }

    /// Returns the hold with this scope and cause. Related causes share a hold: see
    /// [`Failure::family`].
    pub fn find(&self, scope: Scope, cause: Failure) -> Option<&Hold> {
        self.index_of(scope, cause).map(|index| &self.holds[index])
    }

    fn index_of(&self, scope: Scope, cause: Failure) -> Option<usize> {
        let cause = cause.family();
        self.iter().position(|hold| hold.trouble.scope == scope && hold.trouble.cause == cause)
    }

    /// Records a failure in the hold for `scope` and the fault's cause, and returns that hold. The
    /// hold is created if necessary, and raised to `stage` if it is at a milder one.
    pub fn add_failure(
        &mut self,
        scope: Scope,
        fault: &Fault,
        stage: HoldStage,
        now: Now,
    ) -> &Hold {
        // An existing hold is taken out and pushed again, which keeps the list in order.
        let mut hold = match self.index_of(scope, fault.cause) {
            Some(index) => self.holds.remove(index),
            None => Hold::new(Trouble::new(scope, fault, now), stage, now),
        };

        // When an outage begins, every attempt in progress fails. Only the first of those failures
        // is counted, or the wait would double once for each worker.
        let is_counted = hold.waits == 0 || fault.started >= hold.last_failure;
        if is_counted {
            hold.trouble.failures = hold.trouble.failures.saturating_add(1);
        }

        hold.stage = hold.stage.max(stage);
        hold.last_failure = now.monotonic;
        hold.trouble.last_seen = now.wall;
        hold.trouble.message = fault.explanation.message.chars().take(MAX_STORED_MESSAGE).collect();
        hold.trouble.advice.clone_from(&fault.explanation.advice);
        hold.trouble.ended_by = hold.trouble.ended_by.max(fault.ended_by);
        if stage == HoldStage::GivenUp || hold.age(now) >= LASTING_AFTER {
            hold.trouble.is_lasting = true;
        }

        if stage != HoldStage::Noted {
            if is_counted {
                hold.waits = hold.waits.saturating_add(1);
            }
            hold.start_wait(self.max_outage, now);
        }
        self.holds.push_mut(hold)
    }

    /// Moves an existing hold to the given-up stage, and starts the longer wait of that stage.
    pub fn give_up(&mut self, scope: Scope, cause: Failure, now: Now) {
        let Some(index) = self.index_of(scope, cause) else { return };
        let hold = &mut self.holds[index];
        hold.stage = HoldStage::GivenUp;
        hold.trouble.is_lasting = true;
        hold.start_wait(self.max_outage, now);
    }

    /// Moves the given-up holds of `scope` back to probing, so that a success can lift them.
    pub fn probe_again(&mut self, scope: Scope) {
        for hold in &mut self.holds {
            if hold.trouble.scope == scope && hold.stage == HoldStage::GivenUp {
                hold.stage = HoldStage::Probing;
            }
        }
    }

    /// Ends the waits of the site's holds, so that the site is tried at once. The wait after a rate
    /// limit is left alone, because the site has asked for it.
    pub fn end_wait_for_site(&mut self, now: Now) {
        for hold in &mut self.holds {
            if hold.trouble.scope == Scope::Site && hold.trouble.cause != Failure::RateLimited {
                hold.end_wait(now);
            }
        }
    }

    /// Removes the holds of `scope` whose faults are over, according to `proof`. `started` is when
    /// the attempt or check that supplied the proof began.
    pub fn lift(&mut self, scope: Scope, proof: RecoveryProof, started: Instant) {
        self.retain(|hold| !hold.is_lifted_by(scope, proof, started));
    }

    /// Handles a success at `level`, such as a page that opened or a win. It lifts the holds of
    /// both that level and the site, and updates the holds of the other levels.
    pub fn lift_level_and_site(
        &mut self,
        level: Level,
        proof: RecoveryProof,
        started: Instant,
        now: Now,
    ) {
        self.lift(Scope::Level(level), proof, started);
        let lifted_site_causes: Vec<Failure> = self
            .holds
            .extract_if(.., |hold| hold.is_lifted_by(Scope::Site, proof, started))
            .map(|hold| hold.trouble.cause)
            .collect();

        let is_site_up = !self.has_scope(Scope::Site);
        for hold in &mut self.holds {
            let scope = hold.trouble.scope;
            let is_of_other_level = scope.is_level() && scope != Scope::Level(level);
            if !is_of_other_level {
                continue;
            }
            // A level that went down together with the site has probably come back with it.
            if lifted_site_causes.contains(&hold.trouble.cause) {
                hold.end_wait(now);
            }
            // If the level keeps failing while the site is up, the fault is the level's own.
            if is_site_up {
                hold.trouble.is_confined = true;
            }
        }
    }
}
