//! A batch of games: the one way in for the binary, `doctor` and `play()`.

use std::sync::atomic::AtomicUsize;
use std::time::SystemTime;

use tracing::{info, warn};

use super::coordinator::{Coordinator, Job, Task};
use super::resume::{BatchLock, Earlier};
use super::retry::Limits;
use super::schedule::Schedule;
use super::worker::WorkerPool;
use super::{BatchOptions, PlayError, RunError, StopHandle};
use crate::files::{Output, WriteError};
use crate::play::{Attempt, Ending, GameOptions, Request};
use crate::practice::own_label;
use crate::records::results::ResultsFile;
use crate::records::{BatchName, KeepScreenshots, Outcome, Record, save_new};
use crate::site::Puzzle;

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
    /// `None` is without end.
    games: Option<u64>,
    pub(crate) earlier: Earlier,
    _lock: Option<BatchLock>,
}

impl Batch {
    /// Checks the options and the places to write to, and reads what a resume goes on with.
    ///
    /// A resume waits here while another process is playing the same batch.
    pub async fn new(mut options: BatchOptions) -> Result<Self, PlayError> {
        check(&options)?;
        let results = options.results.as_deref().map(ResultsFile::open).transpose();
        let results = results.map_err(RunError::Results)?;
        let (mut earlier, mut lock) = (Earlier::default(), None);
        if let Some(path) =
            options.results.clone().filter(|it| it.is_file() && options.is_resumable())
        {
            match BatchLock::take(&path, &options).await {
                Ok(None) => {
                    info!("Another run is playing this batch, and has no end.");
                    options.levels.clear();
                }
                Ok(taken) => lock = taken,
                Err(error) => warn!("cannot keep other runs from resuming this batch: {error}"),
            }
            if options.resume {
                earlier = Earlier::read(&path, &options).map_err(RunError::Results)?;
            }
        }
        let schedule = Schedule::new(&options.levels, options.count, |level| {
            let is_won = |date| earlier.won.get(&level).is_some_and(|won| won.contains(date));
            earlier.games.games(level) + u64::from(options.date.as_ref().is_some_and(is_won))
        });
        let name = earlier.name.unwrap_or_else(|| BatchName::new(&options.levels, options.id));
        let (name, games) = (options.is_resumable().then_some(name), schedule.games());
        Ok(Self { options, name, results, schedule, games, earlier, _lock: lock })
    }

    /// How many games there are to play; `None` for no end. A dated puzzle counts until its page
    /// shows that a resume need not play it.
    pub fn games(&self) -> Option<u64> {
        self.games
    }

    /// Plays on a Tokio runtime, and closes every browser again.
    ///
    /// `on_record` gets each game once it is on disk, won or not. An error means that the batch
    /// ended early, which being stopped by `stop` is not.
    pub async fn run(
        self,
        stop: &StopHandle,
        mut on_record: impl FnMut(&Record),
    ) -> Result<(), PlayError> {
        self.run_counting(stop, |record, _| on_record(record)).await
    }

    /// `on_record` also gets [`Self::games`], as it stands by then.
    pub(crate) async fn run_counting(
        self,
        stop: &StopHandle,
        on_record: impl FnMut(&Record, Option<u64>),
    ) -> Result<(), PlayError> {
        let options = self.options.clone();
        let purpose = if self.games() == Some(1) { Purpose::PlayOne } else { Purpose::PlayMany };
        let mut job = Games { batch: self, on_record };
        Ok(run_job(&mut job, &options, purpose, stop).await?)
    }

    /// Saves a game's files, and builds its record. A file that fails does not cost the record.
    fn record(&self, task: &Task, attempt: &Attempt) -> (Record, Result<(), WriteError>) {
        let (puzzle, solution) = (task.request.puzzle.as_ref(), attempt.solution.as_ref());
        let solver = attempt.solver.as_ref().unwrap_or(&self.options.solver);
        let mut record = Record {
            format: Record::FORMAT,
            level: self.options.board.as_ref().map_or(task.request.level.to_string(), own_label),
            puzzle_id: puzzle.map_or(task.request.id, |it| it.id),
            date: puzzle.map_or(&task.request.date, |it| &it.date).clone(),
            board: puzzle.map(|it| it.board.game_id()),
            outcome: attempt.ending.outcome(),
            message: attempt.ending.message(),
            solved_by: solution.and_then(|it| it.solved_by),
            fell_back: solution.is_some_and(|it| it.fell_back),
            evaluations: solution.map_or(0, |it| it.evaluations),
            seed: solver.seed,
            solver_flags: solver.flags(),
            screenshot: None,
            html: None,
            timeline: None,
            timings_ms: attempt.timings,
            attempts: task.attempts,
            time: humantime::format_rfc3339_seconds(SystemTime::now()).to_string(),
            site: self.options.site.name(),
            batch: self.name.map(|name| name.to_string()).unwrap_or_default(),
            version: Some(env!("CARGO_PKG_VERSION").into()),
        };
        let has_timeline =
            record.outcome != Outcome::Won && self.options.keep_screenshots.wants(record.outcome);
        let name: Vec<String> = [record.time.clone(), record.level.clone()]
            .into_iter()
            .chain(record.puzzle())
            .collect();
        let files = [
            (&mut record.screenshot, "png", attempt.png.as_deref()),
            (&mut record.html, "html", attempt.html.as_deref().map(str::as_bytes)),
            (&mut record.timeline, "log", has_timeline.then_some(task.timeline.as_bytes())),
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
    let has_dates = options.id.is_none() && options.levels.iter().all(|level| level.is_dated());
    if options.date.is_some() && !has_dates {
        return Err(RunError::DateOfOrdinaryLevel);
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
    let (site, _practice) = options.site.start(options.practice_setup()).await?;
    let (read_only, stop_on_error) = (purpose == Purpose::Read, purpose != Purpose::PlayMany);
    let game = GameOptions { read_only, input, solver, keep_screenshots, demo };
    let pool = WorkerPool { site, browser, game, open_browsers: AtomicUsize::new(0) };
    let BatchOptions { retries, max_outage, wait_from_start, .. } = *options;
    let limits = Limits { retries, max_outage, wait_from_start, stop_on_error };
    Coordinator::new(job, limits, options.pause, stop).run(pool.workers(options.jobs)).await
}

struct Games<F> {
    batch: Batch,
    on_record: F,
}

impl<F: FnMut(&Record, Option<u64>)> Job for Games<F> {
    fn next(&mut self) -> Option<Request> {
        let level = self.batch.schedule.next()?;
        let Batch { options, earlier, .. } = &mut self.batch;
        let already_won = earlier.won.remove(&level).unwrap_or_default();
        Some(Request {
            id: options.id,
            date: options.date.clone(),
            already_won,
            ..Request::new(level)
        })
    }

    fn finish(&mut self, task: &Task, attempt: &mut Attempt) -> Result<(), RunError> {
        if let (Ending::NotPlayed, Some(Puzzle { date, .. })) = (&attempt.ending, &attempt.puzzle) {
            let date = date.as_deref().unwrap_or("today");
            info!("The {} puzzle of {date} has been won already.", task.request.level);
            self.batch.games = self.batch.games.map(|games| games - 1);
            return Ok(());
        }
        let (record, saved) = self.batch.record(task, attempt);
        let appended = self.batch.results.as_mut().map_or(Ok(()), |file| file.append(&record));
        (self.on_record)(&record, self.batch.games);
        Ok(appended.and(saved).and(attempt.unsaved.take().map_or(Ok(()), Err))?)
    }
}
