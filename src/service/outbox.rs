//! Decides which notices the user should get, by remembering what they have already been sent.
//!
//! There are three notices about the bot's health. An *alarm* reports a fault once the bot has
//! given up on it or it has lasted ten minutes. A *reminder* repeats the alarm each day. An
//! *all-clear* says that every reported fault has ended. A fault counts as reported only once its
//! alarm is delivered.
//!
//! An alarm is queued, so the user hears of a fault even if it ends while the `--notify` address is
//! unreachable. Reminders and all-clears are never queued. They are worked out from the bot's
//! health just before sending, so they cannot be out of date. Nothing here does I/O.

use std::collections::VecDeque;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::notice::Notice;
use crate::clock::DAY;
use crate::run::Failure;
use crate::run::agenda::{Health, HealthState, LASTING_AFTER, Scope, Trouble, Work};

/// The most notices that wait for delivery. When there are more, the oldest is dropped.
const MAX_QUEUED: usize = 10;

/// The notices that wait for delivery, and the faults that the user already knows about.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Outbox {
    /// The notices that have not been delivered yet, oldest first.
    pub queue: VecDeque<Notice>,
    /// The reported faults that are still going on, or have ended less than [`LASTING_AFTER`] ago.
    #[serde(rename = "told")]
    pub reported: Vec<ReportedFault>,
    /// When the first reported fault began. This is `None` if the user is not owed an all-clear.
    pub alarmed_since: Option<Timestamp>,
}

/// A cause of trouble for which an alarm has been delivered.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct ReportedFault {
    pub cause: Failure,
    /// When the alarm or its latest reminder was delivered.
    #[serde(rename = "at")]
    pub reported_at: Timestamp,
    /// The latest time at which the bot had this fault.
    pub last_seen: Timestamp,
    /// If the alarm was for an outage of the whole site, the latest time at which the site was
    /// down. This is `None` for any other alarm, such as one about a single level.
    #[serde(rename = "last_seen_on_site")]
    pub site_last_down: Option<Timestamp>,
}

impl ReportedFault {
    /// Updates the times at which the fault was last seen, from the bot's current `troubles`.
    fn update(&mut self, troubles: &[Trouble], now: Timestamp) {
        for trouble in troubles {
            if !alarm_covers(self.cause, trouble) {
                continue;
            }
            self.last_seen = now;
            if is_site_outage(trouble) && self.site_last_down.is_some() {
                self.site_last_down = Some(now);
            }
        }

        // Once the site has been up for a while, another outage deserves another alarm.
        if self.site_last_down.is_some_and(|time| !is_recent(time, now)) {
            self.site_last_down = None;
        }
    }
}

impl Outbox {
    /// Returns the alarm, reminder or all-clear that is due now, in that order of preference.
    /// Returns `None` if the user is up to date, or the alarm that they need is already queued.
    pub fn due_health_notice(&self, health: &Health, now: Timestamp) -> Option<Notice> {
        let to_report: Vec<&Trouble> = health
            .troubles
            .iter()
            .filter(|trouble| trouble.is_lasting && !self.has_queued_alarm(trouble))
            .collect();

        if let Some(&trouble) = to_report.iter().find(|trouble| self.needs_alarm(trouble)) {
            return Some(Notice::Trouble(trouble.clone()));
        }
        if let Some(&trouble) = to_report.iter().find(|trouble| self.needs_reminder(trouble, now)) {
            return Some(Notice::Reminder(trouble.clone()));
        }
        self.due_all_clear(health)
    }

    /// Returns the reported fault that makes another alarm for `trouble` unnecessary, if any.
    fn find_reported(&self, trouble: &Trouble) -> Option<&ReportedFault> {
        self.reported.iter().find(|reported| alarm_covers(reported.cause, trouble))
    }

    /// Returns whether the user does not know about `trouble` yet. Each cause gets one alarm,
    /// however many levels it affects.
    fn needs_alarm(&self, trouble: &Trouble) -> bool {
        match self.find_reported(trouble) {
            None => true,
            // If the earlier alarm was about one level, an outage of the whole site gets its own.
            Some(reported) => is_site_outage(trouble) && reported.site_last_down.is_none(),
        }
    }

    /// Returns whether `trouble` was last reported at least a day ago.
    fn needs_reminder(&self, trouble: &Trouble, now: Timestamp) -> bool {
        let Some(reported) = self.find_reported(trouble) else { return false };
        now.duration_since(reported.reported_at).abs() >= DAY
    }

