//! The locks that keep two runs on one results file from playing the same games.

use std::io;

use lightup_core::Level;

use super::plan::Plan;
use crate::lock::LockFile;
use crate::records::Store;

#[derive(Default)]
pub struct Claims {
    /// A resume needs it alone. Batches that start anew share it.
    batch: Option<LockFile>,
    dated_levels: Vec<(Level, LockFile)>,
    /// The dated levels that this run has had to wait for. The other run may have won them.
    pub contested: Vec<Level>,
}

/// What another run has claimed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Conflict {
    Batch,
    Level(Level),
}

impl Claims {
    /// Takes all the locks or none, so that no two runs can wait for each other.
    pub fn take(
        &mut self,
        store: &Store,
        plan: &Plan,
        levels: &[Level],
    ) -> io::Result<Option<Conflict>> {
        self.keep_only(&[]);
        let batch = if plan.resumes() {
            let Some(lock) = store.lock_batch(plan.key())? else {
                return Ok(Some(Conflict::Batch));
            };
            Some(lock)
        } else {
            store.share_batch(plan.key())?
        };

        let mut dated_levels = Vec::new();
        let mut conflict = None;
        for &level in levels.iter().filter(|level| level.is_dated()) {
            if let Some(lock) = store.lock_level(plan.key(), level)? {
                dated_levels.push((level, lock));
                continue;
            }
            conflict.get_or_insert(Conflict::Level(level));
            if !self.contested.contains(&level) {
                self.contested.push(level);
            }
        }
        if conflict.is_none() {
            self.batch = batch;
            self.dated_levels = dated_levels;
        }
        Ok(conflict)
    }

    /// Frees the other levels, and with the last of them the batch.
    pub fn keep_only(&mut self, levels: &[Level]) {
        self.dated_levels.retain(|(level, _)| levels.contains(level));
        if levels.is_empty() {
            self.batch = None;
        }
    }
}
