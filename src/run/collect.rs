//! The `collect` command, which gathers boards from a site without playing them.
//!
//! It uses the same main loop as `play`, so each page that it opens is called a game. The worker
//! ([`Collector`]) only reads the board, and the sink ([`BoardSink`]) adds new boards to a
//! [`Dataset`], which is a text file of grids. A *dated* level (the daily, weekly or monthly) shows
//! the same board on every visit, whereas any other level deals a random one.

use std::collections::VecDeque;
use std::sync::Arc;

use lightup_core::{Board, Level};

use super::agenda::{Agenda, SavedAgenda};
use super::attempt_runner::{AttemptRunner, ManagedBrowser, RealBrowser};
use super::bookkeeper::{Bookkeeper, EventListener};
use super::coordinator::coordinate;
use super::error::RunError;
use super::failure::Failure;
use super::game_in_progress::GameInProgress;
use super::history::History;
use super::options::Count;
use super::plan::Plan;
use super::result_sink::{IfLocked, LevelEnd, PrepareError, ResultSink, SaveOutcome};
use super::stop::StopHandle;
use crate::clock::Now;
use crate::play::{Ending, Game, Request};
use crate::records::{BatchName, Dataset, Record};

/// After this many duplicates in a row, the site is assumed to have no new boards left.
const MAX_DUPLICATES_IN_A_ROW: u32 = 30;

/// The [`AttemptRunner`] that opens a puzzle and reads its board, but plays nothing.
pub struct Collector<'a>(pub RealBrowser<'a>);

impl AttemptRunner for Collector<'_> {
    fn browser(&mut self) -> &mut impl ManagedBrowser {
        &mut self.0
    }

    async fn attempt(&mut self, mut game: Game<'_>) {
        let tab = self.0.tab();
        let ending = match game.open(&tab).await {
            Ok(_board) => Ending::NotPlayed,
            Err(ending) => ending,
        };
        game.end(&tab, ending).await;
    }
}

/// Adds the plan's number of new boards of each level to `dataset`. With `--resume`, the boards
/// that the dataset already has count towards that number.
pub async fn collect(
    dataset: &mut Dataset,
    plan: &Arc<Plan>,
    runners: Vec<impl AttemptRunner>,
    stop: &StopHandle,
    listener: impl EventListener,
) -> Result<(), RunError> {
    let mut sink = BoardSink { plan, dataset, unsaved: VecDeque::new(), duplicates_in_a_row: 0 };
    let mut agenda = Agenda::new(plan.clone(), SavedAgenda::default(), Now::read());
    let bookkeeper = Bookkeeper::new(plan.clone(), &mut agenda, &mut sink, listener);
    coordinate(bookkeeper, runners, stop).await
}

/// The [`ResultSink`] that adds each new board to a dataset, and skips duplicates.
struct BoardSink<'a> {
    plan: &'a Plan,
    dataset: &'a mut Dataset,
    /// The new boards that are waiting to be written, the oldest first.
    unsaved: VecDeque<(Level, Board)>,
    /// How many duplicates the site has sent since the last new board.
    duplicates_in_a_row: u32,
}

impl BoardSink<'_> {
    fn is_duplicate(&self, board: &Board) -> bool {
        self.dataset.contains(board) || self.unsaved.iter().any(|(_, queued)| queued == board)
    }

    /// Returns how many of the dataset's boards count for `level`.
    ///
    /// A grid does not show its difficulty. So the boards of one size are divided evenly among the
    /// plan's levels of that size, and the easier levels get the remainder.
    fn boards_credited_to(&self, level: Level) -> u64 {
        let same_size = || self.plan.levels().iter().filter(|other| other.size() == level.size());
        let levels = same_size().count() as u64;
        let harder_levels = same_size().filter(|&&other| other > level).count() as u64;
        let boards = self.dataset.count(level);
        // Adding `harder_levels` rounds the easier levels' shares up. For example, three levels
        // share 7 boards as (7 + 2) / 3 = 3, (7 + 1) / 3 = 2 and (7 + 0) / 3 = 2.
        (boards + harder_levels) / levels
    }

    /// Counts a duplicate board. Returns `Some` to end the level if there are too many in a row.
    fn count_duplicate(&mut self) -> Option<LevelEnd> {
        self.duplicates_in_a_row += 1;
        if self.duplicates_in_a_row < MAX_DUPLICATES_IN_A_ROW {
            return None;
        }
        let error = RunError::NoNewBoards(self.duplicates_in_a_row);
        self.duplicates_in_a_row = 0;
        let explanation = self.plan.explain(&error);
        Some(LevelEnd::Unplayable { cause: Failure::OtherPuzzle, explanation, error: Some(error) })
    }

    /// Handles a game that ended without a board. A dated level then ends, and any other level
    /// goes on with another puzzle.
    fn level_end_after_failure(&self, game: &GameInProgress) -> Option<LevelEnd> {
        if !game.request.level.is_dated() {
            return None;
        }
        Some(LevelEnd::Unplayable {
            cause: game.cause_of_loss(),
            explanation: game.explain(self.plan),
            error: None,
        })
    }
}

impl ResultSink for BoardSink<'_> {
    fn prepare(&mut self, _: &[Level], _: Option<BatchName>) -> Result<History, PrepareError> {
        let mut history = History::read_refusal_only(self.plan);
        // The boards in the dataset matter only if `--resume` is to reach a fixed count.
        let wanted_boards = match self.plan.count() {
            Count::Games(count) if self.plan.resumes() => u64::from(count),
            _ => return Ok(history),
        };
        for &level in self.plan.levels() {
            if !level.is_dated() {
                history.games.counted.insert(level, self.boards_credited_to(level));
            } else if self.dataset.count(level) >= wanted_boards {
                // A dated level adds one board in each run, until the dataset has enough of them.
                history.complete.insert(level);
            }
        }
        Ok(history)
    }

    fn begin_game(&mut self, level: Level, _: Option<BatchName>) -> GameInProgress {
        // `collect` writes no records, so the game needs no template and no place to store one.
        GameInProgress::new(Request::new(level), Record::default(), None)
    }

    fn finish_game(&mut self, game: &mut GameInProgress) -> Option<LevelEnd> {
        let level = game.request.level;
        // `NotPlayed` is how a successful attempt of the collector ends.
        let (Ending::NotPlayed, Some(puzzle)) = (&game.attempt.ending, &game.attempt.puzzle) else {
            return self.level_end_after_failure(game);
        };
        if !self.is_duplicate(&puzzle.board) {
            self.duplicates_in_a_row = 0;
            self.unsaved.push_back((level, puzzle.board.clone()));
            None
        } else if level.is_dated() {
            Some(LevelEnd::Complete)
        } else {
            self.count_duplicate()
        }
    }

    fn save_next(&mut self, if_locked: IfLocked) -> Option<SaveOutcome> {
        let (level, board) = self.unsaved.front()?;
        let outcome = match self.dataset.add(board) {
            Ok(()) => SaveOutcome::Board(*level),
            Err(error) if error.is_locked() && if_locked == IfLocked::RetryLater => {
                return Some(SaveOutcome::Locked(error));
            }
            Err(error) => SaveOutcome::Failed(error.into()),
        };
        self.unsaved.pop_front();
        Some(outcome)
    }
}
