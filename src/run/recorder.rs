//! A batch as a job: it turns each finished game into files, a record and a call to the user.

use std::collections::{HashSet, VecDeque};

use lightup_core::Level;

use super::coordinator::{Counted, Job};
use super::failure::Failure;
use super::progress::{Finished, Progress};
use super::task::Task;
use super::{Batch, Plan, RunError, Target};
use crate::files::WriteError;
use crate::play::{Ending, MAX_DONES, Request};
use crate::practice::own_label;
use crate::records::pending::PendingFile;
use crate::records::results::ResultsFile;
use crate::records::{Outcome, Record, save_new};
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
    /// The dates that this run has played, of all those on offer.
    played: HashSet<PuzzleKey>,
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
            played: HashSet::new(),
            unsaved: VecDeque::new(),
            error: None,
            unplayed: None,
        }
    }

    fn skip(&mut self, level: Level, puzzle: &Puzzle) {
        let other_dates =
            puzzle.dates.iter().filter(|_| self.batch.plan.target == Target::AllDates);
        let other_keys = other_dates.map(|date| PuzzleKey(level, date.clone()));
        let mut wanted = [puzzle.key(level)].into_iter().chain(other_keys);
        match wanted.find(|key| !self.batch.earlier.won.contains(key) && !self.played.contains(key))
        {
            None => (self.on_progress)(Progress::NothingToPlay(level)),
            Some(PuzzleKey(_, name)) => {
                let puzzle = puzzle.id.map_or(name, |id| id.to_string());
                self.unplayed = Some(RunError::DonesSpent { level, puzzle });
            }
        }
        self.games = self.games.map(|games| games - 1);
        self.batch.claims.dated.retain(|(claimed, _)| *claimed != level);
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
        let Batch { plan, name, results, earlier, .. } = &self.batch;
        let Plan { options, target, .. } = &**plan;
        let mut request = Request {
            id: target.id(),
            date: target.date(),
            any_date: *target == Target::AllDates && level.is_dated(),
            ..Request::new(level)
        };
        let spent = earlier.spent.iter().map(|(key, &dones)| (key, dones));
        let spent = spent.chain(earlier.won.iter().chain(&self.played).map(|key| (key, MAX_DONES)));
        let of_level = spent.filter(|(key, _)| key.0 == level);
        request.spent = of_level.map(|(key, dones)| (key.clone(), dones)).collect();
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
        Task::new(request, blank_record, results.as_ref().and_then(ResultsFile::real_path))
    }

    fn attempted(&mut self, task: &Task) {
        let error = task.attempt.ending.error();
        if let Some(error) = error.filter(|error| Failure::of(error) != Failure::Interrupted) {
            (self.on_progress)(Progress::Failed(task.request.level, error));
        }
    }

    fn finish(&mut self, task: &mut Task) -> Counted {
        let level = task.request.level;
        if let (Ending::NotPlayed, Some(puzzle)) = (&task.attempt.ending, &task.attempt.puzzle) {
            self.skip(level, puzzle);
            return Counted::LevelIsOver;
        }
        let mut record = task.record();
        // A file that fails does not cost the record.
        let failed = self.save_files(task, &mut record).err().or(task.attempt.unsaved.take());
        self.error = self.error.take().or(failed.map(RunError::NotSaved));
        let date = record.date.clone().filter(|_| task.request.any_date);
        let counted = if let Some(date) = date {
            // The level goes on until its page offers no other date.
            self.played.insert(PuzzleKey(level, date));
            Counted::No
        } else if !task.lacks_verdict() {
            Counted::Yes
        } else if task.request.names_a_puzzle() || !self.batch.plan.has_many_games() {
            Counted::LevelIsOver
        } else {
            Counted::No
        };
        let mut pending = std::mem::take(&mut task.pending);
        pending.write(&record);
        self.unsaved.push_back(Unsaved {
            level,
            record,
            pending,
            is_replaced: counted == Counted::No && !task.request.any_date,
        });
        counted
    }

    fn save(&mut self, mut may_wait: impl FnMut(&WriteError) -> bool) -> Result<bool, RunError> {
        while let Some(Unsaved { level, record, pending, is_replaced }) = self.unsaved.front_mut() {
            let appended = self.batch.results.as_mut().map_or(Ok(()), |file| file.append(record));
            let is_saved = appended.is_ok();
            match (appended, pending.path()) {
                (Ok(()), _) => pending.remove(),
                (Err(error), _) if may_wait(&error) => return Ok(false),
                (Err(cause), Some(path)) => {
                    self.error = Some(RunError::LeftPending { pending: path.into(), cause });
                }
                (Err(error), None) => self.error = Some(error.into()),
            }
            (self.on_progress)(Progress::Finished(Finished {
                record,
                is_replaced: *is_replaced,
                is_saved,
                games: self.games,
            }));
            let level = *level;
            self.unsaved.pop_front();
            if self.batch.plan.target != Target::AllDates {
                self.batch.claims.dated.retain(|(claimed, _)| *claimed != level);
            }
        }
        self.error.take().map_or(Ok(true), Err)
    }
}
