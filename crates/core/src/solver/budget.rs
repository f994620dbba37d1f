//! The limits on a search: its time, its number of evaluations and its memory.
//!
//! An *evaluation* is the scoring of one guess at the answer. A search checks its limits before
//! each evaluation.

use std::fmt;
use std::panic::RefUnwindSafe;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use super::StopReason;

/// A callback that returns true once the search should stop.
type IsCancelled = dyn Fn() -> bool + Send + Sync + RefUnwindSafe;

/// Lets a caller stop a search early. The default value never cancels the search.
#[derive(Clone, Default)]
pub struct Cancellation(Option<Arc<IsCancelled>>);

/// A guard that cancels a search when it is dropped. See [`Cancellation::on_drop`].
pub struct CancelOnDrop(Arc<AtomicBool>);

impl Cancellation {
    /// Returns a cancellation that stops the search once `is_cancelled` returns true.
    pub fn when(is_cancelled: impl Fn() -> bool + Send + Sync + RefUnwindSafe + 'static) -> Self {
        Self(Some(Arc::new(is_cancelled)))
    }

    /// Returns a cancellation and a guard. Dropping the guard stops the search.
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

/// All cancellations are equal, so that comparing two `SolveOptions` compares only their settings.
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

/// Says when the work on a board must stop: at a time limit, or when the caller cancels it.
/// The default deadline never expires.
#[derive(Clone, Copy, Default)]
pub struct Deadline<'a> {
    end: Option<Instant>,
    is_cancelled: Option<&'a IsCancelled>,
}

impl<'a> Deadline<'a> {
    /// Creates a deadline whose time limit, if there is one, starts to run now.
    pub fn new(time_limit: Option<Duration>, cancellation: &'a Cancellation) -> Self {
        let unlimited = Self { end: None, is_cancelled: cancellation.0.as_deref() };
        match time_limit {
            Some(limit) => unlimited.within(limit),
            None => unlimited,
        }
    }

    /// Returns a copy of this deadline that expires no later than `limit` from now.
    pub fn within(self, limit: Duration) -> Self {
        // A limit too long for the clock to represent will never be reached.
        let Some(limit_end) = Instant::now().checked_add(limit) else { return self };
        let end = match self.end {
            Some(own_end) => own_end.min(limit_end),
            None => limit_end,
        };
        Self { end: Some(end), ..self }
    }

    /// Returns [`StopReason::TimeLimit`] if the time is up or the caller has cancelled the work.
    pub fn check(self) -> Result<(), StopReason> {
        let has_passed = self.end.is_some_and(|end| Instant::now() >= end);
        let is_cancelled = self.is_cancelled.is_some_and(|is_cancelled| is_cancelled());
        if has_passed || is_cancelled { Err(StopReason::TimeLimit) } else { Ok(()) }
    }
}

/// Counts the evaluations of a search, and decides whether it may make another.
pub struct Budget<'a> {
    /// The number of evaluations so far, on the whole board.
    spent: u64,
    /// The search must stop when `spent` reaches this number.
    limit: u64,
    deadline: Deadline<'a>,
}

impl<'a> Budget<'a> {
    /// Creates a budget for a board on which `spent` evaluations have already been made. The
    /// budget allows no more until [`Self::allow`] is called.
    pub fn after(spent: u64, deadline: Deadline<'a>) -> Self {
        Self { spent, limit: spent, deadline }
    }

    /// Allows exactly this many further evaluations, whatever was left before.
    pub fn allow(&mut self, evaluations: u64) {
        self.limit = self.spent.saturating_add(evaluations);
    }

    /// Counts one evaluation.
    pub fn spend(&mut self) {
        self.spent += 1;
    }

    pub fn spent(&self) -> u64 {
        self.spent
    }

    pub fn left(&self) -> u64 {
        self.limit - self.spent
    }

    /// Returns `Ok` if another evaluation is allowed, and otherwise the reason to stop.
    pub fn check(&self) -> Result<(), StopReason> {
        if self.spent < self.limit { self.deadline.check() } else { Err(StopReason::Budget) }
    }
}

/// Returns the population size to use when each member stores this many `coordinates`. That is the
/// `requested` size, reduced if necessary to fit in about 128 MB, and at least 1.
pub fn population_within_memory(requested: usize, coordinates: usize) -> usize {
    /// A coordinate takes up to 8 bytes, so this many take 128 MB.
    const MAX_TOTAL_COORDINATES: usize = 1 << 24;
    /// A member with very few coordinates still needs memory, so it counts as having this many.
    const MIN_COORDINATES_PER_MEMBER: usize = 16;

    let largest = MAX_TOTAL_COORDINATES / coordinates.max(MIN_COORDINATES_PER_MEMBER);
    requested.min(largest).max(1)
}
