//! The result of one attempt at a game. A game may take several attempts.
//!
//! The bot submits a solution by pressing the site's Done button. The page may also submit it by
//! itself, at the click that completes the board.

use lightup_core::{Solution, SolveOptions, Status};

use super::GameError;
use crate::browser::Programs;
use crate::files::WriteError;
use crate::records::{Outcome, Timings};
use crate::site::{Puzzle, PuzzleName, Verdict};

/// What happened in one attempt. The fields are filled in step by step, so an attempt that is
/// interrupted still shows how far it got.
#[derive(Default)]
pub struct Attempt {
    /// Whether the site showed any board, even a different one than requested. If so, the site is
    /// up.
    pub saw_board: bool,
    /// The date of the daily, weekly or monthly puzzle that the attempt chose to ask for. It is set
    /// even if that puzzle then fails to open.
    pub date: Option<String>,
    /// The ID or date that the page showed when the attempt failed on the site.
    pub shown: PuzzleName,
    /// The puzzle to be played, once it has been read from the page.
    pub puzzle: Option<Puzzle>,
    /// The solver's result, which may say that it found no answer.
    pub solution: Option<Solution>,
    /// The solver's settings, if they differ from those of the batch. Only the demo sets this.
    pub solver: Option<SolveOptions>,
    /// Whether the attempt got as far as submitting: the click that completes the board, or Done.
    /// This stays true whatever happens next, and makes a retry play the same puzzle.
    pub tried_to_submit: bool,
    /// Whether the site may have counted a submission. This becomes true together with
    /// `tried_to_submit`, and false again if an error proves that the site counted nothing.
    pub may_have_counted: bool,
    pub ending: Ending,
    /// Whether the game must not be retried, whatever went wrong. The demo sets this when its
    /// window is gone, because the user has probably closed it.
    pub is_final: bool,
    pub timings: Timings,
    /// The names and versions of the browser and its driver.
    pub programs: Option<Programs>,
    /// The step log, with one line for each action and for the HTTP status of each page.
    pub step_log: String,
    /// The screenshot, if one was taken.
    pub png: Option<Vec<u8>>,
    /// The HTML of the last page. It is kept only if the game was not won.
    pub html: Option<String>,
    /// The error from saving an extra file, such as the demo's animation.
    pub unsaved: Option<WriteError>,
}

/// How an attempt ended.
pub enum Ending {
    /// The puzzle was read but deliberately not played, for example because it is already won.
    NotPlayed,
    /// The solver found no answer.
    Unsolved(Status),
    /// The site judged the submission, as a win or not.
    Verdict(Verdict),
    Failed(GameError),
}

/// An attempt that is dropped before it ends keeps this default, and so counts as interrupted.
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
    /// Returns the error if the attempt failed.
    pub fn error(&self) -> Option<&GameError> {
        match self {
            Self::Failed(error) => Some(error),
            _ => None,
        }
    }

    /// Returns the outcome for the game's record.
    pub fn outcome(&self) -> Outcome {
        match self {
            Self::Verdict(Verdict { won: true, .. }) => Outcome::Won,
            Self::Verdict(_) => Outcome::Rejected,
            Self::NotPlayed | Self::Unsolved(_) => Outcome::Unsolved,
            Self::Failed(_) => Outcome::Error,
        }
    }

    /// Returns the message for the game's record.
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
