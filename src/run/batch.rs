//! A batch of games: the one way in for the binary, `doctor` and `play()`.

use std::sync::atomic::AtomicUsize;
use std::time::SystemTime;

use super::coordinator::{Coordinator, Job, Task};
use super::retry::Limits;
use super::schedule::Schedule;
use super::worker::WorkerPool;
use super::{BatchOptions, PlayError, RunError, StopHandle, resume};
use crate::files::{Output, WriteError};
use crate::play::{Attempt, GameOptions, Request};
use crate::records::results::ResultsFile;
use crate::records::summary::Summary;
use crate::records::{BatchName, KeepScreenshots, Record, save_new, solver_flags};

/// One game or many, checked and ready to play.
///
/// ```no_run
/// use lightup_bot::{Batch, BatchOptions, Count, Site, StopHandle};
///
/// # async fn games() -> Result<(), Box<dyn std::error::Error>> {
/// let mut options = BatchOptions::new(Site::Practice, vec!["7x7-hard".parse()?]);
/// (options.count, options.jobs) = (Count::Games(10), 2);
/// let batch = Batch::new(options).await?;
/// batch.run(&StopHandle::default(), |record| println!("{}", record.outcome)).await?;
/// # Ok(())
/// # }
/// ```
pub struct Batch {
    options: BatchOptions,
    /// A single game has none.
    name: Option<BatchName>,
    results: Option<ResultsFile>,
    schedule: Schedule,
    /// The games from before a resume.
    pub(crate) earlier: Summary,
}

impl Batch {
    /// Checks the options and the places to write to, and reads what a resume goes on with.
    pub async fn new(options: BatchOptions) -> Result<Self, PlayError> {
        check(&options)?;
        let results = options.results.as_deref().map(ResultsFile::open).transpose();
        let results = results.map_err(RunError::Results)?;
        let (name, earlier) = match &options.results {
            Some(path) if options.resume => {
                resume::find(path, &options).map_err(RunError::Results)?
            }
            _ => (BatchName::new(&options.levels), Summary::default()),
        };
        let schedule = Schedule::new(&options.levels, options.count, |level| earlier.games(level));
        Ok(Self {
            name: options.is_resumable().then_some(name),
            options,
            results,
            schedule,
            earlier,
        })
    }

    /// How many games there are to play; `None` for no end.
    pub fn games(&self) -> Option<u64> {
        self.schedule.games()
    }

    /// Plays on a Tokio runtime, and closes every browser again.
    ///
    /// `on_record` gets each game once it is on disk, won or not. An error means that the batch
    /// ended early, which being stopped by `stop` is not.
    pub async fn run(
        self,
        stop: &StopHandle,
        on_record: impl FnMut(&Record),
    ) -> Result<(), PlayError> {
        let options = self.options.clone();
        let purpose = if self.games() == Some(1) { Purpose::PlayOne } else { Purpose::PlayMany };
        let mut job = Games { batch: self, on_record };
        Ok(run_job(&mut job, &options, purpose, stop).await?)
    }

    /// Saves a game's files, and builds its record. A file that fails does not cost the record.
    fn record(&self, task: &Task, attempt: &Attempt) -> (Record, Result<(), WriteError>) {
        let (puzzle, solution) = (attempt.puzzle.as_ref(), attempt.solution.as_ref());
        let mut record = Record {
            format: Record::FORMAT,
            level: task.request.level.to_string(),
            puzzle_id: puzzle.map_or(task.request.id, |it| it.id),
            date: puzzle.and_then(|it| it.date.clone()),
            board: puzzle.map(|it| it.board.game_id()),
            outcome: attempt.ending.outcome(),
            message: attempt.ending.message(),
            solved_by: solution.and_then(|it| it.solved_by),
            fell_back: solution.is_some_and(|it| it.fell_back),
            evaluations: solution.map_or(0, |it| it.evaluations),
            seed: self.options.solver.seed,
            solver_flags: solver_flags(&self.options.solver),
            screenshot: None,
            html: None,
            timings_ms: attempt.timings,
            attempts: task.attempts,
            time: humantime::format_rfc3339_seconds(SystemTime::now()).to_string(),
            site: self.options.site.name(),
            batch: self.name.map(|name| name.to_string()).unwrap_or_default(),
        };
        let name: Vec<String> = [record.time.clone(), record.level.clone()]
            .into_iter()
            .chain(record.puzzle())
            .collect();
        let files = [
            (&mut record.screenshot, "png", attempt.png.as_deref()),
            (&mut record.html, "html", attempt.html.as_deref().map(str::as_bytes)),
        ];
        let saved = files.into_iter().try_for_each(|(path, extension, bytes)| {
            let save = |bytes| save_new(&self.options.screenshots, &name, extension, bytes);
            bytes.map(save).transpose().map(|saved| *path = saved)
        });
        (record, saved)
    }
}

/// Refuses what would only fail later, so that no game is played for nothing.
fn check(options: &BatchOptions) -> Result<(), RunError> {
    if options.id.is_some() && options.levels.len() != 1 {
        return Err(RunError::IdWithManyLevels);
    }
    if let Some(demo) = &options.demo {
        if options.has_many_games() {
            return Err(RunError::DemoOfManyGames);
        }
        demo.check().map_err(RunError::Unwritable)?;
    }
    if options.keep_screenshots != KeepScreenshots::None {
        Output::Screenshots.check_folder(&options.screenshots).map_err(RunError::Unwritable)?;
    }
    Ok(())
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Purpose {
    PlayOne,
    PlayMany,
    Read,
}

/// Starts the site and the workers, and coordinates `job`.
pub(super) async fn run_job(
    job: &mut impl Job,
    options: &BatchOptions,
    purpose: Purpose,
    stop: &StopHandle,
) -> Result<(), RunError> {
    let BatchOptions { browser, input, solver, keep_screenshots, demo, .. } = options.clone();
    let (site, _practice) = options.site.start().await?;
    let (read_only, stop_on_error) = (purpose == Purpose::Read, purpose != Purpose::PlayMany);
    let game = GameOptions { read_only, input, solver, keep_screenshots, demo };
    let pool = WorkerPool { site, browser, game, open_browsers: AtomicUsize::new(0) };
    let limits = Limits { retries: options.retries, stop_on_error };
    Coordinator::new(job, limits, options.pause, stop).run(pool.workers(options.jobs)).await
}

struct Games<F> {
    batch: Batch,
    on_record: F,
}

impl<F: FnMut(&Record)> Job for Games<F> {
    fn next(&mut self) -> Option<Request> {
        let level = self.batch.schedule.next()?;
        Some(Request { level, id: self.batch.options.id, skip_board: None })
    }

    fn finish(&mut self, task: &Task, attempt: &mut Attempt) -> Result<(), RunError> {
        let (record, saved) = self.batch.record(task, attempt);
        let appended = self.batch.results.as_ref().map_or(Ok(()), |file| file.append(&record));
        (self.on_record)(&record);
        Ok(appended.and(saved).and(attempt.unsaved.take().map_or(Ok(()), Err))?)
    }
}
