//! What each fault does to the holds, and when the bot gives up on one.

use std::time::Duration;

use super::Agenda;
use super::fault::{Effect, Fault, Scope};
use super::holds::Stage;
use crate::clock::Now;
use crate::run::failure::Failure;

/// Until a batch has seen a board, a fault is more likely a wrong setting than bad luck.
pub const FIRST_CONTACT_RETRIES: u32 = 3;
/// How long a results file that is locked at the start is waited for.
const FIRST_LOCK_LIMIT: Duration = Duration::from_secs(30);
/// Other batches hold that lock for a moment, so even `--max-outage 0s` waits this long.
const SHORTEST_LOCK_LIMIT: Duration = Duration::from_secs(5);

/// Why the bot has given up, and on what.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct GiveUp {
    pub scope: Scope,
    pub reason: Reason,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reason {
    /// The fault itself is the reason.
    ThisFault,
    /// It has waited out an outage for this long.
    Waited(Duration),
    GamesLostInARow(u32),
}

impl Agenda {
    pub(super) fn add_fault(&mut self, fault: &Fault, now: Now) -> Option<GiveUp> {
        let give_up = match (fault.effect, fault.scope) {
            (Effect::Outage, _) => return self.add_outage(fault, now),
            (Effect::Fatal, scope) => Some(GiveUp { scope, reason: Reason::ThisFault }),
            (Effect::LostGame, Scope::Level(level)) => {
                let streak = self.losses.add(level);
                streak
                    .map(|(scope, games)| GiveUp { scope, reason: Reason::GamesLostInARow(games) })
            }
            (Effect::LostGame | Effect::Passing, _) => None,
        };
        match give_up {
            Some(GiveUp { scope, .. }) => self.holds.add(scope, fault, Stage::GivenUp, now),
            None => self.holds.add(fault.scope, fault, Stage::Noted, now),
        };
        give_up
    }

    fn add_outage(&mut self, fault: &Fault, now: Now) -> Option<GiveUp> {
        let is_new_rate_limit = fault.cause == Failure::RateLimited
            && self.holds.find(Scope::Site, Failure::RateLimited).is_none();
        self.rate_limits += u32::from(is_new_rate_limit);

        // One level's failure does not tell whether the whole site is down. So it holds every job,
        // and the levels are probed in turn. Once one works, those that still fail wait alone.
        let is_confined =
            self.holds.add(fault.scope, fault, Stage::Probing, now).trouble.is_confined;
        let may_be_the_site = !is_confined
            || fault.cause == Failure::RateLimited
            || self.holds.find(Scope::Site, fault.cause).is_some();
        let mut scope = fault.scope;
        if scope.is_level() && may_be_the_site {
            scope = Scope::Site;
            self.holds.add(scope, fault, Stage::Probing, now);
        }

        let reason = self.reason_to_stop_waiting(scope, fault.cause, now)?;
        self.holds.give_up(scope, fault.cause, now);
        Some(GiveUp { scope, reason })
    }

    fn reason_to_stop_waiting(&self, scope: Scope, cause: Failure, now: Now) -> Option<Reason> {
        let hold = self.holds.find(scope, cause)?;
        let max_outage = self.plan.max_outage();
        let is_first_contact = !self.has_seen_board && !self.plan.waits_from_start();
        match cause {
            Failure::OtherRun => None,
            Failure::Locked => (hold.age(now) >= self.lock_limit()).then_some(Reason::ThisFault),
            _ if is_first_contact => {
                // A page with no game on it is most often a wrong address.
                let retries = if cause == Failure::NoGame { 1 } else { FIRST_CONTACT_RETRIES };
                (hold.waits > retries.min(self.plan.retries())).then_some(Reason::ThisFault)
            }
            // While other levels are being played, it costs nothing to wait for this one.
            _ if scope.is_level() && self.has_level_to_play() => None,
            _ => (hold.age(now) >= max_outage).then_some(Reason::Waited(max_outage)),
        }
    }

    /// How long the lock of the results file is waited for.
    pub fn lock_limit(&self) -> Duration {
        if self.has_prepared || self.plan.waits_from_start() {
            self.plan.max_outage().max(SHORTEST_LOCK_LIMIT)
        } else {
            FIRST_LOCK_LIMIT
        }
    }

    fn has_level_to_play(&self) -> bool {
        let is_free = |level| self.holds.covering(level).all(|hold| hold.stage == Stage::Noted);
        self.open().any(is_free)
    }
}
