//! What is wrong, when to try it again, and when to tell the owner. It does no I/O.

use std::collections::BTreeMap;
use std::time::Duration;

use jiff::Timestamp;
use lightup_core::Level;
use serde::{Deserialize, Serialize};

use crate::clock::{self, DAY};

/// The subject of a fault that is not one level's.
const RUN: &str = "run";
/// So many failures of one level, with no win between them, are no longer bad luck.
const FAILING_AFTER: u32 = 3;
/// Failures that the bot is waiting out are told after this long, and their end after as long a calm.
const LONG: Duration = Duration::from_secs(10 * 60);
const SHORTEST_WAIT: Duration = Duration::from_secs(10);
const LONGEST_WAIT: Duration = Duration::from_secs(2 * 60 * 60);
/// How the messages that tell of trouble begin.
const BEGUN: &str = "Trouble since";
const LASTING: &str = "Still in trouble, since";

pub fn is_bad_news(message: &str) -> bool {
    message.starts_with(BEGUN) || message.starts_with(LASTING)
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Trouble {
    /// By level. A win at another level clears no fault, so one that stays is told once.
    faults: BTreeMap<String, Fault>,
    /// When a fault was last cleared.
    calm_since: Timestamp,
    told: Option<Told>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Fault {
    pub since: Timestamp,
    pub message: String,
    last: Timestamp,
    failures: u32,
    /// Counted in heartbeats, so neither sleep nor a jump of the clock adds to it.
    age: Duration,
    /// Whether a run has given up on it, or it has lasted long.
    is_final: bool,
    /// How long after the last failure it is tried again. There is none while it is being tried.
    wait: Option<Duration>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
struct Told {
    since: Timestamp,
    last: Timestamp,
}

impl Fault {
    fn is_failing(&self) -> bool {
        self.is_final || self.failures >= FAILING_AFTER
    }
}

impl Trouble {
    /// Notes a failure of a level, or else of the whole run.
    pub fn add(&mut self, level: Option<Level>, message: &str, is_final: bool, now: Timestamp) {
        let subject = level.map_or(RUN.into(), |level| level.to_string());
        let fault = self.faults.entry(subject).or_insert(Fault { since: now, ..Fault::default() });
        fault.message = format!("{message:.600}");
        fault.last = now;
        fault.failures = fault.failures.saturating_add(1);
        fault.is_final |= is_final || fault.age >= LONG;
        fault.wait = Some((2 * fault.age).clamp(SHORTEST_WAIT, LONGEST_WAIT));
    }

    /// A success also clears the faults that are no level's.
    pub fn clear(&mut self, level: Level, now: Timestamp) {
        let is_cleared = |subject: &String| subject.parse().ok().is_none_or(|own| level == own);
        if self.faults.extract_if(.., |subject, _| is_cleared(subject)).count() > 0 {
            self.calm_since = now;
        }
    }

    /// A level has all its games. Its fault stays only if this run has met it, and not got past it.
    pub fn complete(&mut self, level: Level, now: Timestamp) {
        match self.faults.get_mut(&level.to_string()) {
            Some(fault) if fault.wait.is_some() && !level.is_dated() => fault.is_final = true,
            _ => self.clear(level, now),
        }
    }

    pub fn begin_try(&mut self, level: Level) {
        self.faults.entry(level.to_string()).and_modify(|fault| fault.wait = None);
    }

    /// Whoever restarts the bot may have mended what failed.
    pub fn skip_waits(&mut self) {
        self.faults
            .values_mut()
            .for_each(|fault| fault.wait = fault.wait.and(Some(Duration::ZERO)));
    }

    pub fn pass(&mut self, time: Duration) {
        self.faults.values_mut().for_each(|fault| fault.age += time);
    }

    /// When a failing level is to be tried again. A clock that is set back cannot put that off.
    pub fn retry_time(&self, level: Level, now: Timestamp) -> Option<Timestamp> {
        let fault = self.faults.get(&level.to_string()).filter(|fault| fault.is_failing())?;
        fault.wait.map(|wait| if now < fault.last { now } else { fault.last + wait })
    }

    /// Whether the level has failed since it was last tried.
    pub fn has_failed_try(&self, level: Level) -> bool {
        self.faults.get(&level.to_string()).is_some_and(|fault| fault.wait.is_some())
    }

    pub fn failures(&self, level: Level) -> u32 {
        self.faults.get(&level.to_string()).map_or(0, |fault| fault.failures)
    }

    /// Whether the owner waits to hear that all is well again.
    pub fn is_told(&self) -> bool {
        self.told.is_some()
    }

    /// The latest fault that is more than bad luck.
    pub fn failing(&self) -> Option<&Fault> {
        self.faults.values().filter(|fault| fault.is_failing()).max_by_key(|fault| fault.last)
    }

    /// The message that is due, which then counts as told.
    pub fn take_news(&mut self, now: Timestamp, is_playing: bool) -> Option<String> {
        let lasting = self.faults.values().filter(|fault| fault.is_final);
        let lasting = lasting.max_by_key(|fault| fault.last).cloned();
        let calm = now.duration_since(self.calm_since).unsigned_abs();
        let is_calm = self.faults.is_empty() && (!is_playing || calm >= LONG);
        match (lasting, self.told) {
            (Some(Fault { since, message, .. }), None) => {
                self.told = Some(Told { since, last: now });
                Some(format!("{BEGUN} {}: {message}", clock::local(since)))
            }
            (Some(Fault { message, .. }), Some(Told { since, last }))
                if now.duration_since(last).abs() >= DAY =>
            {
                self.told = Some(Told { since, last: now });
                Some(format!("{LASTING} {}: {message}", clock::local(since)))
            }
            (None, Some(Told { since, .. })) if is_calm => {
                self.told = None;
                let since = clock::local(since);
                Some(format!("All is well again, after the trouble that began at {since}."))
            }
            _ => None,
        }
    }
}
