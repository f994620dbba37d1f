//! What an unattended bot remembers between runs, and shows to `status`.

use std::collections::VecDeque;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::round::Round;
use super::trouble::Trouble;
use crate::records::Record;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct State {
    /// When the bot last wrote this.
    pub heartbeat: Timestamp,
    pub activity: Activity,
    /// The games and wins of the current or latest run.
    pub games: u64,
    pub wins: u64,
    pub last_win: Option<Win>,
    pub round: Option<Round>,
    pub stay_away_until: Timestamp,
    pub trouble: Trouble,
    /// The messages that the owner has yet to get, oldest first.
    pub outbox: VecDeque<String>,
    pub last_ping: Timestamp,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Activity {
    /// It is stuck if no attempt has ended by `deadline`.
    Playing {
        deadline: Timestamp,
    },
    Waiting {
        until: Timestamp,
    },
    /// Its batch has ended, or it was told to stop.
    #[default]
    Ended,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Win {
    pub time: String,
    pub level: String,
    pub puzzle: Option<String>,
}

impl State {
    pub fn is_playing(&self) -> bool {
        matches!(self.activity, Activity::Playing { .. })
    }

    pub fn is_overdue(&self, now: Timestamp) -> bool {
        matches!(self.activity, Activity::Playing { deadline } if now > deadline)
    }
}

impl From<&Record> for Win {
    fn from(record: &Record) -> Self {
        Self { time: record.time.clone(), level: record.level.clone(), puzzle: record.puzzle() }
    }
}
