//! Plays a plan's games together with the tasks that go with them: saving the bot's state, sending
//! notices and pings, and deleting old screenshots once a day.

use std::sync::Arc;
use std::time::Duration;

use lightup_core::text::count;
use tokio::time::sleep;
use tokio_util::sync::CancellationToken;
use tracing::{info, warn};

use super::messenger::Messenger;
use super::monitor::{Monitor, NotifyOn};
use super::receivers::Receivers;
use super::startup::{AlreadyRunning, take_state};
use super::state::State;
use crate::clock::{self, DAY};
use crate::records::StateFile;
use crate::records::prune::prune;
use crate::run::agenda::{Agenda, Event};
use crate::run::{AttemptRunner, Batch, EventListener, Plan, RunError, StopHandle};

/// How long the last notice or ping may take after the run was told to stop immediately. The time
/// is short so that the whole shutdown ends before Docker kills the process.
const SEND_TIMEOUT_AFTER_STOP: Duration = Duration::from_secs(1);

/// The settings of `play` that concern a [`Service`].
#[derive(Clone, Copy, Default)]
pub struct ServiceOptions {
    /// The age in days at which a game's screenshot, page and step log are deleted. With `None`,
    /// they are kept forever.
    pub keep_days: Option<u16>,
    pub notify_on: NotifyOn,
}

/// One bot: the plan that it plays, the monitor that keeps its state, and the receivers that it
/// sends notices and pings to.
pub struct Service<R> {
    plan: Arc<Plan>,
    keep_days: Option<u16>,
    receivers: R,
    monitor: Monitor,
}

impl<R: Receivers> Service<R> {
    /// Creates the service and locks its state file. Fails if another bot is running the same
    /// schedule.
    pub fn new(
        plan: Arc<Plan>,
        options: ServiceOptions,
        receivers: R,
    ) -> Result<Self, AlreadyRunning> {
        let (file, mut state) = match plan.store() {
            Some(store) => {
                let (file, state) = take_state(store, &plan)?;
                (Some(file), state)
            }
            None => (None, State::default()),
        };
        state.restart(&plan);

        let notify_on = if receivers.takes_messages() { Some(options.notify_on) } else { None };
        let monitor = Monitor::new(file, state, notify_on);
        Ok(Self { plan, keep_days: options.keep_days, receivers, monitor })
    }

    /// Returns the file from which this bot's status can be read, or `None` if the plan has no
    /// results file.
    pub fn state_file(&self) -> Option<StateFile> {
        Some(StateFile::new(self.plan.store()?, self.monitor.file_name()?))
    }

    /// Plays the plan, continuing from the bot's saved state. Each event is also passed to
    /// `observer`.
    pub async fn run(
        &self,
        workers: Vec<impl AttemptRunner>,
        stop: &StopHandle,
        mut observer: impl EventListener,
    ) -> Result<(), RunError> {
        // Old files are deleted first, because on a full disk the first game needs the space.
        self.prune();

        let batch =
            Batch::with_saved_agenda(self.plan.clone(), self.monitor.state().agenda.clone());
        let observe = |event: Event<'_>, agenda: &Agenda| {
            self.monitor.observe(event, agenda);
            observer(event, agenda);
        };

        let run_ended = CancellationToken::new();
        let playing = async {
            let ended = batch.run_with(workers, stop, observe).await;
            if self.should_announce_end(&ended, stop) {
                self.monitor.end_with_notice();
            } else {
                self.monitor.end_quietly();
            }
            run_ended.cancel();
            ended
        };
        let pruning = run_ended.run_until_cancelled(self.prune_daily());
        let sending = self.run_messenger(&run_ended, stop);
        let (ended, _, ()) = tokio::join!(playing, pruning, sending);

        self.monitor.sync();
        ended
    }

    /// Returns whether the user should get a notice that the run has ended. Only a batch that has
    /// done some work and was not stopped by the user sends one.
    fn should_announce_end(&self, ended: &Result<(), RunError>, stop: &StopHandle) -> bool {
        let was_stopped = ended.is_ok() && stop.graceful().is_cancelled();

        // Cron may start a batch every hour, and a notice for each idle run would be noise. A run
        // that only catches up on earlier runs, as `--resume` does, counts as idle unless it wins.
        let State { games, wins, .. } = *self.monitor.state();
        let only_catches_up = self.plan.heeds_earlier_runs();
        let was_idle = games == 0 || (only_catches_up && wins == 0);

        !self.plan.is_schedule() && !was_stopped && !was_idle
    }

    /// Sends notices and pings until the run has ended. The last request is waited for, but only
    /// briefly if the run was told to stop immediately.
    async fn run_messenger(&self, run_ended: &CancellationToken, stop: &StopHandle) {
        let messenger = Messenger {
            monitor: &self.monitor,
            receivers: &self.receivers,
            heartbeat: self.plan.heartbeat(),
            run_ended,
            stop,
        };
        let out_of_time = async {
            run_ended.cancelled().await;
            stop.immediate().cancelled().await;
            sleep(SEND_TIMEOUT_AFTER_STOP).await;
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

    /// Deletes the files of the games that are older than `keep_days`, and logs the result.
    fn prune(&self) {
        let (Some(store), Some(days)) = (self.plan.store(), self.keep_days) else { return };
        if !store.path().is_file() {
            return;
        }

        let oldest_kept = clock::now() - DAY * i32::from(days);
        match prune(store.path(), oldest_kept) {
            Ok(0) => {}
            Ok(files) => {
                info!("Deleted {} older than {}.", count(files, "file"), count(days, "day"));
            }
            Err(error) => warn!("no old files are deleted: {error}"),
        }
    }
}
