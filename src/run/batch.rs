//! The entry point for playing games. The `play` and `doctor` commands and the library's `play()`
//! all create a [`Batch`] and run it.
//!
//! A batch puts together the parts of a run: the checked options (`Plan`), the state that decides
//! what is played next (`Agenda`), and the writer of the records (`Recorder`).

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
    /// Checks the options, and checks that the output files can be written. With
    /// [`BatchOptions::resume`], it also reads the games that have already been played.
    ///
    /// This waits while another process is playing the same batch, or the same daily, weekly or
    /// monthly puzzle.
    pub async fn new(options: BatchOptions) -> Result<Self, PlayError> {
        let plan = Plan::new(options).map_err(RunError::from)?;
        let mut batch = Self::with_saved_agenda(Arc::new(plan), SavedAgenda::default());
        let ignore_events = |_: Event<'_>, _: &Agenda| {};
        batch.bookkeeper(ignore_events).prepare_until_first_game().await?;
        Ok(batch)
    }

    /// Creates a batch that continues from the state that an earlier process has `saved`. Unlike
    /// [`Batch::new`], this touches no file until the batch is run.
    pub(crate) fn with_saved_agenda(plan: Arc<Plan>, saved: SavedAgenda) -> Self {
        let agenda = Agenda::new(plan.clone(), saved, Now::read());
        Self { agenda, recorder: Recorder::new(plan.clone()), plan }
    }

    /// Returns how many games there are to play, or `None` if there is no limit.
    ///
    /// A daily, weekly or monthly puzzle is included even if a resumed batch will find, on opening
    /// its page, that it has already been won.
    pub fn games(&self) -> Option<u64> {
        self.agenda.games_left()
    }

    /// Plays the games on a Tokio runtime, and then closes every browser.
    ///
    /// `on_record` is called for each game, won or not, once the game has been saved. An error
    /// means that a fault ended the batch early. Being stopped through `stop` is not an error.
    pub async fn run(
        self,
        stop: &StopHandle,
        mut on_record: impl FnMut(&Record),
    ) -> Result<(), PlayError> {
        let plan = self.plan.clone();
        let site = plan.site().start(Setup::default()).await.map_err(RunError::Practice)?;
        let players = RealBrowser::for_workers(&site.url, &plan).map(GamePlayer).collect();
        let listener = |event: Event<'_>, _: &Agenda| {
            if let Event::GameEnded(game) = event {
                on_record(game.record);
            }
        };
        Ok(self.run_with(players, stop, listener).await?)
    }

    /// Runs the batch with one worker for each of the `runners`, and passes every event of the run
    /// to `listener`.
    pub(crate) async fn run_with(
        mut self,
        runners: Vec<impl AttemptRunner>,
        stop: &StopHandle,
        listener: impl EventListener,
    ) -> Result<(), RunError> {
        coordinate(self.bookkeeper(listener), runners, stop).await
    }

    fn bookkeeper<L: EventListener>(&mut self, listener: L) -> Bookkeeper<'_, Recorder, L> {
        Bookkeeper::new(self.plan.clone(), &mut self.agenda, &mut self.recorder, listener)
    }
}
