//! What happened in one try at a game.

use lightup_core::{Solution, SolveOptions, Status};

use super::GameError;
use crate::browser::Programs;
use crate::files::WriteError;
use crate::records::{Outcome, Timings};
use crate::site::{Puzzle, PuzzleName, Verdict};

/// Its fields are filled in as the game goes, so one that is cut short still tells how far it got.
#[derive(Default)]
pub struct Attempt {
    /// Whether the site showed a board, even if not the one that was wanted.
    pub saw_board: bool,
    /// The date that it set out to play, which a failure may have kept it from reading.
    pub date: Option<String>,
    /// What the page called its puzzle when the attempt failed.
    pub shown: PuzzleName,
    pub puzzle: Option<Puzzle>,
    pub solution: Option<Solution>,
    /// The solver's settings, if the worker chose others than the batch's.
    pub solver: Option<SolveOptions>,
    /// Whether it got as far as the click that completes the board.
    pub reached_done: bool,
    /// Whether the site may have counted an answer.
    pub is_submitted: bool,
    pub ending: Ending,
    /// Whether the worker wants no other attempt, whatever the fault.
    pub is_final: bool,
    pub timings: Timings,
    /// The browser and the driver that played.
    pub programs: Option<Programs>,
    /// Its steps and the statuses of its pages, one a line.
    pub timeline: String,
    pub png: Option<Vec<u8>>,
    /// The page of a game that was not won.
    pub html: Option<String>,
    /// Why a file of the worker's own could not be saved.
    pub unsaved: Option<WriteError>,
}

pub enum Ending {
    /// The puzzle was read, and was not to be played.
    NotPlayed,
    /// The solver found no answer.
    Unsolved(Status),
    Verdict(Verdict),
    Failed(GameError),
}

impl Default for Ending {
    fn default() -> Self {
        Self::Failed(GameError::Interrupted)
    }
}

impl<E: Into<GameError>> From<E> for Ending {
    fn from(error: E) -> Self {
        Self::Failed(error.into())
    }
}

impl Ending {
    pub fn error(&self) -> Option<&GameError> {
        match self {
            Self::Failed(error) => Some(error),
            _ => None,
        }
    }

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
