//! The history of the bot's latest troubles, which `status` and the live page show.
//!
//! A [`Trouble`] is a fault that the bot has right now, and is forgotten once the fault is over. An
//! [`Incident`] remembers when it began and ended, so that the user can see in the morning what
//! happened during the night. Overlapping troubles with the same cause form one incident, even if
//! they affect different levels.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::clock;
use crate::run::Failure;
use crate::run::agenda::{LASTING_AFTER, Trouble};

/// The most ended incidents that are kept. Ongoing incidents are always kept.
const MAX_ENDED: usize = 10;

/// The latest incidents, oldest first.
#[derive(Default, Serialize, Deserialize)]
pub struct Incidents(Vec<Incident>);

/// A period in which the bot had trouble with one cause.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Incident {
    pub cause: Failure,
    /// The latest error message of the incident's worst trouble.
    pub message: String,
    pub start: Timestamp,
    /// When the bot saw that the incident was over, or `None` while it is ongoing.
    pub end: Option<Timestamp>,
    /// Whether the incident was more serious than a brief failure or a quick restart.
    pub is_major: bool,
}

impl Incident {
    fn is_over(&self) -> bool {
        self.end.is_some()
    }

    /// Returns whether `trouble` belongs to this incident, and not to a new one.
    fn is_continued_by(&self, trouble: &Trouble) -> bool {
        // An ended incident is reopened if the trouble has the same start time. That happens when
        // the site has blocked the bot: after a restart, the block is briefly not listed as
        // trouble.
        self.cause == trouble.cause && (!self.is_over() || self.start == trouble.since)
    }
}

impl Incidents {
    /// Updates the history from `troubles`, which are all of the bot's current troubles, worst
    /// first.
    pub fn review(&mut self, troubles: &[Trouble], now: Timestamp) {
        // A trouble that is only a consequence of some other fault is listed only if no root cause
        // is.
        let has_root_cause = troubles.iter().any(Trouble::is_root_cause);
        // The order is reversed so that each incident ends up with the message of its worst
        // trouble.
        for trouble in troubles.iter().rev() {
            if trouble.is_root_cause() || !has_root_cause {
                self.add_trouble(trouble);
            }
        }

        for incident in self.0.iter_mut().filter(|incident| !incident.is_over()) {
            let is_ongoing = troubles.iter().any(|trouble| trouble.cause == incident.cause);
            if !is_ongoing {
                // The end must not precede the start, even if the clock has been set back.
                incident.end = Some(now.max(incident.start));
            }
        }

        while self.0.iter().filter(|incident| incident.is_over()).count() > MAX_ENDED {
            self.forget_one();
        }
    }

    /// Adds an incident for the time from `last_seen` until `now`, during which the bot was dead. A
    /// starting bot calls this when it finds that its previous process did not shut down normally.
    pub fn add_death(&mut self, last_seen: Timestamp, now: Timestamp) {
        let downtime = clock::time_until(now, last_seen);
        self.0.push(Incident {
            cause: Failure::Interrupted,
            message: "the bot was not running, because it was killed or its machine went down"
                .into(),
            start: last_seen,
            end: Some(now.max(last_seen)),
            is_major: downtime >= LASTING_AFTER,
        });
    }

    pub fn newest_first(&self) -> impl Iterator<Item = &Incident> {
        self.0.iter().rev()
    }

    /// Updates the incident that `trouble` belongs to, or begins a new one.
    fn add_trouble(&mut self, trouble: &Trouble) {
        match self.0.iter_mut().rfind(|incident| incident.is_continued_by(trouble)) {
            Some(incident) => {
                incident.message.clone_from(&trouble.message);
                incident.start = incident.start.min(trouble.since);
                incident.end = None;
                if trouble.is_failing() {
                    incident.is_major = true;
                }
            }
            None => self.0.push(Incident {
                cause: trouble.cause,
                message: trouble.message.clone(),
                start: trouble.since,
                end: None,
                is_major: trouble.is_failing(),
            }),
        }
    }

    /// Removes one ended incident, and never the newest. The oldest minor incident is removed
    /// first, so that a few brief failures cannot push an outage out of the history.
    fn forget_one(&mut self) {
        let candidates = &self.0[..self.0.len() - 1];
        let oldest_minor =
            candidates.iter().position(|incident| incident.is_over() && !incident.is_major);
        let oldest = candidates.iter().position(Incident::is_over);
        if let Some(index) = oldest_minor.or(oldest) {
            self.0.remove(index);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::run::agenda::{RecoveryProof, Scope};

    fn time(second: i64) -> Timestamp {
        Timestamp::from_second(second).unwrap()
    }

    /// Returns a trouble with a single failure, which happened at the second `since`.
    fn minor_trouble(cause: Failure, since: i64) -> Trouble {
        Trouble {
            scope: Scope::Site,
            cause,
            message: format!("it began at {since}"),
            advice: None,
            since: time(since),
            last_seen: time(since),
            stays_away_until: None,
            failures: 1,
            is_lasting: false,
            ended_by: RecoveryProof::Page,
            is_confined: false,
        }
    }

    /// Returns a network trouble with enough failures to make a major incident.
    fn outage(since: i64) -> Trouble {
        Trouble { failures: 3, ..minor_trouble(Failure::Network, since) }
    }

    /// Describes each incident by the seconds of its start and end, newest first.
    fn periods(incidents: &Incidents) -> Vec<String> {
        let describe = |incident: &Incident| match incident.end {
            Some(end) => format!("{} to {}", incident.start.as_second(), end.as_second()),
            None => format!("since {}", incident.start.as_second()),
        };
        incidents.newest_first().map(describe).collect()
    }

    #[test]
    fn overlapping_troubles_with_one_cause_are_one_incident() {
        let other_cause = minor_trouble(Failure::Markup, 30);
        let mut incidents = Incidents::default();
        incidents.review(&[outage(20), outage(10)], time(20));
        incidents.review(&[outage(20), other_cause.clone()], time(30));
        incidents.review(&[other_cause], time(40));
        assert_eq!(periods(&incidents), ["since 30", "10 to 40"]);

        // A later outage does not overlap the first two, so it is a new incident.
        incidents.review(&[outage(90)], time(90));
        assert_eq!(periods(&incidents), ["since 90", "30 to 90", "10 to 40"]);
    }

    #[test]
    fn a_block_that_disappears_briefly_after_a_restart_stays_one_incident() {
        let block = [minor_trouble(Failure::Forbidden, 10)];
        let mut incidents = Incidents::default();
        incidents.review(&block, time(10));
        incidents.review(&[], time(20));
        incidents.review(&block, time(21));
        assert_eq!(periods(&incidents), ["since 10"]);
    }

    #[test]
    fn minor_incidents_do_not_push_an_outage_out_of_the_history() {
        let mut incidents = Incidents::default();
        incidents.review(&[outage(0)], time(0));
        incidents.review(&[], time(0));
        for second in 1..30 {
            incidents.review(&[minor_trouble(Failure::Network, second)], time(second));
            incidents.review(&[], time(second));
        }

        // The nine latest minor incidents are kept, and so is the outage at second 0.
        let starts: Vec<i64> =
            incidents.newest_first().map(|incident| incident.start.as_second()).collect();
        assert_eq!(starts, [29, 28, 27, 26, 25, 24, 23, 22, 21, 0]);
    }
}
