//! Describes something that went wrong, in the terms that the agenda needs in order to decide which
//! games must wait, and until when.

use lightup_core::Level;
use serde::{Deserialize, Serialize};
use tokio::time::Instant;

use crate::run::explanation::Explanation;
use crate::run::failure::Failure;

/// One failure, as it is reported to the agenda.
#[derive(Clone, Debug)]
pub struct Fault {
    pub scope: Scope,
    pub cause: Failure,
    pub severity: Severity,
    /// What has to work before the fault counts as over.
    pub ended_by: RecoveryProof,
    /// The message and the advice for the user.
    pub explanation: Explanation,
    /// When the failed attempt began. For a fault outside an attempt, this is when it occurred.
    pub started: Instant,
}

impl Fault {
    /// Creates a fault that has just occurred outside an attempt at a game, such as a failed write.
    pub fn new(
        scope: Scope,
        cause: Failure,
        severity: Severity,
        ended_by: RecoveryProof,
        explanation: Explanation,
    ) -> Self {
        Self { scope, cause, severity, ended_by, explanation, started: Instant::now() }
    }
}

/// What a fault affects. A fault of the site, the browser or the disk affects every game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Scope {
    Site,
    Browser,
    /// The results file, its locks, and the folder for screenshots.
    Disk,
    /// Only the games of this level.
    Level(Level),
}

impl Scope {
    /// Returns whether a fault in this scope affects the games of `level`.
    pub fn covers(self, level: Level) -> bool {
        match self {
            Self::Site | Self::Browser | Self::Disk => true,
            Self::Level(own_level) => own_level == level,
        }
    }

    pub fn is_level(self) -> bool {
        matches!(self, Self::Level(_))
    }
}

/// What a fault means for the games that are still to be played.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    /// One attempt has failed. No other game has to wait.
    FailedAttempt,
    /// A game has been lost. The bot gives up if too many are lost in a row.
    LostGame,
    /// The fault will probably end by itself, so the games wait until it does.
    Outage,
    /// Retrying now would not help, so the bot gives up.
    Fatal,
}

/// A success that can prove a fault to be over. The variants are ordered from the weakest proof to
/// the strongest. A fault ends with the proof in its `ended_by`, or with any stronger proof in the
/// same scope.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum RecoveryProof {
    /// A check that needs no game has passed: a browser has started, or a file could be written.
    Check,
    /// The site has served a puzzle.
    Page,
    /// The site has judged a submitted answer. Submissions can fail even while pages load.
    Verdict,
    /// The site has accepted an answer.
    Win,
    /// A game's record and its screenshot have been written. A nearly full disk may pass a check
    /// and still fail at this.
    SavedGame,
}
