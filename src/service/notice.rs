//! The things that the owner is told. Each stays a value until the moment at which it is sent.

use std::collections::BTreeMap;
use std::fmt;

use jiff::Timestamp;
use lightup_core::Level;
use serde::{Deserialize, Serialize};

use crate::clock;
use crate::run::agenda::Trouble;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Notice {
    Trouble(Trouble),
    /// Trouble that the owner was last told of a day ago.
    Reminder(Trouble),
    AllClear {
        since: Timestamp,
    },
    RoundEnded(Score),
    BatchEnded(Score),
    /// What `doctor` sends.
    Test,
    /// An earlier release has queued it, and kept only its words.
    Worded {
        text: String,
        is_alarm: bool,
    },
}

/// What a round or a batch has won.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Score {
    pub wins: u64,
    pub games: u64,
    pub dates: WonDates,
}

/// The dates of the dailies, weeklies and monthlies that were won.
pub type WonDates = BTreeMap<Level, Vec<String>>;

impl Notice {
    /// Whether it should ring the owner's phone.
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
