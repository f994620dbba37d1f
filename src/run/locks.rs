//! The lock files that keep two runs with the same results file from playing the same games.
//!
//! There is one lock for each kind of batch (its site, levels and solver settings), and one for
//! each *dated* level: the daily, weekly and monthly.

use std::io;

use lightup_core::Level;

use super::plan::Plan;
use crate::lock::LockFile;
use crate::records::Store;

/// The locks that this run holds.
#[derive(Default)]
pub struct RunLocks {
    /// The lock on the batch. A run with `--resume` holds it exclusively, and new batches share it.
    batch: Option<LockFile>,
    /// The exclusive lock on each dated level that this run is playing.
    dated_levels: Vec<(Level, LockFile)>,
    /// The dated levels whose locks this run has had to wait for. The run that held such a lock may
    /// have won the level's puzzle in the meantime.
    pub awaited_levels: Vec<Level>,
}

/// A lock that this run needs, and that another run holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LockConflict {
    Batch,
    Level(Level),
}

impl RunLocks {
    /// Tries to take the locks for playing `levels`, without waiting. Returns `None` on success,
    /// and otherwise the first lock that another run holds.
    ///
    /// The run ends up with all the locks or with none, so that two runs cannot deadlock.
    pub fn try_take(
        &mut self,
        store: &Store,
        plan: &Plan,
        levels: &[Level],
    ) -> io::Result<Option<LockConflict>> {
        self.dated_levels.clear();
        self.batch = None;

        let batch = if plan.resumes() {
            let Some(lock) = store.lock_batch(plan.key())? else {
                return Ok(Some(LockConflict::Batch));
            };
            Some(lock)
        } else {
            // A new batch plays games of its own, so it goes ahead even if it gets no lock.
            store.share_batch(plan.key())?
        };

        let mut dated_levels = Vec::new();
        let mut first_conflict = None;
        for &level in levels.iter().filter(|level| level.is_dated()) {
            if let Some(lock) = store.lock_level(plan.key(), level)? {
                dated_levels.push((level, lock));
                continue;
            }
            if first_conflict.is_none() {
                first_conflict = Some(LockConflict::Level(level));
            }
            if !self.awaited_levels.contains(&level) {
                self.awaited_levels.push(level);
            }
        }

        // After a conflict, the locks that were taken are dropped here, which releases them.
        if first_conflict.is_none() {
            self.batch = batch;
            self.dated_levels = dated_levels;
        }
        Ok(first_conflict)
    }

    /// Releases the locks of the levels that are not in `needed_levels`. If no level is needed, the
    /// lock on the batch is released too.
    pub fn release_all_except(&mut self, needed_levels: &[Level]) {
        self.dated_levels.retain(|(level, _)| needed_levels.contains(level));
        if needed_levels.is_empty() {
            self.batch = None;
        }
    }
}
