//! What holds up a run's games, for how long, and when the run gives up.

mod fault;
mod give_up;
mod holds;

use std::sync::Arc;
use std::time::Duration;

pub use fault::{Effect, Fault, Proof, Scope};
use give_up::Losses;
pub use give_up::{FIRST_CONTACT_RETRIES, GiveUp, Reason};
use holds::Holds;
pub use holds::Stage;
use lightup_core::Level;
use tokio::time::Instant;

use super::Plan;
use super::ladder::Ladder;
use crate::clock::Now;

/// One attempt at a game, as far as it matters to the other games.
#[derive(Debug)]
pub struct AttemptReport {
    pub level: Level,
    pub started: Instant,
    pub had_browser: bool,
    pub saw_board: bool,
    pub result: AttemptResult,
}

#[derive(Debug)]
pub enum AttemptResult {
    Won,
    /// The puzzle was read and got no Done: it was not to be played, or has no answer.
    Read,
    Rejected(Fault),
    Failed(Fault),
    /// The run was stopped, or another game met an outage.
    Interrupted,
}

pub struct Agenda {
    plan: Arc<Plan>,
    pub holds: Holds,
    losses: Losses,
    rate_limits: u32,
    pub has_seen_board: bool,
    pub has_had_browser: bool,
    /// The levels that lack games.
    pub lacking: Vec<Level>,
}

impl Agenda {
    pub fn new(plan: Arc<Plan>) -> Self {
        Self {
            holds: Holds::new(plan.options.max_outage),
            plan,
            losses: Losses::default(),
            rate_limits: 0,
            has_seen_board: false,
            has_had_browser: false,
            lacking: Vec::new(),
        }
    }

    pub fn add_attempt(&mut self, attempt: &AttemptReport, now: Now) -> Option<GiveUp> {
        let AttemptReport { level, started, .. } = *attempt;
        self.has_seen_board |= attempt.saw_board;
        if attempt.had_browser {
            self.has_had_browser = true;
            self.holds.lift(Scope::Browser, Proof::Check, started);
        }
        let (proof, fault) = match &attempt.result {
            AttemptResult::Won => (Some(Proof::Win), None),
            AttemptResult::Read => (Some(Proof::Page), None),
            AttemptResult::Rejected(fault) => (Some(Proof::Verdict), Some(fault)),
            AttemptResult::Failed(fault) => {
                // In an outage the first page may open, and the next one fail.
                let is_up = attempt.saw_board && fault.effect != Effect::Outage;
                (is_up.then_some(Proof::Page), Some(fault))
            }
            AttemptResult::Interrupted => return None,
        };
        if let Some(proof) = proof {
            self.holds.lift_on_site(level, proof, started, now);
        }
        match fault {
            Some(fault) => self.add_fault(fault, now),
            None => {
                self.losses.clear(level);
                None
            }
        }
    }

    /// What each job waits between two games.
    pub fn pause(&self) -> Duration {
        let asked = self.plan.options.pause;
        if self.rate_limits == 0 {
            return asked;
        }
        let first = asked.saturating_mul(2).max(Ladder::SLOWED_PAUSE.first);
        Ladder { first, ..Ladder::SLOWED_PAUSE }.wait(self.rate_limits).max(asked)
    }

    /// Whether some level lacks games, and has nothing in its way.
    fn has_level_to_play(&self) -> bool {
        let is_free = |level| self.holds.covering(level).all(|hold| hold.stage == Stage::Noted);
        self.lacking.iter().copied().any(is_free)
    }
}
