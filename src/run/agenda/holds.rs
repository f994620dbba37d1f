//! The faults that have not been seen to end, and how long each makes the games wait.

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
    pub trouble: Trouble,
    pub stage: Stage,
    /// When this process first met it. Sleep and jumps of the clock add nothing to its age.
    began: Instant,
    pub last_failure: Instant,
    /// The step of the ladder: how many waits of this process it has caused.
    pub waits: u32,
    until: Deadline,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Stage {
    /// It is only noted, and holds up nothing.
    Noted,
    /// The games in its scope stay open. After each wait, one of them finds out whether it is over.
    Probing,
    /// The games in its scope are closed. A batch leaves it at that, and a schedule tries again
    /// after the wait.
    GivenUp,
}

impl Hold {
    fn new(trouble: Trouble, stage: Stage, now: Now) -> Self {
        Self {
            trouble,
            stage,
            began: now.monotonic,
            last_failure: now.monotonic,
            waits: 0,
            until: Deadline::after(Duration::ZERO, now),
        }
    }

    pub fn age(&self, now: Now) -> Duration {
        now.monotonic - self.began
    }

    pub fn time_left(&self, now: Now) -> Duration {
        self.until.time_left(now)
    }

    /// An attempt that had `started` before the hold's last failure says nothing about it.
    fn is_disproved(&self, scope: Scope, proof: RecoveryProof, started: Instant) -> bool {
        self.trouble.scope == scope
            && self.trouble.ended_by <= proof
            && self.stage != Stage::GivenUp
            && self.last_failure <= started
    }

    /// Whether a check that needs no game is to find out how its fault stands.
    pub fn awaits_check(&self) -> bool {
        match self.trouble.scope {
            Scope::Browser => true,
            Scope::Disk => {
                self.stage == Stage::GivenUp || self.trouble.ended_by == RecoveryProof::Check
            }
            Scope::Site | Scope::Level(_) => false,
        }
    }

    /// How long the games in this hold's scope wait after its latest failure.
    fn wait(&self, max_outage: Duration, now: Now) -> Duration {
        let ladder = match (self.trouble.cause, self.stage) {
            (Failure::RateLimited, Stage::GivenUp) => {
                Backoff { first: Backoff::RATE_LIMIT.first, ..Backoff::GIVEN_UP }
            }
            (_, Stage::GivenUp) => Backoff::GIVEN_UP,
            (Failure::RateLimited, _) => Backoff::RATE_LIMIT,
            _ if self.trouble.is_lock() => Backoff::LOCK,
            _ => Backoff::OUTAGE,
        };
        let mut wait = ladder.wait(self.waits);
        if self.stage == Stage::Probing {
            // The bot tells of an outage, and gives up on it, only when a probe has just failed.
            // So a probe is made at each of those two ages.
            for age in [LASTING_AFTER, max_outage] {
                if self.age(now) < age {
                    wait = wait.min(age - self.age(now));
                }
            }
        }
        wait.max(ladder.first)
    }
}

/// There is one hold for each scope and cause, so no fault can hide another.
#[derive(Debug)]
pub struct Holds {
    /// The one that failed last is the last.
    holds: Vec<Hold>,
    max_outage: Duration,
}

