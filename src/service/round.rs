//! A scheduled batch, and the period to which it belongs.

use std::time::Duration;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Round {
    /// The name of its batch, by which its games are found in the results file.
    pub batch: String,
    pub period_start: Timestamp,
    pub stage: RoundStage,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum RoundStage {
    Unfinished,
    Failed,
    Finished,
}

impl Round {
    /// When the next period begins. A clock that was set back cannot put that off.
    pub fn period_end(&self, every: Duration, now: Timestamp) -> Timestamp {
        self.period_start.min(now) + every
    }

    /// The start of the period in which `now` lies. Periods keep their time of day, however late
    /// their rounds begin.
    pub fn current_period(&self, every: Duration, now: Timestamp) -> Timestamp {
        let passed = now.duration_since(self.period_start).as_millis().max(0) as u128;
        now - Duration::from_millis((passed % every.as_millis()) as u64)
    }
}
