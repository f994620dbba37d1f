//! Sends the notices and the pings. It runs beside the games, so it can hold up none.
//!
//! A request that is under way when the run ends is waited for. To drop it would leave the bot not
//! knowing whether the owner has been told, and the next run would tell them again.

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

/// With a heartbeat and a slow answer on top, this stays inside Uptime Kuma's usual 60 s.
const PING_EVERY: SignedDuration = SignedDuration::from_secs(30);

pub struct Messenger<'a, R> {
    pub monitor: &'a Monitor,
    pub receivers: &'a R,
    /// How often it looks whether a ping is due.
    pub heartbeat: Duration,
    /// Is cancelled when the run is over.
    pub run_ended: &'a CancellationToken,
    pub stop: &'a StopHandle,
}

impl<R: Receivers> Messenger<'_, R> {
    /// It returns after one last try, once the run has ended.
    pub async fn run(&self) {
        tokio::join!(self.send_notices(), self.ping());
    }

    async fn send_notices(&self) {
        if !self.receivers.takes_messages() {
            return;
        }
        let mut failures = 0;
        loop {
            let wait = async {
                match failures {
                    0 => self.monitor.mail_time.notified().await,
                    _ => sleep(Backoff::RESEND.wait(failures)).await,
                }
            };
            let is_last_try = self.run_ended.run_until_cancelled(wait).await.is_none();
            match self.empty_outbox().await {
                Ok(()) => failures = 0,
                Err(why) => {
                    warn!("a notification was not taken, and is kept for later: {why}");
                    failures += 1;
                }
            }
            if is_last_try {
                return;
            }
        }
    }

    async fn empty_outbox(&self) -> Result<(), String> {
        loop {
            let notices =
                self.monitor.state().outbox.next_message(&self.monitor.health(), clock::now());
            if notices.is_empty() {
                return Ok(());
            }
            let message = Message::new(&notices, &self.monitor.state().name);
            self.receivers.notify(&message).await?;
            self.monitor.update(|state, now| {
                for notice in &notices {
                    state.outbox.mark_taken(notice, &self.monitor.health(), now);
                }
            });
            self.monitor.sync();
        }
    }

    async fn ping(&self) {
        let mut has_warned = false;
        loop {
            let is_last_try =
                self.run_ended.run_until_cancelled(sleep(self.heartbeat)).await.is_none();
            // A run that was stopped has not done its work.
            if self.stop.soon.is_cancelled() {
                return;
            }
            if let Err(why) = self.ping_if_due().await
                && !has_warned
            {
                warn!("the ping was not taken: {why}. Later failures are not logged");
                has_warned = true;
            }
            if is_last_try {
                return;
            }
        }
    }

    async fn ping_if_due(&self) -> Result<(), String> {
        let since_last = clock::now().duration_since(self.monitor.state().last_ping);
        if self.monitor.health().state != HealthState::Well || since_last.abs() < PING_EVERY {
            return Ok(());
        }
        self.monitor.update(|state, now| state.last_ping = now);
        self.receivers.ping().await
    }
}
