//! Playing as a job: it turns each finished game into its files and its record.

use std::collections::{HashMap, VecDeque};
use std::sync::Arc;

use lightup_core::Level;
use tracing::{info, warn};

use super::agenda::Kept;
use super::claims::Claims;
use super::error::RunError;
use super::explanation::Explanation;
use super::failure::Failure;
use super::game_in_progress::GameInProgress;
use super::history::History;
use super::plan::Plan;
use super::result_sink::{IfLocked, LevelEnd, NotReady, ResultSink, Saved};
use crate::files::{Output, WriteError};
use crate::play::{Ending, Request};
use crate::records::pending::PendingFile;
use crate::records::results::ResultsFile;
use crate::records::{BatchName, KeepScreenshots, Outcome, Record, ResultsError, Store, save_new};
use crate::site::{Puzzle, PuzzleKey};

/// No level is opened without this much room, in bytes, which is twice what the picture of a 25x25
/// board needs. A dated puzzle that is won without its picture is never played again.
const ROOM_FOR_A_PICTURE: usize = 128 << 10;

pub struct Recorder {
    plan: Arc<Plan>,
    /// It is open only while there are games to play, or while its lock is waited for.
    results: Option<ResultsFile>,
    claims: Claims,
    /// It grows if a picture turns out to be larger.
    room_for_a_picture: usize,
    unsaved: VecDeque<Unsaved>,
    /// The latest date of each level that was lost, while the level goes on with its other dates.
    lost_dates: HashMap<Level, LostDate>,
}

/// A record that the results file has yet to take.
struct Unsaved {
    level: Level,
    record: Record,
    pending: PendingFile,
    /// Why one of the game's own files could not be written.
    file_error: Option<WriteError>,
}

struct LostDate {
    cause: Failure,
    explanation: Explanation,
}

impl Recorder {
    pub fn new(plan: Arc<Plan>) -> Self {
        Self {
            plan,
            results: None,
            claims: Claims::default(),
            room_for_a_picture: ROOM_FOR_A_PICTURE,
            unsaved: VecDeque::new(),
            lost_dates: HashMap::new(),
        }
    }

    /// Opens the results file, takes the locks, and adds what a killed run has left.
    fn open_results(&mut self, store: &Store, levels: &[Level]) -> Result<(), NotReady> {
        let results = match &mut self.results {
            Some(results) => results,
            None => self.results.insert(ResultsFile::open(store).map_err(not_ready)?),
        };
        if self.plan.is_resumable() && !levels.is_empty() {
            match self.claims.take(store, &self.plan, levels) {
                Ok(None) => {}
                Ok(Some(conflict)) => return Err(NotReady::Claimed(conflict)),
                Err(error) => warn!("cannot keep other runs from resuming this batch: {error}"),
            }
        }
        results.recover().map_err(|error| not_ready(error.into()))
    }

    fn tell_of_resume(&self, store: &Store, history: &History) {
        let has_ordinary_level = self.plan.levels().iter().any(|level| !level.is_dated());
        match (history.batch, history.games.total()) {
            (Some(name), games @ 1..) => info!("Resuming after game {games} of batch {name}."),
            _ if self.plan.resumes() && !self.plan.is_schedule() && has_ordinary_level => {
                let path = store.path().display();
                info!("{path} holds no games of such a batch, so it starts anew.");
            }
            _ => {}
        }
    }

    /// What it means that the page of a level has shown no puzzle that may be played.
    fn nothing_playable(&mut self, task: &GameInProgress, shown: &Puzzle) -> LevelEnd {
        let Request { level, ledger, .. } = &task.request;
        let mut wanted = vec![shown.key(*level)];
        if task.request.any_date {
            wanted.extend(shown.dates.iter().map(|date| PuzzleKey(*level, date.clone())));
        }
        let Some(PuzzleKey(_, name)) = wanted.into_iter().find(|key| !ledger.is_won(key)) else {
            return LevelEnd::Complete;
        };
        if let Some(LostDate { cause, explanation }) = self.lost_dates.remove(level) {
            return LevelEnd::Unplayable { cause, explanation, error: None };
        }
        let puzzle = shown.id.map_or(name, |id| id.to_string());
        let error = RunError::DonesSpent { level: *level, puzzle };
        let explanation = self.plan.explain(&error);
        LevelEnd::Unplayable { cause: Failure::DonesSpent, explanation, error: Some(error) }
    }

    /// What a game that does not count means for its level. Mostly another takes its place.
    fn after_uncounted(&mut self, task: &GameInProgress) -> Option<LevelEnd> {
        let request = &task.request;
        let (cause, explanation) = (task.cause(), task.explain(&self.plan));
        if request.any_date {
            self.lost_dates.insert(request.level, LostDate { cause, explanation });
            return None;
        }
        // A puzzle that the user has named must not be won once more than was asked for.
        let may_be_won = request.id.is_some() && task.lacks_verdict();
        let is_irreplaceable = request.level.is_dated() || may_be_won;
        is_irreplaceable.then_some(LevelEnd::Unplayable { cause, explanation, error: None })
    }

