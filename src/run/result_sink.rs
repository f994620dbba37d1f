//! What a run is for: playing games, or collecting boards.

use lightup_core::Level;

use super::agenda::Kept;
use super::claims::Conflict;
use super::error::RunError;
use super::explanation::Explanation;
use super::failure::Failure;
use super::game_in_progress::GameInProgress;
use super::history::History;
use crate::files::WriteError;
use crate::records::{BatchName, Record};

/// The coordinator calls these in their order here. None of them waits.
pub trait ResultSink {
    /// Checks the places to write to, takes the locks for `levels`, and reads the earlier games.
    fn prepare(&mut self, levels: &[Level], batch: Option<BatchName>) -> Result<History, NotReady>;

    fn begin(&mut self, level: Level, batch: Option<BatchName>) -> GameInProgress;

    /// Takes a game that is over, and keeps its result for [`Self::save_next`]. If the game shows
    /// that its level can get no further, that is returned.
    fn finish(&mut self, task: &mut GameInProgress) -> Option<LevelEnd>;

    /// Writes the oldest result that is not yet on disk. It gives `None` if there is none.
    fn save_next(&mut self, if_locked: IfLocked) -> Option<Saved>;

    /// Frees the locks and the files that the other levels needed.
    fn keep_only(&mut self, _levels: &[Level]) {}
}

pub enum NotReady {
    /// Another run is playing the same games.
    Claimed(Conflict),
    /// Another program holds the lock of the results file.
    Locked(WriteError),
    Failed(RunError),
}

pub enum LevelEnd {
    /// Its page offers nothing that is still wanted.
    Complete,
    /// It lacks a game that cannot be had now. A game that was simply lost has no `error`.
    Unplayable { cause: Failure, explanation: Explanation, error: Option<RunError> },
}

/// What becomes of a result while another program holds the lock of its file.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum IfLocked {
    Keep,
    Fail,
}

pub enum Saved {
    /// The result is kept for another try.
    Locked(WriteError),
    /// There is an `error` unless everything was kept.
    Game {
        level: Level,
        record: Box<Record>,
        kept: Kept,
        error: Option<RunError>,
    },
    Board(Level),
    Failed(RunError),
}
