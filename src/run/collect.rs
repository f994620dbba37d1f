//! Gathering boards from a site, without playing them.

use std::collections::{HashSet, VecDeque};
use std::fs::File;
use std::path::Path;

use lightup_core::formats::{Entry, ParseError, Symbols};
use lightup_core::{Board, Level};

use super::coordinator::Coordinator;
use super::job::{Counted, Job};
use super::queue::Queue;
use super::retry::RunKind;
use super::task::Task;
use super::{BrowserWindow, Count, Plan, RunError, StopHandle, Window, Worker};
use crate::files::{Output, WriteError, read_limited};
use crate::input::{MAX_BYTES, read_entries};
use crate::play::{Ending, Game, Request};
use crate::records::journal::Journal;
use crate::records::{Ledger, Record};

const MAX_KNOWN_BOARDS_IN_A_ROW: u32 = 30;

/// A file of plain grids, and the boards in it.
pub struct Dataset {
    journal: Journal,
    boards: HashSet<Board>,
}

impl Dataset {
    pub fn open(path: &Path) -> Result<Self, RunError> {
        let boards = if path.is_file() { known_boards(path) } else { Ok(HashSet::new()) };
        let boards = boards.map_err(|cause| RunError::NotADataset { path: path.into(), cause })?;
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
            self.journal.add(board.to_string().as_bytes(), |file| match file.tail(2)?[..] {
                [] | [b'\n', b'\n'] => Ok(()),
                [.., b'\n'] => file.append(b"\n"),
                _ => file.append(b"\n\n"),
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
    let read = |bytes: &[u8]| read_entries(bytes, &Symbols::default(), &Default::default());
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

/// The worker that reads a board, and plays nothing.
pub struct Collector<'a>(pub BrowserWindow<'a>);

impl Worker for Collector<'_> {
    fn window(&mut self) -> &mut impl Window {
        &mut self.0
    }

    async fn attempt(&mut self, mut game: Game<'_>) {
        let tab = self.0.tab();
        let opened = game.open(&tab).await;
        game.end(&tab, opened.err().unwrap_or(Ending::NotPlayed)).await;
    }
}

/// Adds new boards to a dataset. On a resume, those that it has already count too. `on_board` is
/// called once each is on disk, with its level and the number of boards that were to be fetched.
pub async fn collect(
    dataset: &mut Dataset,
    plan: &std::sync::Arc<Plan>,
    workers: Vec<impl Worker>,
    stop: &StopHandle,
    on_board: impl FnMut(Level, u64),
) -> Result<(), RunError> {
    let options = &plan.options;
    let done = |level: Level| {
        if !options.resume {
            0
        } else if level.is_dated() {
            // A dated page has one board, which is fetched while the dataset has too few.
            matches!(options.count, Count::Games(count) if dataset.count(level) >= count.into())
                .into()
        } else {
            // A grid does not tell its difficulty, so the levels of a size share its boards evenly.
            let alike = options.levels.iter().filter(|other| other.size() == level.size());
            let later = alike.clone().filter(|&&other| other > level).count();
            (dataset.count(level) + later as u64) / alike.count() as u64
        }
    };
    let queue = Queue::new(&options.levels, options.count, done);
    let mut job = Collect {
        wanted: queue.games().unwrap_or(0),
        dataset,
        unsaved: VecDeque::new(),
        known_in_a_row: 0,
        on_board,
    };
    Coordinator::new(&mut job, queue, Ledger::default(), plan.clone(), RunKind::Batch, stop)
        .run(workers)
        .await
}

struct Collect<'a, F> {
    dataset: &'a mut Dataset,
    unsaved: VecDeque<(Level, Board)>,
    wanted: u64,
    known_in_a_row: u32,
    on_board: F,
}

impl<F> Collect<'_, F> {
    fn is_known(&self, board: &Board) -> bool {
        self.dataset.boards.contains(board) || self.unsaved.iter().any(|(_, new)| new == board)
    }
}

impl<F: FnMut(Level, u64)> Job for Collect<'_, F> {
    fn begin(&mut self, level: Level) -> Task {
        Task::new(Request::new(level), Record::default(), None)
    }

    fn finish(&mut self, task: &mut Task, _: &mut Ledger) -> Counted {
        let level = task.request.level;
        match &task.attempt.puzzle {
            Some(puzzle)
                if task.attempt.ending.error().is_none() && !self.is_known(&puzzle.board) =>
            {
                self.unsaved.push_back((level, puzzle.board.clone()));
                self.known_in_a_row = 0;
                Counted::Yes
            }
            _ if level.is_dated() => Counted::LevelIsOver,
            _ if task.attempt.ending.error().is_none() => {
                self.known_in_a_row += 1;
                Counted::No
            }
            _ => Counted::No,
        }
    }

    fn save(&mut self, mut may_wait: impl FnMut(&WriteError) -> bool) -> Result<bool, RunError> {
        while let Some((level, board)) = self.unsaved.front() {
            match self.dataset.add(board) {
                Ok(()) => (self.on_board)(*level, self.wanted),
                Err(error) if may_wait(&error) => return Ok(false),
                Err(error) => {
                    self.unsaved.clear();
                    return Err(error.into());
                }
            }
            self.unsaved.pop_front();
        }
        if self.known_in_a_row >= MAX_KNOWN_BOARDS_IN_A_ROW {
            return Err(RunError::NoNewBoards(std::mem::take(&mut self.known_in_a_row)));
        }
        Ok(true)
    }
}
