//! A batch as a job: it turns each finished game into files, a record and a call to the user.

use std::collections::{HashMap, VecDeque};

use lightup_core::Level;

use super::failure::Failure;
use super::job::{Counted, Job};
use super::progress::{Finished, Progress};
use super::task::Task;
use super::{Batch, Plan, RunError, Target};
use crate::clock;
use crate::files::WriteError;
use crate::play::{Ending, Request};
use crate::practice::own_label;
use crate::records::pending::PendingFile;
use crate::records::{Ledger, Outcome, PuzzleState, Record, save_new};
use crate::site::{Puzzle, PuzzleKey};

/// A record that the results file has yet to take.
struct Unsaved {
    level: Level,
    record: Record,
    pending: PendingFile,
    is_replaced: bool,
}

pub struct Recorder<F> {
    batch: Batch,
    games: Option<u64>,
    on_progress: F,
    /// Why a level lacks a game that a resume would play.
    unfinished: HashMap<Level, String>,
    unsaved: VecDeque<Unsaved>,
    error: Option<RunError>,
    /// Why a puzzle that has no win was not played. That stops no other game.
    pub unplayed: Option<RunError>,
}

impl<F: FnMut(Progress<'_>)> Recorder<F> {
    pub fn new(batch: Batch, games: Option<u64>, on_progress: F) -> Self {
        Self {
            batch,
            games,
            on_progress,
            unfinished: HashMap::new(),
            unsaved: VecDeque::new(),
            error: None,
            unplayed: None,
        }
    }

    fn skip(&mut self, level: Level, puzzle: &Puzzle, ledger: &Ledger) {
        let other_dates =
            puzzle.dates.iter().filter(|_| self.batch.plan.target == Target::AllDates);
        let other_keys = other_dates.map(|date| PuzzleKey(level, date.clone()));
        let mut wanted = [puzzle.key(level)].into_iter().chain(other_keys);
        match wanted.find(|key| ledger.state(key) == PuzzleState::Open) {
            None => (self.on_progress)(Progress::NothingToPlay(level)),
            Some(PuzzleKey(_, name)) => {
                let puzzle = puzzle.id.map_or(name, |id| id.to_string());
                let error = self.unplayed.insert(RunError::DonesSpent { level, puzzle });
                self.unfinished.insert(level, error.to_string());
            }
        }
        self.games = self.games.map(|games| games - 1);
    }

    /// Saves a game's files, and puts their paths in its record.
    fn save_files(&self, task: &Task, record: &mut Record) -> Result<(), WriteError> {
        let options = &self.batch.plan.options;
        let has_timeline =
            record.outcome != Outcome::Won && options.keep_screenshots.wants(record.outcome);
        let name: Vec<String> = [record.time.clone(), record.level.clone()]
            .into_iter()
            .chain(record.puzzle())
            .collect();
        for (path, extension, bytes) in [
            (&mut record.screenshot, "png", task.attempt.png.as_deref()),
            (&mut record.html, "html", task.attempt.html.as_deref().map(str::as_bytes)),
            (&mut record.timeline, "log", has_timeline.then_some(task.timeline.as_bytes())),
        ] {
            let save = |bytes| save_new(&options.screenshots, &name, extension, bytes);
            *path = bytes.map(save).transpose()?;
        }
        Ok(())
    }
}

impl<F: FnMut(Progress<'_>)> Job for Recorder<F> {
    fn begin(&mut self, level: Level) -> Task {
        let Batch { plan, name, .. } = &self.batch;
        let Plan { options, target, .. } = &**plan;
        let request = Request {
            id: target.id(),
            date: target.date(),
            any_date: *target == Target::AllDates && level.is_dated(),
            ..Request::new(level)
        };
        let blank_record = Record {
            format: Record::FORMAT,
            level: if let Target::Board(board) = target {
                own_label(board)
            } else {
                level.to_string()
            },
            puzzle_id: target.id(),
            date: target.date(),
            seed: options.solver.seed,
            solver_flags: options.solver.flags(),
            site: options.site.name(),
            batch: name.map(|name| name.to_string()).unwrap_or_default(),
            version: Some(env!("CARGO_PKG_VERSION").into()),
            ..Record::default()
        };
        Task::new(request, blank_record, plan.store())
    }

    fn attempted(&mut self, task: &Task) {
        let error = task.attempt.ending.error();
        if let Some(error) = error.filter(|error| Failure::of(error) != Failure::Interrupted) {
            (self.on_progress)(Progress::Failed(task.request.level, error));
        }
    }

    fn finish(&mut self, task: &mut Task, ledger: &mut Ledger) -> Counted {
        let level = task.request.level;
        if let (Ending::NotPlayed, Some(puzzle)) = (&task.attempt.ending, &task.attempt.puzzle) {
            self.skip(level, puzzle, ledger);
            return Counted::LevelIsOver;
        }
        let mut record = task.record();
        // A file that fails does not cost the record.
        let failed = self.save_files(task, &mut record).err().or(task.attempt.unsaved.take());
        self.error = self.error.take().or(failed.map(RunError::NotSaved));
        ledger.add(level, &record, task.request.id.is_some(), clock::now());
        let date = record.date.clone().filter(|_| task.request.any_date);
        let counted = if let Some(date) = date {
            // The level goes on until its page offers no other date.
            let key = PuzzleKey(level, date);
            if ledger.state(&key) != PuzzleState::Won {
                ledger.set_state(key, PuzzleState::SetAside);
            }
            Counted::No
        } else if record.counts() {
            Counted::Yes
        } else if level.is_dated()
            || (task.request.id.is_some() && task.lacks_verdict())
            || !self.batch.plan.has_many_games()
        {
            Counted::LevelIsOver
        } else {
            Counted::No
        };
        let is_replaced = counted == Counted::No && !task.request.any_date;
        if !record.counts() && !is_replaced {
            self.unfinished.insert(level, record.failure());
        }
        let mut pending = std::mem::take(&mut task.pending);
        pending.replace(&record);
        self.unsaved.push_back(Unsaved { level, record, pending, is_replaced });
        counted
    }

    fn end_level(&mut self, level: Level, failure: Option<String>) {
        self.batch.claims.dated.retain(|(claimed, _)| *claimed != level);
        let failure = self.unfinished.remove(&level).or(failure);
        (self.on_progress)(Progress::LevelOver(level, failure.as_deref()));
    }

    fn save(&mut self, mut may_wait: impl FnMut(&WriteError) -> bool) -> Result<bool, RunError> {
        while let Some(Unsaved { level, record, pending, is_replaced }) = self.unsaved.front_mut() {
            let appended = self.batch.results.as_mut().map_or(Ok(()), |file| file.append(record));
            let is_saved = appended.is_ok();
            if appended.as_ref().is_err_and(&mut may_wait) {
                (self.on_progress)(Progress::Blocked);
                return Ok(false);
            }
            self.unfinished
                .extend(appended.as_ref().err().map(|error| (*level, error.to_string())));
            match (appended, pending.path()) {
                (Ok(()), _) => pending.remove(),
                (Err(cause), Some(path)) => {
                    self.error = Some(RunError::LeftPending { pending: path.into(), cause });
                }
                (Err(error), None) => self.error = Some(error.into()),
            }
            (self.on_progress)(Progress::Finished(Finished {
                level: *level,
                record,
                is_replaced: *is_replaced,
                is_saved,
                games: self.games,
            }));
            self.unsaved.pop_front();
        }
        self.error.take().map_or(Ok(true), Err)
    }
}
