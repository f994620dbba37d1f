//! All that can happen to a run. The agenda gets each event first, and then the observers do.

use jiff::Timestamp;
use lightup_core::Level;
use tokio::time::Instant;

use super::fault::Fault;
use crate::records::{Record, Refusal};
use crate::run::error::RunError;
use crate::run::history::History;
use crate::site::PuzzleKey;

#[derive(Clone, Copy)]
pub enum Event<'a> {
    /// The heartbeat, which comes whatever else does.
    Tick,
    /// A round has begun, for the period that began at this time.
    RoundBegan(Timestamp),
    /// The files can be written, the locks for `levels` are taken, and the records are read.
    Prepared {
        levels: &'a [Level],
        history: &'a History,
    },
    /// The site's refusal was read from beside the results file, where any run may have put it.
    RefusalRead(&'a Refusal),
    /// A browser that was opened only as a check has started.
    BrowserChecked,
    Attempted(&'a AttemptReport),
    /// Something has failed outside an attempt, such as a write.
    Failed(&'a Fault),
    GameEnded(EndedGame<'a>),
    /// `collect` has saved a new board.
    BoardCollected(Level),
    /// A dated level's page offers nothing that is still wanted.
    NothingLeft(Level),
    /// The agenda has given up on a fault. A batch returns such an error, and a schedule goes on.
    GaveUp(&'a RunError),
    /// A schedule has closed its browsers, and has nothing to do until this time.
    Resting(Timestamp),
}

#[derive(Clone, Copy)]
pub struct EndedGame<'a> {
    pub level: Level,
    pub record: &'a Record,
    pub kept: Kept,
}

/// How much of a game is on disk, of all that was to be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kept {
    Everything,
    /// Its picture, or another file of its own, could not be written.
    OnlyRecord,
    /// The results file has not taken its record.
    NoRecord,
}

/// One attempt at a game, as far as it matters to the other games.
#[derive(Debug)]
pub struct AttemptReport {
    pub level: Level,
    pub started: Instant,
    pub had_browser: bool,
    pub saw_board: bool,
    /// The ordinary puzzle that it took as far as Done, which no other game may take.
    pub taken: Option<PuzzleKey>,
    /// The date that it set out to play, and did not take as far as Done.
    pub missed: Option<PuzzleKey>,
    pub result: AttemptResult,
}

#[derive(Debug)]
pub enum AttemptResult {
    Won,
    /// The puzzle was read and got no Done: it was not to be played, or no answer was found.
    Read,
    Rejected(Fault),
    Failed(Fault),
    /// It says nothing of the site or the browser. The run was stopped, another game met an outage,
    /// or the driver has no place for one more job.
    Inconclusive,
}