    /// Saves a game's files, and puts their paths in its record.
    fn save_files(&self, task: &GameInProgress, record: &mut Record) -> Result<(), WriteError> {
        let has_timeline =
            record.outcome != Outcome::Won && self.plan.keep_screenshots().wants(record.outcome);
        let name: Vec<String> = [record.time.clone(), record.level.clone()]
            .into_iter()
            .chain(record.puzzle())
            .collect();
        for (path, extension, bytes) in [
            (&mut record.screenshot, "png", task.attempt.png.as_deref()),
            (&mut record.html, "html", task.attempt.html.as_deref().map(str::as_bytes)),
            (&mut record.timeline, "log", has_timeline.then_some(task.timeline.as_bytes())),
        ] {
            let save = |bytes| save_new(self.plan.screenshots(), &name, extension, bytes);
            *path = bytes.map(save).transpose()?;
        }
        Ok(())
    }
}

fn not_ready(error: ResultsError) -> NotReady {
    match error {
        ResultsError::Write(error) if error.is_lock() => NotReady::Locked(error),
        ResultsError::Write(error) => NotReady::Failed(RunError::Unwritable(error)),
        other => NotReady::Failed(other.into()),
    }
}

impl ResultSink for Recorder {
    fn prepare(&mut self, levels: &[Level], batch: Option<BatchName>) -> Result<History, NotReady> {
        let plan = self.plan.clone();
        self.lost_dates.clear();
        if plan.keep_screenshots() != KeepScreenshots::None {
            let checked =
                Output::Screenshots.check_room(plan.screenshots(), self.room_for_a_picture);
            checked.map_err(|error| NotReady::Failed(RunError::Unwritable(error)))?;
        }
        let Some(store) = plan.store() else { return Ok(History::default()) };
        self.open_results(store, levels)?;

        let heeded = if plan.heeds_earlier_runs() { plan.levels() } else { &self.claims.contested };
        let round = batch.filter(|_| plan.is_schedule());
        let history = History::read(&plan, round, heeded).map_err(not_ready)?;
        if !levels.is_empty() {
            self.tell_of_resume(store, &history);
        }
        Ok(history)
    }

    fn begin(&mut self, level: Level, batch: Option<BatchName>) -> GameInProgress {
        let plan = &self.plan;
        let request = Request {
            id: plan.target().id(),
            date: plan.target().date(),
            any_date: plan.wants_all_dates_of(level),
            ..Request::new(level)
        };
        let batch = batch.filter(|_| plan.is_resumable());
        let blank_record = Record {
            format: Record::FORMAT,
            level: plan.label_of(level),
            puzzle_id: request.id,
            date: request.date.clone(),
            seed: plan.solver().seed,
            solver_flags: plan.solver().flags(),
            site: plan.key().site.clone(),
            batch: batch.map(|name| name.to_string()).unwrap_or_default(),
            version: Some(env!("CARGO_PKG_VERSION").into()),
            ..Record::default()
        };
        GameInProgress::new(request, blank_record, plan.store().cloned())
    }

    fn finish(&mut self, task: &mut GameInProgress) -> Option<LevelEnd> {
        if let (Ending::NotPlayed, Some(shown)) = (&task.attempt.ending, &task.attempt.puzzle) {
            return Some(self.nothing_playable(task, shown));
        }
        let picture_size = task.attempt.png.as_ref().map_or(0, Vec::len);
        self.room_for_a_picture = self.room_for_a_picture.max(picture_size);
        let mut record = task.record();
        // A file that fails does not cost the record.
        let file_error = self.save_files(task, &mut record).err().or(task.attempt.unsaved.take());
        let level_end = if record.counts() { None } else { self.after_uncounted(task) };
        let mut pending = std::mem::take(&mut task.pending);
        pending.replace(&record);
        self.unsaved.push_back(Unsaved { level: task.request.level, record, pending, file_error });
        level_end
    }

    fn save_next(&mut self, if_locked: IfLocked) -> Option<Saved> {
        let record = &self.unsaved.front()?.record;
        let appended = match self.plan.store() {
            Some(_) => self.results.as_mut().expect("it is open while a game is").append(record),
            None => Ok(()),
        };
        let appended = match appended {
            Err(error) if error.is_lock() && if_locked == IfLocked::Keep => {
                return Some(Saved::Locked(error));
            }
            other => other,
        };
        let Unsaved { level, record, mut pending, file_error } = self.unsaved.pop_front()?;
        let (kept, error) = match (appended, pending.path()) {
            (Err(cause), Some(path)) => {
                (Kept::NoRecord, Some(RunError::LeftPending { pending: path.into(), cause }))
            }
            (Err(cause), None) => {
                // No file has the record, so the log is the last place in which it can be kept.
                let line = String::from_utf8_lossy(&record.line()).into_owned();
                warn!("no file could take this record: {}", line.trim_end());
                (Kept::NoRecord, Some(RunError::NotSaved(cause)))
            }
            (Ok(()), _) => {
                pending.remove();
                let kept = if file_error.is_some() { Kept::OnlyRecord } else { Kept::Everything };
                (kept, file_error.map(RunError::NotSaved))
            }
        };
        Some(Saved::Game { level, record: Box::new(record), kept, error })
    }

    fn keep_only(&mut self, levels: &[Level]) {
        self.claims.keep_only(levels);
        if levels.is_empty() {
            self.results = None;
        }
    }
}
