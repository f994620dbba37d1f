//! How much a search may spend.

use std::fmt;
use std::panic::RefUnwindSafe;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use super::StopReason;

/// Says whether a search is to end now. The search asks before each evaluation.
type IsCancelled = dyn Fn() -> bool + Send + Sync + RefUnwindSafe;

/// Lets a caller end a search early. The default one is never cancelled.
#[derive(Clone, Default)]
pub struct Cancellation(Option<Arc<IsCancelled>>);

/// Cancels its search when it is dropped.
pub struct CancelOnDrop(Arc<AtomicBool>);

impl Cancellation {
    /// The search ends once `is_cancelled` returns true.
    pub fn when(is_cancelled: impl Fn() -> bool + Send + Sync + RefUnwindSafe + 'static) -> Self {
        Self(Some(Arc::new(is_cancelled)))
    }

    /// The search ends when the second of these is dropped.
    pub fn on_drop() -> (Self, CancelOnDrop) {
        let flag = Arc::new(AtomicBool::new(false));
        let guard = CancelOnDrop(flag.clone());
        (Self::when(move || flag.load(Ordering::Relaxed)), guard)
    }
}

impl fmt::Debug for Cancellation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Cancellation").finish_non_exhaustive()
    }
}

/// It is no setting, so it does not make two sets of options differ.
impl PartialEq for Cancellation {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Drop for CancelOnDrop {
    fn drop(&mut self) {
        self.0.store(true, Ordering::Relaxed);
    }
}

/// When the work on a board must end, if ever.
#[derive(Clone, Copy, Default)]
pub struct Deadline<'a> {
    end: Option<Instant>,
    is_cancelled: Option<&'a IsCancelled>,
}

impl<'a> Deadline<'a> {
    pub fn new(time_limit: Option<Duration>, cancellation: &'a Cancellation) -> Self {
        let endless = Self { end: None, is_cancelled: cancellation.0.as_deref() };
        time_limit.map_or(endless, |limit| endless.within(limit))
    }

    /// This deadline, or the end of `limit` if that comes first.
    pub fn within(self, limit: Duration) -> Self {
        Self { end: self.end.into_iter().chain(Instant::now().checked_add(limit)).min(), ..self }
    }

    pub fn check(self) -> Result<(), StopReason> {
        let has_passed = self.end.is_some_and(|end| Instant::now() >= end);
        let is_cancelled = self.is_cancelled.is_some_and(|is_cancelled| is_cancelled());
        if has_passed || is_cancelled { Err(StopReason::TimeLimit) } else { Ok(()) }
    }
}

pub struct Budget<'a> {
    /// The evaluations so far, on the whole board.
    spent: u64,
    limit: u64,
    deadline: Deadline<'a>,
}

impl<'a> Budget<'a> {
    /// A budget that allows nothing yet, on a board that has had `spent` evaluations.
    pub fn after(spent: u64, deadline: Deadline<'a>) -> Self {
        Self { spent, limit: spent, deadline }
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
