//! The things that the owner is told. Each stays a value until the moment at which it is sent.

use std::fmt;

use jiff::Timestamp;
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
    RoundEnded {
        wins: u64,
        games: u64,
    },
    BatchEnded {
        wins: u64,
        games: u64,
    },
    /// What `doctor` sends.
    Test,
    /// An earlier release has queued it, and kept only its words.
    Worded {
        text: String,
        is_alarm: bool,
    },
}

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
            Self::Trouble(Trouble { since, message, .. }) => {
                write!(f, "Trouble since {}: {message}", clock::local(*since))
            }
            Self::Reminder(Trouble { since, message, .. }) => {
                write!(f, "Still in trouble, since {}: {message}", clock::local(*since))
            }
            Self::AllClear { since } => {
                let since = clock::local(*since);
                write!(f, "All is well again, after the trouble that began at {since}.")
            }
            Self::RoundEnded { wins, games } => write!(f, "The round won {wins} of {games}."),
            Self::BatchEnded { wins, games } => {
                write!(f, "The batch has ended, and won {wins} of {games}.")
            }
            Self::Test => f.write_str("This is a test."),
            Self::Worded { text, .. } => f.write_str(text),
        }
    }
}
