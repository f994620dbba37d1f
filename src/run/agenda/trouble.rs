//! The description of an ongoing fault that the user sees in `status`, on the live page and in
//! notices.

use std::fmt;
use std::time::Duration;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::fault::{Fault, RecoveryProof, Scope};
use crate::clock::{self, Now};
use crate::run::failure::Failure;

/// A fault that still occurs this long after it began counts as lasting, and the user is notified.
pub const LASTING_AFTER: Duration = Duration::from_mins(10);
/// This many failures with no success between them are no longer treated as bad luck.
pub const FAILURES_IN_A_ROW: u32 = 3;

/// A fault that has not ended yet. It is stored in the `.status` file, so it survives a restart.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Trouble {
    /// What the fault affects: the site, the browser, the disk or one level.
    pub scope: Scope,
    pub cause: Failure,
    /// The error message of the latest failure.
    pub message: String,
    /// What the user can do about the fault.
    pub advice: Option<String>,
    /// When the fault first occurred.
    pub since: Timestamp,
    /// When the fault last occurred.
    pub last_seen: Timestamp,
    /// When the bot will try the site again, if the site has blocked the bot.
    pub stays_away_until: Option<Timestamp>,
    /// How often the fault has occurred. Once the fault has made the games wait, parallel attempts
    /// that fail together count once.
    pub failures: u32,
    /// Whether the bot has given up on the fault, or the fault has lasted for [`LASTING_AFTER`].
    pub is_lasting: bool,
    /// What has to work before the fault counts as over.
    pub ended_by: RecoveryProof,
    /// Whether the fault is known to affect only its own level, because another level has worked
    /// since it began.
    pub is_confined: bool,
}

impl Trouble {
    /// Returns whether the fault is serious enough to make the bot unhealthy.
    pub fn is_failing(&self) -> bool {
        // A lock is retried in quick succession, so its number of failures means little.
        self.is_lasting || (self.failures >= FAILURES_IN_A_ROW && !self.is_lock())
    }

    /// Returns `false` if this trouble is only the consequence of another. That is the case when a
    /// puzzle has used up its submissions for the day, because some other fault made them fail.
    pub fn is_root_cause(&self) -> bool {
        self.cause != Failure::DonesSpent
    }

    /// Returns whether the bot is waiting for a file lock that another process holds.
    pub fn is_lock(&self) -> bool {
        matches!(self.cause, Failure::Locked | Failure::OtherRun)
    }

    /// Creates the trouble for a new fault. The caller then adds the first failure and its message.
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

/// Writes what went wrong. The text may contain a relative time such as "tomorrow 03:00", so it
/// must not be stored.
impl fmt::Display for Trouble {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(until) = self.stays_away_until else { return f.write_str(&self.message) };
        let message = self.message.trim_end_matches('.');
        write!(f, "{message}. It stays away until {}", clock::casual_with_zone(until))
    }
}
