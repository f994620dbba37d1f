//! Saves the games of `play`: each game's record in the results file, and its screenshot, page and
//! step log in the screenshots folder.
//!
//! A *dated* level is the daily, weekly or monthly. Its page has one puzzle for each date, so a
//! lost game there cannot be replaced by another puzzle, as it can on an ordinary level. A game
//! *counts* towards `--count` unless it ended in an error, and a dated one counts only if it is
//! won.

use std::collections::{HashMap, VecDeque};
use std::sync::Arc;

use lightup_core::Level;
use tracing::{info, warn};

use super::agenda::SavedParts;
use super::error::RunError;
use super::explanation::Explanation;
use super::failure::Failure;
use super::game_in_progress::GameInProgress;
use super::history::History;
use super::locks::RunLocks;
use super::plan::Plan;
use super::result_sink::{IfLocked, LevelEnd, PrepareError, ResultSink, SaveOutcome};
use crate::files::{Output, WriteError};
use crate::play::{Ending, Request};
use crate::records::pending::PendingFile;
use crate::records::results::ResultsFile;
use crate::records::{BatchName, KeepScreenshots, Outcome, Record, ResultsError, Store, save_new};
use crate::site::{Puzzle, PuzzleKey};

/// The free disk space, in bytes, that is required before any game starts. It is twice the size of
/// a screenshot of a 25x25 board. The space is checked in advance because a dated puzzle is never
/// played again once it is won, so a screenshot that could not be saved is lost for good.
const MIN_SCREENSHOT_SPACE: usize = 128 * 1024;

/// The [`ResultSink`] that turns each finished game into a record and its files.
pub struct Recorder {
    plan: Arc<Plan>,
    /// The results file. It is open only while there are games to play, or while the run waits for
    /// the file's lock.
    results: Option<ResultsFile>,
    locks: RunLocks,
    /// The free disk space that is required, in bytes. It grows to the largest screenshot so far.
    screenshot_space: usize,
    /// The records that are waiting to be appended to the results file, the oldest first.
    unsaved: VecDeque<UnsavedRecord>,
    /// For `--date all`, why each level's most recent loss happened. The level goes on with its
    /// other dates, and the loss is reported when none is left.
    lost_dates: HashMap<Level, LostDate>,
}

/// A record that is not in the results file yet.
struct UnsavedRecord {
    level: Level,
    record: Record,
    /// The temporary file that holds a copy of the record, in case the process is killed.
    pending: PendingFile,
    /// The error, if the game's screenshot or another of its files could not be written.
    file_error: Option<WriteError>,
}

/// Why the game for one date of a dated level was not won.
struct LostDate {
    cause: Failure,
    explanation: Explanation,
}

impl Recorder {
    pub fn new(plan: Arc<Plan>) -> Self {
        Self {
            plan,
            results: None,
            locks: RunLocks::default(),
            screenshot_space: MIN_SCREENSHOT_SPACE,
            unsaved: VecDeque::new(),
            lost_dates: HashMap::new(),
        }
    }

    /// Opens the results file, and takes the locks that keep other runs from playing `levels`. It
    /// then appends any records that a killed run has left in pending files.
    fn open_results(&mut self, store: &Store, levels: &[Level]) -> Result<(), PrepareError> {
        let results = match &mut self.results {
            Some(results) => results,
            None => self.results.insert(ResultsFile::open(store).map_err(to_prepare_error)?),
        };
        if self.plan.is_resumable() && !levels.is_empty() {
            match self.locks.try_take(store, &self.plan, levels) {
                Ok(None) => {}
                Ok(Some(conflict)) => return Err(PrepareError::OtherRun(conflict)),
                Err(error) => warn!("cannot keep other runs from resuming this batch: {error}"),
            }
        }
        results.recover().map_err(|error| to_prepare_error(error.into()))
    }

    /// Logs where a resumed batch continues, or that `--resume` has found nothing to continue.
    fn log_resume(&self, store: &Store, history: &History) {
        let earlier_games = history.games.total();
        if let Some(name) = history.batch
            && earlier_games > 0
        {
            info!("Resuming after game {earlier_games} of batch {name}.");
            return;
        }

        // Only the games of ordinary levels are counted, so only they can be found missing.
        let has_ordinary_level = self.plan.levels().iter().any(|level| !level.is_dated());
        if self.plan.resumes() && !self.plan.is_schedule() && has_ordinary_level {
            let path = store.path().display();
            info!("{path} holds no games of such a batch, so it starts anew.");
        }
    }

