//! A batch of games: the one way in for the binary, `doctor` and `play()`.

use std::sync::Arc;

use super::agenda::{Agenda, Event, SavedAgenda};
use super::attempt_runner::{AttemptRunner, RealBrowser};
use super::bookkeeper::{Bookkeeper, EventListener};
use super::coordinator::coordinate;
use super::error::{PlayError, RunError};
use super::options::BatchOptions;
use super::plan::Plan;
use super::player::GamePlayer;
use super::recorder::Recorder;
use super::stop::StopHandle;
use crate::clock::Now;
use crate::practice::Setup;
use crate::records::Record;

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
    plan: Arc<Plan>,
    agenda: Agenda,
    recorder: Recorder,
}

impl Batch {
    /// Checks the options and the places to write to, and reads what a resume goes on with.
    ///
    /// It waits here while another process is playing the same batch or the same dated puzzle.
    pub async fn new(options: BatchOptions) -> Result<Self, PlayError> {
        let plan = Plan::new(options).map_err(RunError::from)?;
        let mut batch = Self::of(Arc::new(plan), SavedAgenda::default());
        batch.desk(|_: Event<'_>, _: &Agenda| {}).get_ready().await?;
        Ok(batch)
    }

    /// It goes on from what an earlier process has `saved`, and touches no file until it is run.
    pub(crate) fn of(plan: Arc<Plan>, saved: SavedAgenda) -> Self {
        let agenda = Agenda::new(plan.clone(), saved, Now::read());
        Self { agenda, recorder: Recorder::new(plan.clone()), plan }
    }

    /// How many games there are to play; `None` for no end. A dated puzzle counts until its page
    /// shows that a resume need not play it.
    pub fn games(&self) -> Option<u64> {
        self.agenda.games_left()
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
        let site = plan.site().start(Setup::default()).await.map_err(RunError::Practice)?;
        let players = RealBrowser::for_jobs(&site.url, &plan).map(GamePlayer).collect();
        let observer = |event: Event<'_>, _: &Agenda| {
            if let Event::GameEnded(game) = event {
                on_record(game.record);
            }
        };
        Ok(self.run_with(players, stop, observer).await?)
    }

    pub(crate) async fn run_with(
        mut self,
        workers: Vec<impl AttemptRunner>,
        stop: &StopHandle,
        observer: impl EventListener,
    ) -> Result<(), RunError> {
        coordinate(self.desk(observer), workers, stop).await
    }

    fn desk<O: EventListener>(&mut self, observer: O) -> Bookkeeper<'_, Recorder, O> {
        Bookkeeper::new(self.plan.clone(), &mut self.agenda, &mut self.recorder, observer)
    }
}
