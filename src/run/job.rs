//! What a run is for: a batch, or collecting boards.

use lightup_core::Level;

use super::RunError;
use super::task::Task;
use crate::files::WriteError;
use crate::records::Ledger;

pub trait Job {
    fn begin(&mut self, level: Level) -> Task;

    /// Is called after each attempt.
    fn attempted(&mut self, _task: &Task) {}

    /// Takes a game's result, for [`Self::save`] to write.
    fn finish(&mut self, task: &mut Task, ledger: &mut Ledger) -> Counted;

    /// Writes the results that are not yet on disk, and says whether all now are. `may_wait` is
    /// asked about each error, and keeps the results for another try.
    fn save(&mut self, may_wait: impl FnMut(&WriteError) -> bool) -> Result<bool, RunError>;

    /// Is called once a level's last result is saved, with the failure that it was dropped for.
    fn end_level(&mut self, _level: Level, _failure: Option<String>) {}
}

/// Whether a finished game was one of those that were asked for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Counted {
    Yes,
    /// Another takes its place.
    No,
    /// No other game of its level can be played.
    LevelIsOver,
}
