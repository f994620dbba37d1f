//! Works out whether the bot is healthy, and if not, why.
//!
//! The agenda keeps a *hold* for each fault that has not ended yet, and a [`Trouble`] is the part
//! of a hold that the user is shown. A *block* is the day for which the bot stays away from a site
//! that has refused it with a challenge page or status 403.

use std::cmp::Reverse;

use jiff::Timestamp;

use super::Agenda;
use super::fault::{RecoveryProof, Scope};
use super::next::Next;
use super::trouble::Trouble;
use crate::clock::Now;
use crate::run::error::RunError;
use crate::run::failure::Failure;

/// How the bot is doing. `status`, the live page, the pings and the notices are all based on this.
#[derive(Clone, Debug, Default)]
pub struct Health {
    pub state: HealthState,
    /// Every fault that has not ended yet, the most important first.
    pub troubles: Vec<Trouble>,
    pub work: Work,
}

/// The overall judgement of the bot's health.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum HealthState {
    /// Nothing is failing, but this process has not yet shown that it can play.
    #[default]
    Unproven,
    /// Nothing is failing, and this process has made progress or has nothing to do.
    Well,
    /// At least one fault has lasted or recurred too much to be bad luck.
    Failing,
}

/// What the bot is doing at the moment.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Work {
    #[default]
    Playing,
    /// A schedule has nothing to do until this time.
    RestingUntil(Timestamp),
    /// A batch has ended.
    Finished,
}

/// The key by which troubles are sorted. The derived ordering compares the fields from top to
/// bottom, so an earlier field outweighs all later ones, and `true` is more important than `false`.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Importance {
    is_block: bool,
    is_lasting: bool,
    is_failing: bool,
    is_root_cause: bool,
    affects_every_level: bool,
}

impl Importance {
    fn of(trouble: &Trouble) -> Self {
        Self {
            is_block: trouble.cause == Failure::Forbidden,
            is_lasting: trouble.is_lasting,
            is_failing: trouble.is_failing(),
            is_root_cause: trouble.is_root_cause(),
            affects_every_level: !trouble.scope.is_level(),
        }
    }
}

impl Agenda {
    /// Returns how the bot is doing at the time `now`.
    pub fn health(&self, now: Now) -> Health {
        let troubles = self.troubles_by_importance(now);
        let work = match self.next(now) {
            Next::Rest(duration) => Work::RestingUntil(now.wall + duration),
            Next::Finished => Work::Finished,
            _ => Work::Playing,
        };

        let is_idle_without_trouble = work != Work::Playing && troubles.is_empty();
        let state = if troubles.iter().any(Trouble::is_failing) {
            HealthState::Failing
        } else if self.milestones.has_progressed || is_idle_without_trouble {
            HealthState::Well
        } else {
            HealthState::Unproven
        };
        Health { state, troubles, work }
    }

    /// Returns the troubles to show to the user, the most important first. Among equally important
    /// troubles, the one that failed most recently comes first.
    fn troubles_by_importance(&self, now: Now) -> Vec<Trouble> {
        let mut troubles = Vec::new();
        // The holds are stored with the most recent failure last.
        for hold in self.holds.iter().rev() {
            // Waiting for a file lock is normal, so it is only shown once it has lasted long.
            if hold.trouble.is_lasting || !hold.trouble.is_lock() {
                troubles.push(hold.trouble.clone());
            }
        }

        if let Some(block) = self.block_as_trouble(now) {
            // If this run received the refusal itself, the list has an entry for it already.
            troubles.retain(|trouble| trouble.cause != Failure::Forbidden);
            troubles.push(block);
        }

        troubles.sort_by_key(|trouble| Reverse(Importance::of(trouble)));
        troubles
    }

    /// Describes the block as a trouble, whichever run received the refusal. Returns `None` if no
    /// block is keeping this run from playing a game.
    fn block_as_trouble(&self, now: Now) -> Option<Trouble> {
        let until = self.blocked_until(now)?;
        let refusal = self.block.refusal()?;
        // If this run received the refusal itself, its hold has more specific advice.
        let advice = match self.holds.find(Scope::Site, Failure::Forbidden) {
            Some(hold) => hold.trouble.advice.clone(),
            None => self.plan.explain(&RunError::StayingAway(until)).advice,
        };
        Some(Trouble {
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
        })
    }
}