    /// Returns the all-clear if the user is owed one and the bot has recovered.
    fn due_all_clear(&self, health: &Health) -> Option<Notice> {
        let since = self.alarmed_since?;
        let is_well = health.state == HealthState::Well && health.troubles.is_empty();
        // While the bot is playing, the all-clear waits until the reported faults have expired. So
        // a site that keeps going down and coming back causes only one alarm and one all-clear.
        let may_relapse = health.work == Work::Playing && !self.reported.is_empty();
        if is_well && !may_relapse { Some(Notice::AllClear { since }) } else { None }
    }

    /// Marks each reported fault as seen at `now`, when the bot starts. Otherwise the time in which
    /// the bot was not running would count as time without the fault.
    pub fn restart(&mut self, now: Timestamp) {
        for reported in &mut self.reported {
            reported.last_seen = now;
            if reported.site_last_down.is_some() {
                reported.site_last_down = Some(now);
            }
        }
    }

    /// Returns whether the queue holds an alarm that covers `trouble`.
    fn has_queued_alarm(&self, trouble: &Trouble) -> bool {
        self.queue.iter().any(|notice| match notice {
            Notice::Trouble(queued) => alarm_covers(queued.cause, trouble),
            _ => false,
        })
    }

    /// Updates the outbox from the bot's current health, and queues an alarm if one is due.
    pub fn review(&mut self, health: &Health, now: Timestamp) {
        for reported in &mut self.reported {
            reported.update(&health.troubles, now);
        }
        // A fault that has been gone for a while is forgotten, so its return causes a new alarm.
        self.reported.retain(|reported| is_recent(reported.last_seen, now));

        if let Some(alarm @ Notice::Trouble(_)) = self.due_health_notice(health, now) {
            self.push(alarm);
        }
    }

    /// Queues a notice for delivery.
    pub fn push(&mut self, notice: Notice) {
        self.queue.push_back(notice);
        if self.queue.len() > MAX_QUEUED {
            self.queue.pop_front();
        }
    }

    /// Returns the notices for the next message: at most one about the bot's health, and at most
    /// one summary of its games. The list is empty if nothing is due.
    pub fn next_message(&self, health: &Health, now: Timestamp) -> Vec<Notice> {
        let health_notice = match self.queue.iter().find(|notice| notice.is_alarm()) {
            Some(queued_alarm) => Some(queued_alarm.clone()),
            None => self.due_health_notice(health, now),
        };
        let summary = self.queue.iter().find(|notice| !notice.is_alarm()).cloned();
        [health_notice, summary].into_iter().flatten().collect()
    }

    /// Removes a delivered notice from the queue, and remembers what the user has learned from it.
    pub fn mark_delivered(&mut self, notice: &Notice, health: &Health, now: Timestamp) {
        if let Some(index) = self.queue.iter().position(|queued| queued == notice) {
            self.queue.remove(index);
        }

        match notice {
            Notice::Trouble(trouble) => self.add_reported(trouble, health, now),
            Notice::Reminder(trouble) => {
                for reported in &mut self.reported {
                    if alarm_covers(reported.cause, trouble) {
                        reported.reported_at = now;
                    }
                }
            }
            Notice::AllClear { .. } => {
                self.reported.clear();
                self.alarmed_since = None;
            }
            _ => {}
        }
    }

    /// Remembers that the alarm for `trouble` has been delivered.
    fn add_reported(&mut self, trouble: &Trouble, health: &Health, now: Timestamp) {
        let cause = trouble.cause;
        // The fault may have spread from one level to the whole site since the alarm was queued.
        let has_spread_to_site =
            health.troubles.iter().any(|current| current.cause == cause && is_site_outage(current));
        let is_site_down = is_site_outage(trouble) || has_spread_to_site;

        self.reported.retain(|reported| reported.cause != cause);
        self.reported.push(ReportedFault {
            cause,
            reported_at: now,
            last_seen: now,
            site_last_down: if is_site_down { Some(now) } else { None },
        });
        self.alarmed_since.get_or_insert(trouble.since);
    }

    /// Returns whether a notice is queued, or the user is still owed an all-clear.
    pub fn has_more_to_send(&self) -> bool {
        !self.queue.is_empty() || self.alarmed_since.is_some()
    }
}

/// Returns whether an alarm about `cause` makes a separate alarm for `trouble` unnecessary. That is
/// so if `trouble` has the same cause, or is only a consequence of some other fault.
fn alarm_covers(cause: Failure, trouble: &Trouble) -> bool {
    trouble.cause == cause || !trouble.is_root_cause()
}

/// Returns whether `trouble` is a network fault of the whole site, and not just of one level.
fn is_site_outage(trouble: &Trouble) -> bool {
    trouble.scope == Scope::Site && trouble.cause == Failure::Network
}

/// Returns whether `time` is less than [`LASTING_AFTER`], which is ten minutes, away from `now`.
fn is_recent(time: Timestamp, now: Timestamp) -> bool {
    now.duration_since(time).unsigned_abs() < LASTING_AFTER
}
