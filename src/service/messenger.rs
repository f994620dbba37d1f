//! Sends the queued messages and the pings. It runs beside the games, so it can hold up none.

use std::time::Duration;

use jiff::SignedDuration;
use tokio::time::{sleep, timeout};
use tracing::warn;

use super::receivers::Receivers;
use super::trouble::is_bad_news;
use super::{Monitor, Notice};
use crate::clock;

/// With a heartbeat and a slow answer on top, this stays inside Uptime Kuma's usual 60 s.
const PING_EVERY: SignedDuration = SignedDuration::from_secs(30);
const LONGEST_RESEND_WAIT: Duration = Duration::from_secs(30 * 60);
/// What the last message and ping get. After a signal it must fit in Docker's grace period.
const FAREWELL: Duration = Duration::from_secs(5);
const HURRIED_FAREWELL: Duration = Duration::from_secs(1);

pub struct Messenger<'a, R> {
    pub monitor: &'a Monitor,
    pub receivers: &'a R,
    /// How often it looks whether a ping is due, and how soon it first sends a message again.
    pub interval: Duration,
}

impl<R: Receivers> Messenger<'_, R> {
    /// It has no end.
    pub async fn run(&self) {
        tokio::join!(self.send_mail(), self.ping());
    }

    /// Sends what is left, within a deadline. A run that was stopped makes no ping.
    pub async fn finish(&self, is_stopped: bool) {
        let last_ping = async { if is_stopped { Ok(()) } else { self.ping_if_due().await } };
        let farewell = async { tokio::join!(self.empty_outbox(), last_ping) };
        match timeout(if is_stopped { HURRIED_FAREWELL } else { FAREWELL }, farewell).await {
            Ok((_, Ok(()))) => {}
            Ok((_, Err(why))) => warn!("the ping was not taken: {why}"),
            Err(_) => warn!("the last message or ping got no answer in time"),
        }
    }

    async fn send_mail(&self) {
        loop {
            let mut wait = self.interval;
            while !self.empty_outbox().await {
                sleep(wait).await;
                wait = (2 * wait).min(LONGEST_RESEND_WAIT);
            }
            self.monitor.has_mail.notified().await;
        }
    }

    /// Says whether every message was taken.
    async fn empty_outbox(&self) -> bool {
        loop {
            let Some(message) = self.monitor.state().outbox.front().cloned() else { return true };
            let notice = Notice::new(&message, &self.monitor.state().name, is_bad_news(&message));
            if let Err(why) = self.receivers.notify(&notice).await {
                warn!("a notification was not taken, and is kept for later: {why}");
                return false;
            }
            self.monitor.update(|state, _| state.outbox.pop_front_if(|first| *first == message));
        }
    }

    async fn ping(&self) {
        let mut has_warned = false;
        loop {
            sleep(self.interval).await;
            if let Err(why) = self.ping_if_due().await
                && !std::mem::replace(&mut has_warned, true)
            {
                warn!("the ping was not taken: {why}. Later failures are not logged");
            }
        }
    }

    async fn ping_if_due(&self) -> Result<(), String> {
        let since_last = clock::now().duration_since(self.monitor.state().last_ping);
        if !self.monitor.is_well() || since_last.abs() < PING_EVERY {
            return Ok(());
        }
        self.monitor.update(|state, now| state.last_ping = now);
        self.receivers.ping().await
    }
}
