//! What is wrong, and when to tell the owner. It does no I/O.

use std::collections::BTreeMap;

use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};

use crate::clock::DAY;

/// The subject of a fault that is not one level's or one puzzle's.
pub const RUN: &str = "run";
/// So many failures of one subject, with no win between them, are no longer bad luck.
const FAILING_AFTER: u32 = 3;
/// Failures that the bot is waiting out are told after this long, and their end after as long a calm.
const LONG: SignedDuration = SignedDuration::from_mins(10);

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Trouble {
    /// By subject: a level, a dated puzzle, or [`RUN`]. A win elsewhere clears no fault, so one
    /// that stays is told once.
    faults: BTreeMap<String, Fault>,
    /// When a fault was last cleared.
    calm_since: Timestamp,
    told: Option<Told>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Fault {
    pub since: Timestamp,
    pub message: String,
    last: Timestamp,
    failures: u32,
    /// Whether the run has given up on it.
    is_final: bool,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
struct Told {
    since: Timestamp,
    last: Timestamp,
}

impl Trouble {
    pub fn add(&mut self, subject: &str, message: &str, now: Timestamp) {
        let new =
            Fault { since: now, message: String::new(), last: now, failures: 0, is_final: false };
        let fault = self.faults.entry(subject.into()).or_insert(new);
        fault.message = format!("{message:.600}");
        fault.last = now;
        fault.failures = fault.failures.saturating_add(1);
        fault.is_final |= subject == RUN;
    }

    pub fn clear(&mut self, subject: &str, now: Timestamp) {
        if self.faults.remove(subject).is_some() {
            self.calm_since = now;
        }
    }

    /// A run that ends without an error leaves only the faults that it met and did not get past.
    pub fn end_run(&mut self, started: Timestamp, error: Option<&str>, now: Timestamp) {
        match error {
            Some(message) => self.add(RUN, message, now),
            None => self.faults.retain(|subject, fault| subject != RUN && fault.last >= started),
        }
        self.faults.values_mut().for_each(|fault| fault.is_final = true);
    }

    pub fn is_empty(&self) -> bool {
        self.faults.is_empty()
    }

    /// The latest fault that is more than bad luck.
    pub fn failing(&self) -> Option<&Fault> {
        self.latest(|fault| fault.failures >= FAILING_AFTER)
    }

    fn latest(&self, counts: impl Fn(&Fault) -> bool) -> Option<&Fault> {
        let faults = self.faults.values().filter(|fault| fault.is_final || counts(fault));
        faults.max_by_key(|fault| fault.last)
    }

    /// The message that is due, which then counts as told.
    pub fn take_news(&mut self, now: Timestamp, is_playing: bool) -> Option<String> {
        let lasting = self.latest(|fault| fault.last.duration_since(fault.since) >= LONG).cloned();
        let is_calm =
            self.is_empty() && (!is_playing || now.duration_since(self.calm_since) >= LONG);
        match (lasting, self.told) {
            (Some(Fault { since, message, .. }), None) => {
                self.told = Some(Told { since, last: now });
                Some(format!("Trouble since {since:.0}: {message}"))
            }
            (Some(Fault { message, .. }), Some(Told { since, last }))
                if now.duration_since(last) >= DAY =>
            {
                self.told = Some(Told { since, last: now });
                Some(format!("Still in trouble, since {since:.0}: {message}"))
            }
            (None, Some(Told { since, .. })) if is_calm => {
                self.told = None;
                Some(format!("All is well again, after the trouble that began at {since:.0}."))
            }
            _ => None,
        }
    }
}
