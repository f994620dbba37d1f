//! Sends notices to the `--notify` address and pings to the `--ping` address. The messenger runs
//! concurrently with the games, so a slow receiver delays none of them.
//!
//! When the run ends, a request that is in flight is allowed to finish. If it were cancelled, the
//! bot would not know whether the user got the notice, and the next run would send it again.

use std::time::Duration;

use jiff::SignedDuration;
use tokio::time::sleep;
use tokio_util::sync::CancellationToken;
use tracing::warn;

use super::message::Message;
use super::monitor::Monitor;
use super::receivers::Receivers;
use crate::clock;
use crate::run::agenda::HealthState;
use crate::run::{Backoff, StopHandle};

/// The shortest time between two pings. Even with the wait for the next heartbeat and a slow
/// response added, pings stay within Uptime Kuma's default interval of 60 seconds.
const PING_INTERVAL: SignedDuration = SignedDuration::from_secs(30);

/// The task that delivers a run's notices and pings.
pub struct Messenger<'a, R> {
    pub monitor: &'a Monitor,
    pub receivers: &'a R,
    /// How often the messenger checks whether a ping is due.
    pub heartbeat: Duration,
    /// A token that is cancelled when the run has ended.
    pub run_ended: &'a CancellationToken,
    pub stop: &'a StopHandle,
}

impl<R: Receivers> Messenger<'_, R> {
    /// Sends notices and pings while the run lasts. After the run has ended, this sends whatever is
    /// still due, and returns.
    pub async fn run(&self) {
        tokio::join!(self.send_notices(), self.send_pings());
    }

    /// Delivers notices as they become due, until one last delivery after the run has ended.
    async fn send_notices(&self) {
        if !self.receivers.takes_messages() {
            return;
        }
        let mut failures_in_a_row = 0;
        loop {
            let wait = self.wait_before_sending(failures_in_a_row);
            let has_run_ended = self.run_ended.run_until_cancelled(wait).await.is_none();

            match self.send_due_notices().await {
                Ok(()) => failures_in_a_row = 0,
                Err(why) => {
                    warn!("a notification was not taken, and is kept for later: {why}");
                    failures_in_a_row += 1;
                }
            }
            if has_run_ended {
                return;
            }
        }
    }

    /// Waits until the monitor signals that notices may be due. After failed deliveries, this waits
    /// for a delay that grows with their number instead.
    async fn wait_before_sending(&self, failures_in_a_row: u32) {
        if failures_in_a_row == 0 {
            self.monitor.wake_messenger.notified().await;
        } else {
            sleep(Backoff::RESEND.wait(failures_in_a_row)).await;
        }
    }

    /// Sends messages until no notice is due. Returns an error as soon as one is not delivered.
    async fn send_due_notices(&self) -> Result<(), String> {
        loop {
            let notices =
                self.monitor.state().outbox.next_message(&self.monitor.health(), clock::now());
            if notices.is_empty() {
                return Ok(());
            }

            let message = Message::new(&notices, &self.monitor.state().name);
            self.receivers.notify(&message).await?;

            // The delivery is saved to disk at once, so that a crash cannot cause a duplicate.
            self.monitor.update(|state, now| {
                for notice in &notices {
                    state.outbox.mark_delivered(notice, &self.monitor.health(), now);
                }
            });
            self.monitor.sync();
        }
    }

    /// Checks at each heartbeat whether a ping is due, and once more after the run has ended.
    async fn send_pings(&self) {
        let mut has_warned = false;
        loop {
            let wait = sleep(self.heartbeat);
            let has_run_ended = self.run_ended.run_until_cancelled(wait).await.is_none();

            // A ping means that all is well, which is not true of a run that is being stopped
            // early.
            if self.stop.graceful().is_cancelled() {
                return;
            }
            if let Err(why) = self.ping_if_due().await
                && !has_warned
            {
                warn!("the ping was not taken: {why}. Later failures are not logged");
                has_warned = true;
            }
            if has_run_ended {
                return;
            }
        }
    }

    /// Sends a ping if the bot is healthy and the previous ping was at least [`PING_INTERVAL`] ago.
    async fn ping_if_due(&self) -> Result<(), String> {
        let is_healthy = self.monitor.health().state == HealthState::Well;
        // The difference is negative if the clock has been set back.
        let since_last_ping = clock::now().duration_since(self.monitor.state().last_ping).abs();
        if !is_healthy || since_last_ping < PING_INTERVAL {
            return Ok(());
        }

        self.monitor.update(|state, now| state.last_ping = now);
        self.receivers.ping().await
    }
}
