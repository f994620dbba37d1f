//! What each fault does to the holds, and when the bot gives up on one.

use std::collections::BTreeMap;
use std::time::Duration;

use lightup_core::Level;

use super::Agenda;
use super::fault::{Effect, Fault, Scope};
use super::holds::Stage;
use crate::clock::Now;
use crate::run::failure::Failure;

/// Until a batch has seen a board, a fault is more likely a wrong setting than bad luck.
pub const FIRST_CONTACT_RETRIES: u32 = 3;
/// So many failures with no success between them are no longer bad luck.
pub const FAILURES_IN_A_ROW: u32 = 3;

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

/// The games that were lost with no success between them.
#[derive(Debug, Default)]
pub struct Losses {
    of_each_level: BTreeMap<Level, u32>,
    of_all_levels: u32,
}

impl Losses {
    /// Gives up on the level if it alone has lost too many, and on the site if several have.
    fn add(&mut self, level: Level) -> Option<GiveUp> {
        let of_level = self.of_each_level.entry(level).or_default();
        *of_level += 1;
        self.of_all_levels += 1;
        let (scope, games) = if *of_level >= FAILURES_IN_A_ROW {
            self.of_all_levels = 0;
            (Scope::Level(level), *of_level)
        } else if self.of_all_levels >= FAILURES_IN_A_ROW {
            (Scope::Site, self.of_all_levels)
        } else {
            return None;
        };
        Some(GiveUp { scope, reason: Reason::GamesLostInARow(games) })
    }

    pub fn clear(&mut self, level: Level) {
        self.of_each_level.remove(&level);
        self.of_all_levels = 0;
    }
}

impl Agenda {
    pub(super) fn add_fault(&mut self, fault: &Fault, now: Now) -> Option<GiveUp> {
        let give_up = match (fault.effect, fault.scope) {
            (Effect::Outage, _) => return self.add_outage(fault, now),
            (Effect::Fatal, scope) => Some(GiveUp { scope, reason: Reason::ThisFault }),
            (Effect::LostGame, Scope::Level(level)) => self.losses.add(level),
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
        let options = &self.plan.options;
        let hold = self.holds.find(scope, cause)?;
        if !self.has_seen_board && !options.wait_from_start {
            // A page with no game on it is most often a wrong address.
            let retries = if cause == Failure::NoGame { 1 } else { FIRST_CONTACT_RETRIES };
            return (hold.waits > retries.min(options.retries)).then_some(Reason::ThisFault);
        }
        // While other levels are being played, it costs nothing to wait for this one.
        let is_all_down = !scope.is_level() || !self.has_level_to_play();
        let is_too_long = is_all_down && hold.age(now) >= options.max_outage;
        is_too_long.then_some(Reason::Waited(options.max_outage))
    }
}