    /// Returns why a level ends when its page offers no puzzle that may be played. `shown` is the
    /// puzzle on that page.
    fn level_end_without_puzzle(&mut self, game: &GameInProgress, shown: &Puzzle) -> LevelEnd {
        let Request { level, ledger, any_date, .. } = &game.request;
        let mut wanted = vec![shown.key(*level)];
        if *any_date {
            wanted.extend(
                shown.dates.iter().map(|date| PuzzleKey { level: *level, name: date.clone() }),
            );
        }
        let first_not_won = wanted.into_iter().find(|key| !ledger.is_won(key));
        let Some(PuzzleKey { name: date_or_board, .. }) = first_not_won else {
            return LevelEnd::Complete;
        };

        // A wanted puzzle is not won, and yet may not be played. Either this run has just lost it,
        // or it has used up its submissions for the day.
        if let Some(LostDate { cause, explanation }) = self.lost_dates.remove(level) {
            return LevelEnd::Unplayable { cause, explanation, error: None };
        }
        let puzzle = match shown.id {
            Some(id) => id.to_string(),
            None => date_or_board,
        };
        let error = RunError::DonesSpent { level: *level, puzzle };
        let explanation = self.plan.explain(&error);
        LevelEnd::Unplayable { cause: Failure::DonesSpent, explanation, error: Some(error) }
    }

    /// Handles a game that does not count. Returns `None` if another game can take its place, and
    /// otherwise the reason why its level ends.
    fn level_end_after_uncounted_game(&mut self, game: &GameInProgress) -> Option<LevelEnd> {
        let request = &game.request;
        let cause = game.cause_of_loss();
        let explanation = game.explain(&self.plan);
        if request.any_date {
            self.lost_dates.insert(request.level, LostDate { cause, explanation });
            return None;
        }

        // A puzzle that was requested by its ID, and got no verdict, may have been won. Playing it
        // again could win it more often than the user asked for.
        let may_be_won = request.id.is_some() && game.lacks_verdict();
        if request.level.is_dated() || may_be_won {
            Some(LevelEnd::Unplayable { cause, explanation, error: None })
        } else {
            None
        }
    }

    /// Writes the game's screenshot, page and step log, as far as they are wanted, and puts their
    /// paths in `record`. It stops at the first error.
    fn save_files(&self, game: &GameInProgress, record: &mut Record) -> Result<(), WriteError> {
        let mut name_parts = vec![record.time.clone(), record.level.clone()];
        name_parts.extend(record.puzzle());
        let folder = self.plan.screenshots();

        if let Some(png) = &game.attempt.png {
            record.screenshot = Some(save_new(folder, &name_parts, "png", png)?);
        }
        if let Some(html) = &game.attempt.html {
            record.html = Some(save_new(folder, &name_parts, "html", html.as_bytes())?);
        }
        if record.outcome != Outcome::Won && self.plan.keep_screenshots().wants(record.outcome) {
            record.timeline = Some(save_new(folder, &name_parts, "log", game.step_log.as_bytes())?);
        }
        Ok(())
    }

    /// Appends a record to the results file. It does nothing if the run has no results file.
    fn append(&mut self, record: &Record) -> Result<(), WriteError> {
        if self.plan.store().is_none() {
            return Ok(());
        }
        let results = self.results.as_mut().expect("the file is open while games are played");
        results.append(record)
    }
}

/// Converts an error of the results file, and tells a lock apart from a real failure.
fn to_prepare_error(error: ResultsError) -> PrepareError {
    match error {
        ResultsError::Write(error) if error.is_locked() => PrepareError::Locked(error),
        ResultsError::Write(error) => PrepareError::Failed(RunError::Unwritable(error)),
        other => PrepareError::Failed(other.into()),
    }
}

/// Builds the error for a record that could not be appended to the results file.
fn append_error(unsaved: &UnsavedRecord, cause: WriteError) -> RunError {
    if let Some(path) = unsaved.pending.path() {
        return RunError::LeftPending { pending: path.into(), cause };
    }
    // The pending file could not be written either, so the log is the only place left.
    let line = String::from_utf8_lossy(&unsaved.record.line()).into_owned();
    warn!("this record could not be written to any file: {}", line.trim_end());
    RunError::NotSaved(cause)
}

