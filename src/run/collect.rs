//! Gathering boards from a site, without playing them.

use std::collections::HashSet;
use std::fs::File;
use std::path::Path;

use super::batch::{Purpose, run_job};
use super::coordinator::{Job, Task};
use super::schedule::Schedule;
use super::{BatchOptions, Count, PlayError, RunError, StopHandle};
use crate::files::{Output, WriteError, read_limited};
use crate::input::{MAX_BYTES, read_boards};
use crate::play::{Attempt, Request};
use crate::puzzle::Board;
use crate::puzzle::formats::ParseError;
use crate::records::journal::Journal;
use crate::site::Level;

/// A file of plain grids, and the boards in it.
pub struct Dataset {
    journal: Journal,
    boards: HashSet<Board>,
}

impl Dataset {
    pub fn open(path: &Path) -> Result<Self, PlayError> {
        let boards = if path.is_file() { known_boards(path) } else { Ok(HashSet::new()) };
        let boards =
            boards.map_err(|source| RunError::NotADataset { path: path.into(), source })?;
        let journal = Journal::open(path).map_err(Output::Product.error(path));
        Ok(Self { journal: journal.map_err(RunError::Unwritable)?, boards })
    }

    /// How many distinct boards have the size of `level`.
    pub fn count(&self, level: Level) -> u64 {
        let fits = |board: &&Board| (board.width(), board.height()) == level.size().dimensions();
        self.boards.iter().filter(fits).count() as u64
    }

    fn add(&mut self, board: &Board) -> Result<(), WriteError> {
        // A blank line goes between boards.
        let saved =
            self.journal.add(board.to_string().as_bytes(), |journal| match journal.tail(2)?[..] {
                [] | [b'\n', b'\n'] => Ok(()),
                [.., b'\n'] => journal.append(b"\n"),
                _ => journal.append(b"\n\n"),
            });
        saved.map_err(Output::Product.error(self.journal.path()))?;
        self.boards.insert(board.clone());
        Ok(())
    }
}

/// The boards in the file, which must be of a kind that a plain grid can be added to.
fn known_boards(path: &Path) -> Result<HashSet<Board>, ParseError> {
    let bytes = File::open(path).and_then(|file| read_limited(file, MAX_BYTES));
    let bytes = bytes.map_err(ParseError::new)?;
    match str::from_utf8(&bytes).map(str::trim) {
        Ok("") => Ok(HashSet::new()),
        Ok(text) if !text.contains('\0') && !text.starts_with('<') => {
            read_boards(&bytes)?.into_iter().collect()
        }
        _ => Err(ParseError::new("it is not a text file of boards in UTF-8")),
    }
}

/// Adds new boards to a dataset. With `options.resume`, those that it already has count too.
///
/// `on_board` is called once each is on disk, with the number of boards that were to be fetched.
pub async fn collect(
    dataset: &mut Dataset,
    options: &BatchOptions,
    stop: &StopHandle,
    on_board: impl FnMut(u64),
) -> Result<(), PlayError> {
    let done = |level: Level| match options.count {
        _ if !options.resume => 0,
        // A dated page has one board, which is fetched while the dataset has too few.
        Count::Games(wanted) if level.is_dated() => (dataset.count(level) >= wanted.into()).into(),
        _ => dataset.count(level),
    };
    let schedule = Schedule::new(&options.levels, options.count, done);
    let mut job = Collect { wanted: schedule.games().unwrap_or(0), dataset, schedule, on_board };
    Ok(run_job(&mut job, options, Purpose::Read, stop).await?)
}

struct Collect<'a, F> {
    dataset: &'a mut Dataset,
    schedule: Schedule,
    wanted: u64,
    on_board: F,
}

impl<F: FnMut(u64)> Job for Collect<'_, F> {
    fn next(&mut self) -> Option<Request> {
        self.schedule.next().map(Request::new)
    }

    fn is_known(&self, board: &Board) -> bool {
        self.dataset.boards.contains(board)
    }

    fn finish(&mut self, task: &Task, attempt: &mut Attempt) -> Result<(), RunError> {
        match &attempt.puzzle {
            Some(puzzle) if !self.is_known(&puzzle.board) => {
                self.dataset.add(&puzzle.board)?;
                (self.on_board)(self.wanted);
            }
            _ if task.request.level.is_dated() => {}
            _ => self.schedule.put_back(task.request.level),
        }
        Ok(())
    }
}
