//! A batch of games: the one way in for the binary, `doctor` and `play()`.

use std::time::Duration;

use tracing::{info, warn};

use super::claims::Claims;
use super::coordinator::Coordinator;
use super::progress::Progress;
use super::recorder::Recorder;
use super::resume::Earlier;
use super::schedule::Schedule;
use super::worker::Worker;
use super::{BatchOptions, PlayError, RunError, StopHandle};
use crate::clock;
use crate::files::Output;
use crate::practice::Setup;
use crate::records::journal::Patience;
use crate::records::results::{ResultsError, ResultsFile};
use crate::records::{BatchName, KeepScreenshots, Record};
use crate::site::{Level, PuzzleKey};

/// How long a results file that is locked at the start is waited for.
const FIRST_PATIENCE: Duration = Duration::from_secs(30);

/// One game or many, checked and ready to play.
///
/// ```no_run
/// use lightup_bot::{Batch, BatchOptions, Count, Site, StopHandle};
///
/// # async fn games() -> Result<(), Box<dyn std::error::Error>> {
/// let mut options = BatchOptions::new(Site::Practice, vec!["7x7-hard".parse()?]);
/// options.count = Count::Games(10);
/// options.jobs = 2;
/// let batch = Batch::new(options).await?;
/// batch.run(&StopHandle::default(), |record| println!("{}", record.outcome)).await?;
/// # Ok(())
/// # }
/// ```
pub struct Batch {
    pub(super) options: BatchOptions,
    /// A single game has none.
    pub(super) name: Option<BatchName>,
    pub(super) results: Option<ResultsFile>,
    pub(crate) earlier: Earlier,
    pub(super) claims: Claims,
    schedule: Schedule,
}

impl Batch {
    /// Checks the options and the places to write to, and reads what a resume goes on with.
    ///
    /// It waits here while another process is playing the same batch or the same dated puzzle.
    pub async fn new(options: BatchOptions) -> Result<Self, PlayError> {
        options.check()?;
        if options.keep_screenshots != KeepScreenshots::None {
            Output::Screenshots.check_folder(&options.screenshots).map_err(RunError::Unwritable)?;
        }
        let open = || options.results.as_deref().map(ResultsFile::open).transpose();
        let mut batch = Self {
            results: once_unlocked(&options, open).await?,
            options,
            name: None,
            earlier: Earlier::default(),
            claims: Claims::default(),
            schedule: Schedule::default(),
        };
        batch.claim().await;
        batch.recover().await?;
        batch.read_earlier()?;

        let Self { options, earlier, schedule, claims, .. } = &mut batch;
        let done = |level: Level| {
            let key = options.date.clone().map(|date| PuzzleKey(level, date));
            earlier.games.games(level)
                + u64::from(key.is_some_and(|key| earlier.won.contains(&key)))
        };
        *schedule = Schedule::new(&options.levels, options.count, done);
        claims.dated.retain(|&(level, _)| done(level) == 0);
        let name = options.round.or(earlier.name);
        let name = name.unwrap_or_else(|| BatchName::new(&options.levels, options.id));
        batch.name = options.is_resumable().then_some(name);
        Ok(batch)
    }

    async fn claim(&mut self) {
        let results = self.results.as_ref().and_then(ResultsFile::real_path);
        let Some(path) = results.filter(|_| self.options.is_resumable()) else { return };
        match Claims::take(&path, &self.options).await {
            Ok(Some(claims)) => self.claims = claims,
            Ok(None) => {
                info!("Another run is playing this batch, and has no end.");
                self.options.levels.clear();
            }
            Err(error) => warn!("cannot keep other runs from resuming this batch: {error}"),
        }
    }

    async fn recover(&mut self) -> Result<(), RunError> {
        let Self { results: Some(results), options, .. } = self else { return Ok(()) };
        once_unlocked(options, || Ok(results.recover()?)).await
    }

    fn read_earlier(&mut self) -> Result<(), RunError> {
        let Self { results: Some(results), options, claims, .. } = self else { return Ok(()) };
        let Some(path) = options.results.as_deref().filter(|_| results.real_path().is_some())
        else {
            if options.resume {
                warn!("the results go to a pipe or a device, so there is nothing to resume");
            }
            return Ok(());
        };
        if options.heeds_earlier_runs() {
            self.earlier = Earlier::read(path, options)?;
        } else if !claims.contested.is_empty() {
            self.earlier.won = Earlier::read(path, options)?.won;
            self.earlier.won.retain(|key| claims.contested.contains(&key.0));
        }
        match self.earlier.stay_away_until {
            Some(until) if clock::now() < until => Err(RunError::StayingAway(until)),
            _ => Ok(()),
        }
    }

    /// How many games there are to play; `None` for no end. A dated puzzle counts until its page
    /// shows that a resume need not play it.
    pub fn games(&self) -> Option<u64> {
        self.schedule.games().filter(|_| !self.options.all_dates)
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
        let site = self.options.site.start(Setup::default()).await?;
        let players = self.options.players(&site.url);
        let on_progress = |progress: Progress<'_>| {
            if let Progress::Finished(game) = progress {
                on_record(game.record);
            }
        };
        self.run_with(players, stop, on_progress).await
    }

    pub(crate) async fn run_with(
        mut self,
        workers: Vec<impl Worker>,
        stop: &StopHandle,
        on_progress: impl FnMut(Progress<'_>),
    ) -> Result<(), PlayError> {
        let limits = self.options.limits();
        let games = self.games();
        let schedule = std::mem::take(&mut self.schedule);
        let mut recorder = Recorder::new(self, games, on_progress);
        Coordinator::new(&mut recorder, schedule, limits, stop).run(workers).await?;
        Ok(recorder.unplayed.map_or(Ok(()), Err)?)
    }
}

/// Tries `access` until no other program keeps it from the results file.
async fn once_unlocked<T>(
    options: &BatchOptions,
    mut access: impl FnMut() -> Result<T, ResultsError>,
) -> Result<T, RunError> {
    let limit = if options.wait_from_start { options.max_outage } else { FIRST_PATIENCE };
    let mut patience = Patience::new(limit);
    loop {
        match access() {
            Err(ResultsError::Write(error)) if patience.may_wait(&error) => {}
            Err(ResultsError::Write(error)) => return Err(RunError::Unwritable(error)),
            done => return Ok(done?),
        }
        tokio::time::sleep(patience.delay()).await;
    }
}
