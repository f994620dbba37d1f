//! A fault as people are shown it.

use std::fmt;
use std::time::Duration;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::fault::{Fault, RecoveryProof, Scope};
use crate::clock::{self, Now};
use crate::run::failure::Failure;

/// A fault that is met again so long after it began is worth telling the owner of.
pub const LASTING_AFTER: Duration = Duration::from_mins(10);
/// So many failures with no success between them are no longer bad luck.
pub const FAILURES_IN_A_ROW: u32 = 3;

/// The part of a hold that people are shown, and that outlives the process.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Trouble {
    pub scope: Scope,
    pub cause: Failure,
    /// The words of its latest failure.
    pub message: String,
    /// What to do about it.
    pub advice: Option<String>,
    pub since: Timestamp,
    pub last_seen: Timestamp,
    /// For a block, when the bot will try the site again.
    pub stays_away_until: Option<Timestamp>,
    pub failures: u32,
    /// Whether the bot has given up on it, or has met it for [`LASTING_AFTER`].
    pub is_lasting: bool,
    pub ended_by: RecoveryProof,
    /// Whether another level has worked since it began, so that the site as a whole is up.
    pub is_confined: bool,
}

impl Trouble {
    /// Whether it is more than bad luck.
    pub fn is_failing(&self) -> bool {
        self.is_lasting || (self.failures >= FAILURES_IN_A_ROW && !self.is_lock())
    }

    /// A puzzle's Dones are spent only because something else has gone wrong. Every other trouble
    /// stands for itself.
    pub fn is_root_cause(&self) -> bool {
        self.cause != Failure::DonesSpent
    }

    pub fn is_lock(&self) -> bool {
        matches!(self.cause, Failure::Locked | Failure::OtherRun)
    }

    pub(super) fn new(scope: Scope, fault: &Fault, now: Now) -> Self {
        Self {
            scope,
            cause: fault.cause.family(),
            message: String::new(),
            advice: None,
            since: now.wall,
            last_seen: now.wall,
            stays_away_until: None,
            failures: 0,
            is_lasting: false,
            ended_by: fault.ended_by,
            is_confined: false,
        }
    }
}

/// What went wrong. The time in it is written for today's reader, so this must not be stored.
impl fmt::Display for Trouble {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(until) = self.stays_away_until else { return f.write_str(&self.message) };
        let words = self.message.trim_end_matches('.');
        write!(f, "{words}. It stays away until {}", clock::casual_with_zone(until))
    }
}
