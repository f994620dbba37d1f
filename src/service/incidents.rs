//! The bot's latest troubles, each from its start to its end. It does no I/O.
//!
//! The agenda forgets a fault once it is over. This list is what lets the owner see, in the morning,
//! what happened in the night. All the faults of one cause that overlap are one incident, however
//! many levels had them.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::clock;
use crate::run::Failure;
use crate::run::agenda::{LASTING_AFTER, Trouble};

/// How many incidents that have ended are kept.
const MAX_ENDED: usize = 10;

/// In the order in which they were first seen.
#[derive(Default, Serialize, Deserialize)]
pub struct Incidents(Vec<Incident>);

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Incident {
    pub cause: Failure,
    /// The words of its latest failure.
    pub message: String,
    pub start: Timestamp,
    /// When the bot saw that it was over. It is `None` until then.
    pub end: Option<Timestamp>,
    /// Whether it was more than a single failure or a quick restart.
    pub is_major: bool,
}

impl Incidents {
    /// Is called after each event, with all the troubles that the bot has, the worst first.
    pub fn review(&mut self, troubles: &[Trouble], now: Timestamp) {
        // A trouble that only follows from another is listed only if it stands alone.
        let has_root_cause = troubles.iter().any(Trouble::is_root_cause);
        // The worst of each cause comes last, so that its words are the ones that stay.
        for trouble in troubles.iter().rev() {
            if trouble.is_root_cause() || !has_root_cause {
                self.note(trouble);
            }
        }
        for incident in self.0.iter_mut().filter(|incident| incident.end.is_none()) {
            if troubles.iter().all(|trouble| trouble.cause != incident.cause) {
                // The clock may have been set back since the start.
                incident.end = Some(now.max(incident.start));
            }
        }
        while self.0.iter().filter(|incident| incident.end.is_some()).count() > MAX_ENDED {
            self.forget_one();
        }
    }

    /// Notes that the bot's last process did not end in good order, which only the next one can know.
    pub fn add_death(&mut self, last_seen: Timestamp, now: Timestamp) {
        self.0.push(Incident {
            cause: Failure::Interrupted,
            message: "the bot was not running, because it was killed or its machine went down"
                .into(),
            start: last_seen,
            end: Some(now.max(last_seen)),
            is_major: clock::time_until(now, last_seen) >= LASTING_AFTER,
        });
    }

    pub fn newest_first(&self) -> impl Iterator<Item = &Incident> {
        self.0.iter().rev()
    }

    fn note(&mut self, trouble: &Trouble) {
        // A bot that has just started does not yet know whether a block keeps it from any game. So
        // the same block can go and come back, which is told by its start.
        let is_same = |incident: &&mut Incident| {
            incident.cause == trouble.cause
                && (incident.end.is_none() || incident.start == trouble.since)
        };
        match self.0.iter_mut().rfind(is_same) {
            Some(incident) => {
                incident.message.clone_from(&trouble.message);
                incident.start = incident.start.min(trouble.since);
                incident.end = None;
                incident.is_major |= trouble.is_failing();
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

    /// The oldest minor incident goes first, so that a few single failures cannot push an outage out
    /// of the list. The one that was added last always stays.
    fn forget_one(&mut self) {
        let earlier = &self.0[..self.0.len() - 1];
        let minor = earlier.iter().position(|it| it.end.is_some() && !it.is_major);
        if let Some(index) = minor.or(earlier.iter().position(|it| it.end.is_some())) {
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

    fn trouble(cause: Failure, since: i64, failures: u32) -> Trouble {
        Trouble {
            scope: Scope::Site,
            cause,
            message: format!("it began at {since}"),
            advice: None,
            since: time(since),
            last_seen: time(since),
            stays_away_until: None,
            failures,
            is_lasting: false,
            ended_by: RecoveryProof::Page,
            is_confined: false,
        }
    }

    fn spans(incidents: &Incidents) -> Vec<(i64, Option<i64>)> {
        let span = |it: &Incident| (it.start.as_second(), it.end.map(Timestamp::as_second));
        incidents.newest_first().map(span).collect()
    }

    #[test]
    fn faults_of_one_cause_that_overlap_are_one_incident() {
        let [first, second, later] = [10, 20, 90].map(|since| trouble(Failure::Network, since, 3));
        let markup = trouble(Failure::Markup, 30, 1);
        let mut incidents = Incidents::default();
        incidents.review(&[second.clone(), first], time(20));
        incidents.review(&[second, markup.clone()], time(30));
        incidents.review(&[markup], time(40));
        assert_eq!(spans(&incidents), [(30, None), (10, Some(40))]);
        incidents.review(&[later], time(90));
        assert_eq!(spans(&incidents), [(90, None), (30, Some(90)), (10, Some(40))]);
    }

    #[test]
    fn a_block_that_a_restart_loses_sight_of_stays_one_incident() {
        let block = [trouble(Failure::Forbidden, 10, 1)];
        let mut incidents = Incidents::default();
        incidents.review(&block, time(10));
        incidents.review(&[], time(20));
        incidents.review(&block, time(21));
        assert_eq!(spans(&incidents), [(10, None)]);
    }

    #[test]
    fn single_failures_push_no_outage_out() {
        let mut incidents = Incidents::default();
        for start in 0..30 {
            let failures = if start == 0 { 9 } else { 1 };
            incidents.review(&[trouble(Failure::Network, start, failures)], time(start));
            incidents.review(&[], time(start));
        }
        let starts: Vec<i64> = spans(&incidents).iter().map(|(start, _)| *start).collect();
        assert_eq!(starts, [29, 28, 27, 26, 25, 24, 23, 22, 21, 0]);
    }
}
