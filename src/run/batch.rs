//! A batch of games: the one way in for the binary, `doctor` and `play()`.

use std::sync::Arc;
use std::time::Duration;

use lightup_core::Level;
use tracing::{info, warn};

use super::claims::Claims;
use super::coordinator::Coordinator;
use super::job::Job;
use super::progress::Progress;
use super::queue::Queue;
use super::recorder::Recorder;
use super::resume::Earlier;
use super::retry::RunKind;
use super::worker::Worker;
use super::{BatchOptions, BrowserWindow, Plan, PlayError, Player, RunError, StopHandle, Target};
use crate::clock;
use crate::files::Output;
use crate::practice::Setup;
use crate::records::journal::Patience;
use crate::records::results::ResultsFile;
use crate::records::{BatchName, KeepScreenshots, PuzzleState, Record, ResultsError};
use crate::site::{PuzzleKey, Selectors};

/// How long a results file that is locked at the start is waited for.
const FIRST_PATIENCE: Duration = Duration::from_secs(30);

/// The levels of a scheduled round that are to be played now, in their order.
#[derive(Clone, Debug, PartialEq)]
pub struct RoundPart {
    pub name: BatchName,
    pub levels: Vec<Level>,
}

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
    pub(super) plan: Arc<Plan>,
    /// A single game has none.
    pub(super) name: Option<BatchName>,
    pub(super) results: Option<ResultsFile>,
    pub(super) claims: Claims,
    levels: Vec<Level>,
    earlier: Earlier,
    queue: Queue,
}

impl Batch {
    /// Checks the options and the places to write to, and reads what a resume goes on with.
    ///
    /// It waits here while another process is playing the same batch or the same dated puzzle.
    pub async fn new(options: BatchOptions) -> Result<Self, PlayError> {
        let target = Target::new(options.id, options.date.clone())?;
        let plan = Plan::new(target, Selectors::default(), options)?;
        Ok(Self::of(Arc::new(plan), None).await?)
    }

    /// A `part` names the batch to resume or to begin, in place of the newest.
    pub(crate) async fn of(plan: Arc<Plan>, part: Option<RoundPart>) -> Result<Self, RunError> {
        let options = &plan.options;
        let round = part.as_ref().map(|part| part.name);
        if options.keep_screenshots != KeepScreenshots::None {
            Output::Screenshots.check_folder(&options.screenshots).map_err(RunError::Unwritable)?;
        }
        let open = || plan.store().as_ref().map(ResultsFile::open).transpose();
        let mut batch = Self {
            results: once_unlocked(options, open).await?,
            plan: plan.clone(),
            name: None,
            levels: part.map_or(options.levels.clone(), |part| part.levels),
            earlier: Earlier::default(),
            claims: Claims::default(),
            queue: Queue::default(),
        };
        if !batch.claim().await {
            info!("Another run is playing this batch, and has no end.");
            return Ok(batch);
        }
        batch.recover().await?;
        batch.read_earlier(round)?;

        let Self { earlier, queue, levels, .. } = &mut batch;
        let done = |level: Level| {
            let state =
                plan.target.date().map(|date| earlier.ledger.state(&PuzzleKey(level, date)));
            earlier.games.counted.get(&level).unwrap_or(&0)
                + u64::from(state == Some(PuzzleState::Won))
        };
        *queue = Queue::new(levels, options.count, done);
        let name = round.or(earlier.name).unwrap_or_else(|| plan.key.new_name());
        batch.name = plan.is_resumable().then_some(name);
        Ok(batch)
    }

    /// Says whether the batch is this run's to play.
    async fn claim(&mut self) -> bool {
        let Some(store) = self.plan.store().filter(|_| self.plan.is_resumable()) else {
            return true;
        };
        match Claims::take(&store, &self.plan, &self.levels).await {
            Ok(Some(claims)) => self.claims = claims,
            Ok(None) => return false,
            Err(error) => warn!("cannot keep other runs from resuming this batch: {error}"),
        }
        true
    }

    async fn recover(&mut self) -> Result<(), RunError> {
        let Self { results: Some(results), plan, .. } = self else { return Ok(()) };
        once_unlocked(&plan.options, || Ok(results.recover()?)).await
    }

    fn read_earlier(&mut self, round: Option<BatchName>) -> Result<(), RunError> {
        let Self { plan, claims, levels, .. } = self;
        let Some(store) = plan.store() else { return Ok(()) };
        if plan.heeds_earlier_runs() {
            self.earlier = Earlier::read(&store, plan, levels, round)?;
        } else if !claims.contested.is_empty() {
            self.earlier.ledger = Earlier::read(&store, plan, &claims.contested, round)?.ledger;
        }
        match self.earlier.stay_away_until {
            Some(until) if clock::now() < until => Err(RunError::StayingAway(until)),
            _ => Ok(()),
        }
    }

    /// How many games there are to play; `None` for no end. A dated puzzle counts until its page
    /// shows that a resume need not play it.
    pub fn games(&self) -> Option<u64> {
        self.queue.games().filter(|_| self.plan.target != Target::AllDates)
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
        let plan = self.plan.clone();
        let site = plan.options.site.start(Setup::default()).await?;
        let players = BrowserWindow::for_jobs(&site.url, &plan).map(Player).collect();
        let on_progress = |progress: Progress<'_>| {
            if let Progress::Finished(game) = progress {
                on_record(game.record);
            }
        };
        Ok(self.run_with(players, stop, on_progress).await?)
    }

    pub(crate) async fn run_with(
        mut self,
        workers: Vec<impl Worker>,
        stop: &StopHandle,
        mut on_progress: impl FnMut(Progress<'_>),
    ) -> Result<(), RunError> {
        let plan = self.plan.clone();
        let kind = if plan.has_many_games() { RunKind::Batch } else { RunKind::OneGame };
        let games = self.games();
        on_progress(Progress::Started(&self.earlier.games, games));
        let queue = std::mem::take(&mut self.queue);
        let ledger = std::mem::take(&mut self.earlier.ledger);
        let mut complete = std::mem::take(&mut self.levels);
        complete.retain(|&level| !queue.has(level));
        let mut recorder = Recorder::new(self, games, on_progress);
        complete.into_iter().for_each(|level| recorder.end_level(level, None));
        Coordinator::new(&mut recorder, queue, ledger, plan, kind, stop).run(workers).await?;
        recorder.unplayed.map_or(Ok(()), Err)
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