impl Holds {
    /// Takes over the troubles of an earlier process. Whoever has started the bot again may have
    /// mended them, so they are probed at once. Only a site that has asked for a rest still gets it.
    pub fn restore(troubles: Vec<Trouble>, max_outage: Duration, now: Now) -> Self {
        let mut holds = Vec::new();
        for trouble in troubles {
            let stage = if trouble.is_failing() { Stage::Probing } else { Stage::Noted };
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

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &Hold> {
        self.holds.iter()
    }

    pub fn covering(&self, level: Level) -> impl Iterator<Item = &Hold> {
        self.iter().filter(move |hold| hold.trouble.scope.covers(level))
    }

    pub fn has_scope(&self, scope: Scope) -> bool {
        self.iter().any(|hold| hold.trouble.scope == scope)
    }

    pub fn retain(&mut self, is_kept: impl FnMut(&Hold) -> bool) {
        self.holds.retain(is_kept);
    }

    pub fn find(&self, scope: Scope, cause: Failure) -> Option<&Hold> {
        self.index_of(scope, cause).map(|index| &self.holds[index])
    }

    fn index_of(&self, scope: Scope, cause: Failure) -> Option<usize> {
        let is_it = |trouble: &Trouble| trouble.scope == scope && trouble.cause == cause.family();
        self.iter().position(|hold| is_it(&hold.trouble))
    }

    /// Counts a failure against the hold of `scope`, and brings that hold to `stage` at least.
    pub fn add(&mut self, scope: Scope, fault: &Fault, stage: Stage, now: Now) -> &Hold {
        let mut hold = match self.index_of(scope, fault.cause) {
            Some(index) => self.holds.remove(index),
            None => Hold::new(Trouble::new(scope, fault, now), stage, now),
        };
        // With several jobs, the attempts that were under way when the wait began all fail too.
        let is_new_try = hold.waits == 0 || fault.started >= hold.last_failure;
        hold.stage = hold.stage.max(stage);
        hold.last_failure = now.monotonic;
        hold.trouble.last_seen = now.wall;
        hold.trouble.message = format!("{:.MAX_STORED_MESSAGE$}", fault.explanation.message);
        hold.trouble.advice.clone_from(&fault.explanation.advice);
        hold.trouble.failures = hold.trouble.failures.saturating_add(is_new_try.into());
        hold.trouble.ended_by = hold.trouble.ended_by.max(fault.ended_by);
        hold.trouble.is_lasting |= stage == Stage::GivenUp || hold.age(now) >= LASTING_AFTER;
        if stage != Stage::Noted {
            hold.waits = hold.waits.saturating_add(is_new_try.into());
            hold.until = Deadline::after(hold.wait(self.max_outage, now), now);
        }
        self.holds.push_mut(hold)
    }

    /// Gives up on a hold whose latest failure has been added.
    pub fn give_up(&mut self, scope: Scope, cause: Failure, now: Now) {
        let Some(index) = self.index_of(scope, cause) else { return };
        let hold = &mut self.holds[index];
        hold.stage = Stage::GivenUp;
        hold.trouble.is_lasting = true;
        hold.until = Deadline::after(hold.wait(self.max_outage, now), now);
    }

    /// Takes up again what was given up in `scope`.
    pub fn probe_again(&mut self, scope: Scope) {
        for hold in self.holds.iter_mut().filter(|hold| hold.trouble.scope == scope) {
            hold.stage = hold.stage.min(Stage::Probing);
        }
    }

    /// Lets the site be tried at once, unless it has asked for a rest.
    pub fn end_wait_for_site(&mut self, now: Now) {
        for hold in &mut self.holds {
            if hold.trouble.scope == Scope::Site && hold.trouble.cause != Failure::RateLimited {
                hold.until = Deadline::after(Duration::ZERO, now);
            }
        }
    }

    /// Ends the holds of `scope` that `proof` disproves, which an attempt that `started` then has
    /// found.
    pub fn lift(&mut self, scope: Scope, proof: RecoveryProof, started: Instant) {
        self.retain(|hold| !hold.is_disproved(scope, proof, started));
    }

    /// Ends the holds that a level's page, verdict or win disproves.
    pub fn lift_on_site(&mut self, level: Level, proof: RecoveryProof, started: Instant, now: Now) {
        self.lift(Scope::Level(level), proof, started);
        let is_over = |hold: &mut Hold| hold.is_disproved(Scope::Site, proof, started);
        let lifted: Vec<Hold> = self.holds.extract_if(.., is_over).collect();
        let is_site_held = self.has_scope(Scope::Site);
        for hold in &mut self.holds {
            let is_of_other_level =
                matches!(hold.trouble.scope, Scope::Level(other) if other != level);
            if !is_of_other_level {
                continue;
            }
            // A level that was down with the whole site is likely to be back with it.
            if lifted.iter().any(|site| site.trouble.cause == hold.trouble.cause) {
                hold.until = Deadline::after(Duration::ZERO, now);
            }
            hold.trouble.is_confined |= !is_site_held;
        }
    }
}
