//! How much a search may spend.

use std::time::{Duration, Instant};

use super::StopReason;

/// When the work on a board must end, if ever.
#[derive(Clone, Copy, Default)]
pub struct Deadline(Option<Instant>);

impl Deadline {
    pub fn after(limit: Option<Duration>) -> Self {
        Self(limit.and_then(|limit| Instant::now().checked_add(limit)))
    }

    /// This deadline, or the end of `limit` if that comes first.
    pub fn within(self, limit: Duration) -> Self {
        Self(self.0.into_iter().chain(Self::after(Some(limit)).0).min())
    }

    pub fn check(self) -> Result<(), StopReason> {
        let has_passed = self.0.is_some_and(|end| Instant::now() >= end);
        if has_passed { Err(StopReason::TimeLimit) } else { Ok(()) }
    }
}

pub struct Budget {
    /// The evaluations so far, on the whole board.
    spent: u64,
    limit: u64,
    deadline: Deadline,
}

impl Budget {
    pub fn new(deadline: Deadline) -> Self {
        Self { spent: 0, limit: 0, deadline }
    }

    /// Allows `evaluations` from now on, in place of what is left.
    pub fn allow(&mut self, evaluations: u64) {
        self.limit = self.spent.saturating_add(evaluations);
    }

    pub fn spend(&mut self) {
        self.spent += 1;
    }

    pub fn spent(&self) -> u64 {
        self.spent
    }

    pub fn left(&self) -> u64 {
        self.limit - self.spent
    }

    /// Whether another evaluation is allowed.
    pub fn check(&self) -> Result<(), StopReason> {
        if self.spent < self.limit { self.deadline.check() } else { Err(StopReason::Budget) }
    }
}

/// The population that was asked for, held to what fits in memory with so many coordinates.
pub fn population_within_memory(population: usize, coordinates: usize) -> usize {
    const MAX_COORDINATES: usize = 1 << 24;
    population.min(MAX_COORDINATES / coordinates.max(16)).max(1)
}
