//! The notices that `--notify` sends to the user, and their wording.
//!
//! A notice is stored as data, and becomes text only when it is sent. So a word such as "today" is
//! still right if the notice is delivered a day late.

use std::collections::BTreeMap;
use std::fmt;

use jiff::Timestamp;
use lightup_core::Level;
use serde::{Deserialize, Serialize};

use crate::clock;
use crate::run::agenda::Trouble;

/// Something that the user is notified of.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Notice {
    /// The first report of a fault.
    Trouble(Trouble),
    /// The daily reminder of a fault that has not ended.
    Reminder(Trouble),
    /// All reported faults have ended.
    AllClear {
        /// When the first of those faults began.
        since: Timestamp,
    },
    /// A schedule has finished the games of one period.
    RoundEnded(Score),
    /// A run without a schedule has finished its games.
    BatchEnded(Score),
    /// The test notice that the `doctor` command sends.
    Test,
    /// A notice that was queued by an earlier release, which stored only the finished text.
    Worded { text: String, is_alarm: bool },
}

/// What a round or a batch has won.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Score {
    pub wins: u64,
    pub games: u64,
    pub dates: WonDates,
}

/// For each of the daily, weekly and monthly levels, the dates of the puzzles that were won.
pub type WonDates = BTreeMap<Level, Vec<String>>;

impl Notice {
    /// Returns whether the notice reports trouble, and so should be delivered with high priority.
    pub fn is_alarm(&self) -> bool {
        match self {
            Self::Trouble(_) | Self::Reminder(_) => true,
            Self::Worded { is_alarm, .. } => *is_alarm,
            _ => false,
        }
    }
}

impl fmt::Display for Notice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Trouble(trouble) => write_trouble(f, "Trouble since", trouble),
            Self::Reminder(trouble) => write_trouble(f, "Still in trouble, since", trouble),
            Self::AllClear { since } => {
                let since = clock::casual_with_zone(*since);
                write!(f, "All is well again, after the trouble that began {since}.")
            }
            Self::RoundEnded(score) => write!(f, "The round won {score}"),
            Self::BatchEnded(score) => write!(f, "The batch has ended, and won {score}"),
            Self::Test => f.write_str("This is a test."),
            Self::Worded { text, .. } => f.write_str(text),
        }
    }
}

/// Writes `opening`, the time at which the trouble began, its message, and any advice.
fn write_trouble(f: &mut fmt::Formatter<'_>, opening: &str, trouble: &Trouble) -> fmt::Result {
    write!(f, "{opening} {}: {trouble}", clock::casual_with_zone(trouble.since))?;
    match &trouble.advice {
        Some(advice) => write!(f, "\n{advice}"),
        None => Ok(()),
    }
}

impl fmt::Display for Score {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} of {}.", self.wins, self.games)?;
        for (level, dates) in &self.dates {
            write!(f, "\nIt won the {level} of {}.", dates.join(", "))?;
        }
        Ok(())
    }
}
