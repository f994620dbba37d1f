//! What happened in one try at a game.

use super::GameError;
use crate::files::WriteError;
use crate::records::{Outcome, Timings};
use crate::site::{Puzzle, Verdict};
use crate::solver::{Solution, SolveOptions, Status};

/// Its fields are filled in as far as the game got.
#[derive(Default)]
pub struct Attempt {
    pub puzzle: Option<Puzzle>,
    pub solution: Option<Solution>,
    /// The settings that a demo solved with, which it may have chosen itself.
    pub solver: Option<SolveOptions>,
    pub ending: Ending,
    pub pressed_done: bool,
    pub timings: Timings,
    /// Its steps and the statuses of its pages, one a line.
    pub timeline: String,
    pub png: Option<Vec<u8>>,
    /// The page of a game that was not won.
    pub html: Option<String>,
    /// Whether the demo had started.
    pub was_shown: bool,
    /// Why the demo's animation could not be saved.
    pub unsaved: Option<WriteError>,
}

#[derive(Default)]
pub enum Ending {
    /// The puzzle was read, and was not to be played.
    #[default]
    NotPlayed,
    /// The solver found no answer.
    Unsolved(Status),
    Verdict(Verdict),
    Failed(GameError),
}

impl Attempt {
    pub fn failed(error: impl Into<GameError>) -> Self {
        Self { ending: Ending::Failed(error.into()), ..Self::default() }
    }
}

impl Ending {
    pub fn outcome(&self) -> Outcome {
        match self {
            Self::Verdict(Verdict { won: true, .. }) => Outcome::Won,
            Self::Verdict(_) => Outcome::Rejected,
            Self::NotPlayed | Self::Unsolved(_) => Outcome::Unsolved,
            Self::Failed(_) => Outcome::Error,
        }
    }

    pub fn message(&self) -> String {
        match self {
            Self::NotPlayed => "the puzzle was not played".into(),
            Self::Unsolved(Status::Unsolvable) => {
                "the board is unsolvable, as the exact solver proved".into()
            }
            Self::Unsolved(_) => {
                "the solver gave up, and the board may still have an answer".into()
            }
            Self::Verdict(verdict) => verdict.message.clone(),
            Self::Failed(error) => error.to_string(),
        }
    }
}
