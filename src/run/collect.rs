//! Gathering boards from a site, without playing them.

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
use super::result_sink::{IfLocked, LevelEnd, NotReady, ResultSink, Saved};
use super::stop::StopHandle;
use crate::clock::Now;
use crate::play::{Ending, Game, Request};
use crate::records::{BatchName, Dataset, Record};

const MAX_KNOWN_BOARDS_IN_A_ROW: u32 = 30;

/// The worker that reads a board, and plays nothing.
pub struct Collector<'a>(pub RealBrowser<'a>);

impl AttemptRunner for Collector<'_> {
    fn browser(&mut self) -> &mut impl ManagedBrowser {
        &mut self.0
    }

    async fn attempt(&mut self, mut game: Game<'_>) {
        let tab = self.0.tab();
        let opened = game.open(&tab).await;
        game.end(&tab, opened.err().unwrap_or(Ending::NotPlayed)).await;
    }
}

/// Adds new boards to a dataset. On a resume, those that it has already count too.
pub async fn collect(
    dataset: &mut Dataset,
    plan: &Arc<Plan>,
    workers: Vec<impl AttemptRunner>,
    stop: &StopHandle,
    observer: impl EventListener,
) -> Result<(), RunError> {
    let mut job = Collect { plan, dataset, unsaved: VecDeque::new(), known_in_a_row: 0 };
    let mut agenda = Agenda::new(plan.clone(), SavedAgenda::default(), Now::read());
    coordinate(Bookkeeper::new(plan.clone(), &mut agenda, &mut job, observer), workers, stop).await
}

struct Collect<'a> {
    plan: &'a Plan,
    dataset: &'a mut Dataset,
    unsaved: VecDeque<(Level, Board)>,
    known_in_a_row: u32,
}

impl Collect<'_> {
    fn is_known(&self, board: &Board) -> bool {
        self.dataset.contains(board) || self.unsaved.iter().any(|(_, new)| new == board)
    }

    /// A grid does not tell its difficulty, so the levels of a size share its boards evenly.
    fn share_of(&self, level: Level) -> u64 {
        let alike = self.plan.levels().iter().filter(|other| other.size() == level.size());
        let later = alike.clone().filter(|&&other| other > level).count();
        (self.dataset.count(level) + later as u64) / alike.count() as u64
    }

    fn after_known_board(&mut self) -> Option<LevelEnd> {
        self.known_in_a_row += 1;
        if self.known_in_a_row < MAX_KNOWN_BOARDS_IN_A_ROW {
            return None;
        }
        let error = RunError::NoNewBoards(std::mem::take(&mut self.known_in_a_row));
        let explanation = self.plan.explain(&error);
        Some(LevelEnd::Unplayable { cause: Failure::OtherPuzzle, explanation, error: Some(error) })
    }
}

impl ResultSink for Collect<'_> {
    fn prepare(&mut self, _: &[Level], _: Option<BatchName>) -> Result<History, NotReady> {
        let mut history = History::of_refusals(self.plan);
        let wanted = match self.plan.count() {
            Count::Games(wanted) if self.plan.resumes() => wanted,
            _ => return Ok(history),
        };
        for &level in self.plan.levels() {
            if !level.is_dated() {
                history.games.counted.insert(level, self.share_of(level));
            } else if self.dataset.count(level) >= wanted.into() {
                // A dated page has one board, which is fetched while the dataset has too few.
                history.complete.insert(level);
            }
        }
        Ok(history)
    }

    fn begin(&mut self, level: Level, _: Option<BatchName>) -> GameInProgress {
        GameInProgress::new(Request::new(level), Record::default(), None)
    }

    fn finish(&mut self, task: &mut GameInProgress) -> Option<LevelEnd> {
        let level = task.request.level;
        let (Ending::NotPlayed, Some(puzzle)) = (&task.attempt.ending, &task.attempt.puzzle) else {
            return level.is_dated().then(|| LevelEnd::Unplayable {
                cause: task.cause(),
                explanation: task.explain(self.plan),
                error: None,
            });
        };
        if !self.is_known(&puzzle.board) {
            self.known_in_a_row = 0;
            self.unsaved.push_back((level, puzzle.board.clone()));
            None
        } else if level.is_dated() {
            Some(LevelEnd::Complete)
        } else {
            self.after_known_board()
        }
    }

    fn save_next(&mut self, if_locked: IfLocked) -> Option<Saved> {
        let (level, board) = self.unsaved.front()?;
        let saved = match self.dataset.add(board) {
            Ok(()) => Saved::Board(*level),
            Err(error) if error.is_lock() && if_locked == IfLocked::Keep => {
                return Some(Saved::Locked(error));
            }
            Err(error) => Saved::Failed(error.into()),
        };
        self.unsaved.pop_front();
        Some(saved)
    }
}
