//! What the agenda is told of something that went wrong.

use lightup_core::Level;
use serde::{Deserialize, Serialize};
use tokio::time::Instant;

use crate::run::explanation::Explanation;
use crate::run::failure::Failure;

#[derive(Clone, Debug)]
pub struct Fault {
    pub scope: Scope,
    pub cause: Failure,
    pub effect: Effect,
    /// What will show that the fault is over.
    pub ended_by: RecoveryProof,
    pub explanation: Explanation,
    /// When the attempt that met it began.
    pub started: Instant,
}

impl Fault {
    /// One that was met just now, and in no attempt at a game.
    pub fn new(
        scope: Scope,
        cause: Failure,
        effect: Effect,
        ended_by: RecoveryProof,
        explanation: Explanation,
    ) -> Self {
        Self { scope, cause, effect, ended_by, explanation, started: Instant::now() }
    }
}

/// What a fault keeps from being played. Each scope but a level concerns every game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Scope {
    Site,
    Browser,
    /// The results file, its locks, and the folder for screenshots.
    Disk,
    Level(Level),
}

impl Scope {
    pub fn covers(self, level: Level) -> bool {
        !self.is_level() || self == Self::Level(level)
    }

    pub fn is_level(self) -> bool {
        matches!(self, Self::Level(_))
    }
}

/// What a fault means for the games that are still to be played.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    /// It has cost one attempt, and no other game need wait.
    Passing,
    /// It has cost a game. Too many of those in a row are fatal.
    LostGame,
    /// It is likely to end by itself, so the games wait for that.
    Outage,
    /// To try again at once would not help.
    Fatal,
}

/// Something that was seen to work, from the weakest proof to the strongest. A hold is ended by the
/// proof that it names, and by any stronger one in the same scope.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum RecoveryProof {
    /// A check that needs no game: a browser has started, or a file could be written.
    Check,
    /// The site has served a puzzle.
    Page,
    /// The site has answered Done. Pages may load while that fails.
    Verdict,
    Win,
    /// A game's record and its picture are on disk. A check may pass on a disk that is nearly full.
    SavedGame,
}
