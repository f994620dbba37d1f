//! Whether the bot is well, and if not, why.

use std::cmp::Reverse;

use jiff::Timestamp;

use super::Agenda;
use super::fault::{RecoveryProof, Scope};
use super::next::Next;
use super::trouble::Trouble;
use crate::clock::Now;
use crate::run::error::RunError;
use crate::run::failure::Failure;

/// `status`, the live page, the pings and the notices all go by this.
#[derive(Clone, Debug, Default)]
pub struct Health {
    pub state: HealthState,
    /// Every fault that has not been seen to end, with the one that matters most first.
    pub troubles: Vec<Trouble>,
    pub work: Work,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum HealthState {
    /// Nothing is failing, but this process has yet to show that it can work.
    #[default]
    Unproven,
    Well,
    Failing,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Work {
    #[default]
    Playing,
    RestingUntil(Timestamp),
    Finished,
}

/// Of two troubles the greater matters more, so the fields are in order of weight.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Importance {
    is_block: bool,
    is_lasting: bool,
    is_failing: bool,
    is_root_cause: bool,
    holds_up_every_game: bool,
}

impl Importance {
    fn of(trouble: &Trouble) -> Self {
        Self {
            is_block: trouble.cause == Failure::Forbidden,
            is_lasting: trouble.is_lasting,
            is_failing: trouble.is_failing(),
            is_root_cause: trouble.is_root_cause(),
            holds_up_every_game: !trouble.scope.is_level(),
        }
    }
}

impl Agenda {
    pub fn health(&self, now: Now) -> Health {
        let mut troubles: Vec<Trouble> = Vec::new();
        for hold in self.holds.iter().rev() {
            // To wait for a lock is everyday life, unless it goes on and on.
            if hold.trouble.is_lasting || !hold.trouble.is_lock() {
                troubles.push(hold.trouble.clone());
            }
        }
        self.add_block(&mut troubles, now);
        // The sort is stable, so among equals the latest failure stays first.
        troubles.sort_by_key(|trouble| Reverse(Importance::of(trouble)));

        let work = match self.next(now) {
            Next::Rest(time) => Work::RestingUntil(now.wall + time),
            Next::Finished => Work::Finished,
            _ => Work::Playing,
        };
        let has_nothing_to_prove = work != Work::Playing && troubles.is_empty();
        let state = if troubles.iter().any(Trouble::is_failing) {
            HealthState::Failing
        } else if self.has_progressed || has_nothing_to_prove {
            HealthState::Well
        } else {
            HealthState::Unproven
        };
        Health { state, troubles, work }
    }

    /// A block is trouble while it keeps the bot from games, whichever run has met it.
    fn add_block(&self, troubles: &mut Vec<Trouble>, now: Now) {
        let (Some(until), Some(refusal)) = (self.blocked_until(now), self.block.refusal()) else {
            return;
        };
        troubles.retain(|trouble| trouble.cause != Failure::Forbidden);
        // If this bot has met the block itself, the advice of that fault is the more specific.
        let own = self.holds.find(Scope::Site, Failure::Forbidden);
        let advice = match own {
            Some(hold) => hold.trouble.advice.clone(),
            None => self.plan.explain(&RunError::StayingAway(until)).advice,
        };
        troubles.push(Trouble {
            scope: Scope::Site,
            cause: Failure::Forbidden,
            message: refusal.message.clone(),
            advice,
            stays_away_until: Some(until),
            since: refusal.since,
            last_seen: refusal.since,
            failures: 1,
            is_lasting: true,
            ended_by: RecoveryProof::Page,
            is_confined: false,
        });
    }
}