impl ResultSink for Recorder {
    fn prepare(
        &mut self,
        levels: &[Level],
        batch: Option<BatchName>,
    ) -> Result<History, PrepareError> {
        let plan = self.plan.clone();
        self.lost_dates.clear();

        if plan.keep_screenshots() != KeepScreenshots::None {
            Output::Screenshots
                .check_room(plan.screenshots(), self.screenshot_space)
                .map_err(|error| PrepareError::Failed(RunError::Unwritable(error)))?;
        }
        let Some(store) = plan.store() else { return Ok(History::default()) };
        self.open_results(store, levels)?;

        // A new batch ignores earlier games, except on the dated levels for which it had to wait.
        // The run that held their locks may have won them in the meantime.
        let ledger_levels =
            if plan.heeds_earlier_runs() { plan.levels() } else { &self.locks.awaited_levels };
        let round = if plan.is_schedule() { batch } else { None };
        let history = History::read(&plan, round, ledger_levels).map_err(to_prepare_error)?;
        if !levels.is_empty() {
            self.log_resume(store, &history);
        }
        Ok(history)
    }

    fn begin_game(&mut self, level: Level, batch: Option<BatchName>) -> GameInProgress {
        let plan = &self.plan;
        let request = Request {
            id: plan.target().id(),
            date: plan.target().date(),
            any_date: plan.wants_all_dates_of(level),
            ..Request::new(level)
        };
        let batch_name = match batch {
            Some(name) if plan.is_resumable() => name.to_string(),
            _ => String::new(),
        };
        let record_template = Record {
            format: Record::FORMAT,
            level: plan.label_of(level),
            puzzle_id: request.id,
            date: request.date.clone(),
            seed: plan.solver().seed,
            solver_flags: plan.solver().flags(),
            site: plan.key().site.clone(),
            batch: batch_name,
            version: Some(env!("CARGO_PKG_VERSION").into()),
            ..Record::default()
        };
        GameInProgress::new(request, record_template, plan.store().cloned())
    }

    fn finish_game(&mut self, game: &mut GameInProgress) -> Option<LevelEnd> {
        // If the page offered nothing to play, there was no game, and so there is no record.
        if let (Ending::NotPlayed, Some(shown)) = (&game.attempt.ending, &game.attempt.puzzle) {
            return Some(self.level_end_without_puzzle(game, shown));
        }

        if let Some(png) = &game.attempt.png {
            self.screenshot_space = self.screenshot_space.max(png.len());
        }
        // The record is saved even if one of the game's files cannot be.
        let mut record = game.record();
        let worker_file_error = game.attempt.unsaved.take();
        let file_error = self.save_files(game, &mut record).err().or(worker_file_error);

        let level_end =
            if record.counts() { None } else { self.level_end_after_uncounted_game(game) };

        let mut pending = std::mem::take(&mut game.pending);
        pending.replace(&record);
        let level = game.request.level;
        self.unsaved.push_back(UnsavedRecord { level, record, pending, file_error });
        level_end
    }

    fn save_next(&mut self, if_locked: IfLocked) -> Option<SaveOutcome> {
        let mut unsaved = self.unsaved.pop_front()?;
        let (saved_parts, error) = match self.append(&unsaved.record) {
            Ok(()) => {
                unsaved.pending.remove();
                match unsaved.file_error {
                    None => (SavedParts::Everything, None),
                    Some(error) => (SavedParts::OnlyRecord, Some(RunError::NotSaved(error))),
                }
            }
            Err(error) if error.is_locked() && if_locked == IfLocked::RetryLater => {
                self.unsaved.push_front(unsaved);
                return Some(SaveOutcome::Locked(error));
            }
            Err(error) => (SavedParts::NoRecord, Some(append_error(&unsaved, error))),
        };
        let record = Box::new(unsaved.record);
        Some(SaveOutcome::Game { level: unsaved.level, record, saved_parts, error })
    }

    fn release_all_except(&mut self, needed_levels: &[Level]) {
        self.locks.release_all_except(needed_levels);
        if needed_levels.is_empty() {
            self.results = None;
        }
    }
}
