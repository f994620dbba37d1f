//! Runs the messenger and the daily tidying for as long as a run goes on.

use std::sync::Arc;
use std::time::Duration;

use lightup_core::text::count;
use tokio::time::sleep;
use tokio_util::sync::CancellationToken;
use tracing::{info, warn};

use super::handover::{AlreadyRunning, take_state};
use super::messenger::Messenger;
use super::monitor::{Monitor, NotifyOn};
use super::receivers::Receivers;
use super::state::State;
use crate::clock::{self, DAY};
use crate::records::StateFile;
use crate::records::prune::prune;
use crate::run::agenda::{Agenda, Event};
use crate::run::{AttemptRunner, Batch, EventListener, Plan, RunError, StopHandle};

/// What the last notice gets once the run has been told to stop at once. With the time that the
/// games get before that, it fits in Docker's grace period.
const HURRIED_FAREWELL: Duration = Duration::from_secs(1);

#[derive(Clone, Copy, Default)]
pub struct ServiceOptions {
    pub keep_days: Option<u16>,
    pub notify_on: NotifyOn,
}

/// A bot: a plan, with the state that is kept of it and the receivers that hear of it.
pub struct Service<R> {
    plan: Arc<Plan>,
    keep_days: Option<u16>,
    receivers: R,
    monitor: Monitor,
}

impl<R: Receivers> Service<R> {
    pub fn new(
        plan: Arc<Plan>,
        options: ServiceOptions,
        receivers: R,
    ) -> Result<Self, AlreadyRunning> {
        let (file, mut state) = match plan.store() {
            Some(store) => take_state(store, &plan).map(|(file, state)| (Some(file), state))?,
            None => (None, State::default()),
        };
        state.restart(&plan);
        let notify_on = receivers.takes_messages().then_some(options.notify_on);
        let monitor = Monitor::new(file, state, notify_on);
        Ok(Self { plan, keep_days: options.keep_days, receivers, monitor })
    }

    /// The file from which others can read this bot's status. A plan with no results file has none.
    pub fn state_file(&self) -> Option<StateFile> {
        Some(StateFile::new(self.plan.store()?, self.monitor.file_name()?))
    }

    /// Plays the plan from where the bot's state has left it. `observer` gets each event too.
    pub async fn run(
        &self,
        workers: Vec<impl AttemptRunner>,
        stop: &StopHandle,
        mut observer: impl EventListener,
    ) -> Result<(), RunError> {
        // A full disk may need the space before the first game.
        self.prune();
        let batch = Batch::of(self.plan.clone(), self.monitor.state().agenda.clone());
        let observe = |event: Event<'_>, agenda: &Agenda| {
            self.monitor.observe(event, agenda);
            observer(event, agenda);
        };
        let run_ended = CancellationToken::new();
        let playing = async {
            let ended = batch.run_with(workers, stop, observe).await;
            self.monitor.end(self.is_end_news(&ended, stop));
            run_ended.cancel();
            ended
        };
        let tidying = run_ended.run_until_cancelled(self.prune_daily());
        let (ended, _, ()) = tokio::join!(playing, tidying, self.send(&run_ended, stop));
        self.monitor.sync();
        ended
    }

    fn is_end_news(&self, ended: &Result<(), RunError>, stop: &StopHandle) -> bool {
        let was_stopped = ended.is_ok() && stop.soon.is_cancelled();
        // Cron starts a batch many times a day. A resume mostly has nothing to play, and any batch
        // may be kept away from the site.
        let State { games, wins, .. } = *self.monitor.state();
        let was_idle = games == 0 || (wins == 0 && self.plan.heeds_earlier_runs());
        !self.plan.is_schedule() && !was_stopped && !was_idle
    }

    async fn send(&self, run_ended: &CancellationToken, stop: &StopHandle) {
        let messenger = Messenger {
            monitor: &self.monitor,
            receivers: &self.receivers,
            heartbeat: self.plan.heartbeat(),
            run_ended,
            stop,
        };
        let out_of_time = async {
            run_ended.cancelled().await;
            stop.now.cancelled().await;
            sleep(HURRIED_FAREWELL).await;
        };
        tokio::select! {
            biased;
            () = messenger.run() => {}
            () = out_of_time => warn!("the last message or ping got no answer in time"),
        }
    }

    async fn prune_daily(&self) {
        loop {
            sleep(DAY.unsigned_abs()).await;
            self.prune();
        }
    }

    fn prune(&self) {
        let store = self.plan.store().filter(|store| store.path().is_file());
        let (Some(store), Some(days)) = (store, self.keep_days) else { return };
        match prune(store.path(), clock::now() - DAY * i32::from(days)) {
            Ok(0) => {}
            Ok(files) => {
                info!("Deleted {} older than {}.", count(files, "file"), count(days, "day"));
            }
            Err(error) => warn!("no old files are deleted: {error}"),
        }
    }
}
