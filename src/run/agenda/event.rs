//! The events of a run.
//!
//! Each event goes first to the agenda, which decides what is played next. It then goes to the
//! run's listener, which prints it, updates the status file or sends a notice.

use jiff::Timestamp;
use lightup_core::Level;
use tokio::time::Instant;

use super::fault::Fault;
use crate::records::{Record, Refusal};
use crate::run::error::RunError;
use crate::run::history::History;
use crate::site::PuzzleKey;

/// Something that has happened in a run.
#[derive(Clone, Copy)]
pub enum Event<'a> {
    /// The heartbeat, which is sent at a fixed interval to show that the run is alive.
    Tick,
    /// A round has begun. The timestamp is the start of the round's period.
    RoundBegan(Timestamp),
    /// The run is ready to play `levels`: its files can be written, it holds the locks for those
    /// levels, and it has read the earlier games from the results file into `history`.
    Prepared { levels: &'a [Level], history: &'a History },
    /// The file that holds the site's latest challenge or block has new contents. Another run may
    /// have written them.
    RefusalRead(&'a Refusal),
    /// A browser was started only to check that it can be, and the check passed.
    BrowserChecked,
    /// An attempt at a game has ended, successfully or not.
    Attempted(&'a AttemptReport),
    /// Something has failed outside an attempt, such as writing a file.
    Failed(&'a Fault),
    /// A game is over, and the run has tried to save it.
    GameEnded(EndedGame<'a>),
    /// `collect` has saved a new board.
    BoardCollected(Level),
    /// This level needs no more games. Usually its page offers only dated puzzles that are won.
    NothingLeft(Level),
    /// The agenda has given up on a fault. A batch returns the error when it ends, whereas a
    /// schedule tries again later.
    GaveUp(&'a RunError),
    /// A schedule has closed its browsers, and has nothing to do until this time.
    Resting(Timestamp),
}

/// A game that is over, with its record.
#[derive(Clone, Copy)]
pub struct EndedGame<'a> {
    pub level: Level,
    pub record: &'a Record,
    /// Which parts of the game were written to disk.
    pub saved_parts: SavedParts,
}

/// Which parts of a finished game were written to disk.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SavedParts {
    /// The record was written, and so was every file that was asked for.
    Everything,
    /// The record was written, but the screenshot or another file of the game could not be.
    OnlyRecord,
    /// The record could not be appended to the results file.
    NoRecord,
}

/// What the agenda needs to know about one attempt at a game.
#[derive(Debug)]
pub struct AttemptReport {
    pub level: Level,
    /// When the attempt began.
    pub started: Instant,
    /// Whether the attempt had a browser. This is `false` if none could be started.
    pub had_browser: bool,
    /// Whether the site showed a board, even if it was not the wanted one.
    pub saw_board: bool,
    /// The randomly dealt puzzle that this game has played up to its submission. No other game may
    /// play that puzzle.
    pub reserved_puzzle: Option<PuzzleKey>,
    /// The dated puzzle that the attempt meant to play, if the game did not get as far as
    /// submitting it. Other dates are then tried first.
    pub missed_date: Option<PuzzleKey>,
    pub result: AttemptResult,
}

/// How an attempt at a game ended.
#[derive(Debug)]
pub enum AttemptResult {
    Won,
    /// The puzzle was read but not submitted, because it was not meant to be played or because the
    /// solver found no answer.
    NotSubmitted,
    /// The site judged the answer, and did not accept it.
    Rejected(Fault),
    /// The attempt ended in an error.
    Failed(Fault),
    /// The attempt shows nothing about the state of the site or the browser. The run was stopped,
    /// another game ran into an outage, or the driver had no room for one more browser.
    Inconclusive,
}
