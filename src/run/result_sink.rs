//! The interface between a run and the files that it produces.
//!
//! `play` and `collect` share one main loop, and differ in what they save. `play` saves a record of
//! each game, and `collect` saves each new board. Each of them implements [`ResultSink`].

use lightup_core::Level;

use super::agenda::SavedParts;
use super::error::RunError;
use super::explanation::Explanation;
use super::failure::Failure;
use super::game_in_progress::GameInProgress;
use super::history::History;
use super::locks::LockConflict;
use crate::files::WriteError;
use crate::records::{BatchName, Record};

/// Creates the games of a run, and saves their results.
///
/// The methods are listed in the order in which a run calls them. None of them waits for a lock.
/// They report the lock instead, and the run calls them again later. Where a method takes `batch`,
/// that is the name which the current round's records carry.
pub trait ResultSink {
    /// Checks that the files can be written, takes the locks for `levels`, and returns what is
    /// known about earlier games.
    fn prepare(
        &mut self,
        levels: &[Level],
        batch: Option<BatchName>,
    ) -> Result<History, PrepareError>;

    /// Creates a new game of `level`.
    fn begin_game(&mut self, level: Level, batch: Option<BatchName>) -> GameInProgress;

    /// Queues the result of a game that is over, for [`Self::save_next`] to write. Returns `Some`
    /// if the game shows that no more games can be played at its level.
    fn finish_game(&mut self, game: &mut GameInProgress) -> Option<LevelEnd>;

    /// Tries to write the oldest queued result. Returns `None` if the queue is empty.
    fn save_next(&mut self, if_locked: IfLocked) -> Option<SaveOutcome>;

    /// Releases the locks and closes the files that are not needed for playing the given levels.
    fn release_all_except(&mut self, _needed_levels: &[Level]) {}
}

/// Why [`ResultSink::prepare`] has failed.
pub enum PrepareError {
    /// Another run is playing the same games.
    OtherRun(LockConflict),
    /// Another program has locked the results file.
    Locked(WriteError),
    /// A file cannot be read or written, and waiting will not help.
    Failed(RunError),
}

/// Why no more games can be played at a level.
pub enum LevelEnd {
    /// The level's page offers no puzzle that is still wanted.
    Complete,
    /// The level still needs a game, but no puzzle can be played for it at present.
    Unplayable {
        cause: Failure,
        explanation: Explanation,
        /// The error that a batch should end with. This is `None` if a game was simply lost, which
        /// that game's own result already shows.
        error: Option<RunError>,
    },
}

/// What [`ResultSink::save_next`] does if another program has locked the file.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum IfLocked {
    /// Leave the result in the queue, and return [`SaveOutcome::Locked`].
    RetryLater,
    /// Treat the lock like any other write error.
    Fail,
}

/// What happened when [`ResultSink::save_next`] tried to write a result.
pub enum SaveOutcome {
    /// The file is locked, and the result is still in the queue.
    Locked(WriteError),
    /// `play` has finished with a game, whether or not all of it could be written.
    Game {
        level: Level,
        record: Box<Record>,
        saved_parts: SavedParts,
        /// Why a part of the game could not be written. This is `None` if everything was.
        error: Option<RunError>,
    },
    /// `collect` has written a board of this level.
    Board(Level),
    /// `collect` could not write a board.
    Failed(RunError),
}
