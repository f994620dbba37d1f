//! How much a search may spend.

use super::StopReason;

pub struct Budget {
    /// The evaluations so far, on the whole board.
    spent: u64,
    limit: u64,
}

impl Budget {
    pub fn new() -> Self {
        Self { spent: 0, limit: 0 }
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
        if self.spent < self.limit { Ok(()) } else { Err(StopReason::Budget) }
    }
}

/// The population that was asked for, held to what fits in memory with so many coordinates.
pub fn population_within_memory(population: usize, coordinates: usize) -> usize {
    const MAX_COORDINATES: usize = 1 << 24;
    population.min(MAX_COORDINATES / coordinates.max(16)).max(1)
}
