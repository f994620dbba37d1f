//! Gathering boards from a site, without playing them.

use std::collections::HashSet;
use std::fs::File;
use std::path::Path;

use super::batch::{Purpose, run_job};
use super::coordinator::{Job, Task};
use super::schedule::Schedule;
use super::{BatchOptions, Count, PlayError, RunError, StopHandle};
use crate::files::{Output, WriteError, read_limited};
use crate::input::{MAX_BYTES, read_entries};
use crate::play::{Attempt, Request};
use crate::puzzle::Board;
use crate::puzzle::formats::{Entry, ParseError, Symbols};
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

/// The boards in the file, which must be plain grids, and stay so when another is added.
fn known_boards(path: &Path) -> Result<HashSet<Board>, ParseError> {
    let bytes = File::open(path).and_then(|file| read_limited(file, MAX_BYTES));
    let bytes = bytes.map_err(ParseError::new)?;
    if bytes.trim_ascii().is_empty() {
        return Ok(HashSet::new());
    }
    let read = |bytes: &[u8]| read_entries(bytes, &Symbols::default());
    let entries = read(&bytes)?;
    let is_plain = |entry: &Entry| entry.is_plain_grid;
    let can_grow = read(&[&bytes, &b"\n\n...\n...\n"[..]].concat())
        .is_ok_and(|longer| longer.len() == entries.len() + 1 && longer.iter().all(is_plain));
    let boards = entries.into_iter().map(Entry::into_board).collect::<Result<_, _>>()?;
    if !can_grow || bytes.contains(&0) {
        return Err(ParseError::new("it is not a text file of plain grids in UTF-8"));
    }
    Ok(boards)
}

/// Adds new boards to a dataset. With `options.resume`, those that it already has count too.
///
/// `on_board` is called once each is on disk, with its level and the number of boards that were to be fetched.
pub async fn collect(
    dataset: &mut Dataset,
    options: &BatchOptions,
    stop: &StopHandle,
    on_board: impl FnMut(Level, u64),
) -> Result<(), PlayError> {
    let done = |level: Level| match options.count {
        _ if !options.resume => 0,
        // A dated page has one board, which is fetched while the dataset has too few.
        Count::Games(wanted) if level.is_dated() => (dataset.count(level) >= wanted.into()).into(),
        // A grid does not tell its difficulty, so the levels of a size share its boards evenly.
        _ => {
            let alike: Vec<_> =
                options.levels.iter().filter(|it| it.size() == level.size()).collect();
            let later = alike.iter().rev().position(|&&it| it == level).unwrap_or(0);
            (dataset.count(level) + later as u64) / alike.len() as u64
        }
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

impl<F: FnMut(Level, u64)> Job for Collect<'_, F> {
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
                (self.on_board)(task.request.level, self.wanted);
            }
            _ if task.request.level.is_dated() => {}
            _ => self.schedule.put_back(task.request.level),
        }
        Ok(())
    }
}
