//! What the owner knows, and so what they have yet to be told. It does no I/O.
//!
//! Only a receiver that takes a notice changes what the owner knows. A reminder or an all-clear is
//! never queued: it is worked out from the bot's health just before it is sent, so it cannot have
//! become untrue while the receiver was down.

use std::collections::VecDeque;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::notice::Notice;
use crate::clock::DAY;
use crate::run::Failure;
use crate::run::agenda::{Health, HealthState, LASTING_AFTER, Scope, Trouble, Work};

/// The oldest notices are dropped while the receiver is down, to keep this many.
const MAX_QUEUED: usize = 10;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Outbox {
    /// The notices that no receiver has taken yet, oldest first.
    pub queue: VecDeque<Notice>,
    /// The faults that the owner has been told of, and that may not be over.
    pub told: Vec<Told>,
    /// While the owner waits for an all-clear, when the trouble began.
    pub alarmed_since: Option<Timestamp>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Told {
    pub cause: Failure,
    /// When they were last told.
    pub at: Timestamp,
    /// When the bot last had the fault.
    pub last_seen: Timestamp,
    /// When the whole site was last down. It is `None` if the owner knows only of single levels.
    pub last_seen_on_site: Option<Timestamp>,
}

impl Outbox {
    /// What the owner is to be told of the bot's health now, if anything.
    ///
    /// A fault that lasts is told once by its cause, however many levels have it, and then each day.
    /// The all-clear comes when the bot has shown that it works and has no fault left. While it is
    /// still playing, that must have held for ten minutes, so a site that keeps coming and going is
    /// one spell of trouble.
    pub fn news(&self, health: &Health, now: Timestamp) -> Option<Notice> {
        let mut reminder = None;
        for trouble in health.troubles.iter().filter(|trouble| trouble.is_lasting) {
            if self.is_queued(trouble) {
                continue;
            }
            let Some(told) = self.told.iter().find(|told| explains(told.cause, trouble)) else {
                return Some(Notice::Trouble(trouble.clone()));
            };
            // That one level was down does not tell the owner that the whole site is.
            if is_outage_of_site(trouble) && told.last_seen_on_site.is_none() {
                return Some(Notice::Trouble(trouble.clone()));
            }
            if now.duration_since(told.at).abs() >= DAY {
                reminder.get_or_insert_with(|| Notice::Reminder(trouble.clone()));
            }
        }
        if reminder.is_some() {
            return reminder;
        }
        let is_well = health.state == HealthState::Well && health.troubles.is_empty();
        let has_calmed = self.told.is_empty() || health.work != Work::Playing;
        let since = self.alarmed_since.filter(|_| is_well && has_calmed)?;
        Some(Notice::AllClear { since })
    }

    /// The time in which no bot has run says nothing of whether a fault has ended.
    pub fn restart(&mut self, now: Timestamp) {
        for told in &mut self.told {
            told.last_seen = now;
            told.last_seen_on_site = told.last_seen_on_site.and(Some(now));
        }
    }

    fn is_queued(&self, trouble: &Trouble) -> bool {
        self.queue.iter().any(|notice| match notice {
            Notice::Trouble(queued) => explains(queued.cause, trouble),
            _ => false,
        })
    }

    /// Is called after each event. New trouble is queued, so that the owner hears of it even if it
    /// ends before the receiver is back.
    pub fn review(&mut self, health: &Health, now: Timestamp) {
        // A fault that comes back after a calm is a new one.
        let is_recent = |time: Timestamp| now.duration_since(time).unsigned_abs() < LASTING_AFTER;
        for told in &mut self.told {
            for trouble in health.troubles.iter().filter(|trouble| explains(told.cause, trouble)) {
                told.last_seen = now;
                if is_outage_of_site(trouble) && told.last_seen_on_site.is_some() {
                    told.last_seen_on_site = Some(now);
                }
            }
            told.last_seen_on_site = told.last_seen_on_site.filter(|&time| is_recent(time));
        }
        self.told.retain(|told| is_recent(told.last_seen));
        if let Some(trouble @ Notice::Trouble(_)) = self.news(health, now) {
            self.push(trouble);
        }
    }

    pub fn push(&mut self, notice: Notice) {
        self.queue.push_back(notice);
        if self.queue.len() > MAX_QUEUED {
            self.queue.pop_front();
        }
    }

    /// The notices for the next message: one about the bot's health, and one about its games.
    pub fn next_message(&self, health: &Health, now: Timestamp) -> Vec<Notice> {
        let alarm = self.queue.iter().find(|notice| notice.is_alarm()).cloned();
        let summary = self.queue.iter().find(|notice| !notice.is_alarm()).cloned();
        alarm.or_else(|| self.news(health, now)).into_iter().chain(summary).collect()
    }

    /// Notes that a receiver has taken a notice.
    pub fn mark_taken(&mut self, notice: &Notice, health: &Health, now: Timestamp) {
        if let Some(index) = self.queue.iter().position(|queued| queued == notice) {
            self.queue.remove(index);
        }
        match notice {
            Notice::Trouble(trouble) => {
                let cause = trouble.cause;
                let mut alike = health.troubles.iter().filter(|other| other.cause == cause);
                let is_of_site = is_outage_of_site(trouble) || alike.any(is_outage_of_site);
                self.told.retain(|told| told.cause != cause);
                let last_seen_on_site = is_of_site.then_some(now);
                self.told.push(Told { cause, at: now, last_seen: now, last_seen_on_site });
                self.alarmed_since.get_or_insert(trouble.since);
            }
            Notice::Reminder(trouble) => {
                for told in self.told.iter_mut().filter(|told| explains(told.cause, trouble)) {
                    told.at = now;
                }
            }
            Notice::AllClear { .. } => {
                self.told.clear();
                self.alarmed_since = None;
            }
            _ => {}
        }
    }

    /// Whether the owner has yet to hear something from this bot.
    pub fn has_debts(&self) -> bool {
        !self.queue.is_empty() || self.alarmed_since.is_some()
    }
}

/// Whether an owner who has been told of `cause` needs no other notice for `trouble`. One that only
/// follows from some other fault is no news to an owner who knows of any.
fn explains(cause: Failure, trouble: &Trouble) -> bool {
    trouble.cause == cause || !trouble.is_root_cause()
}

fn is_outage_of_site(trouble: &Trouble) -> bool {
    trouble.scope == Scope::Site && trouble.cause == Failure::Network
}
