//! The errors that end an attempt at a game before the site has given its verdict.

use lightup_core::Violation;

use crate::browser::BrowserError;
use crate::site::SiteError;

/// Why an attempt ended without a verdict.
#[derive(Debug, thiserror::Error)]
pub enum GameError {
    /// The site failed, or the browser failed during the game.
    #[error(transparent)]
    Site(#[from] SiteError),
    /// No browser could be opened, so the game did not begin.
    #[error(transparent)]
    NoBrowser(BrowserError),
    #[error("the run was stopped")]
    Interrupted,
    #[error("the solver's answer breaks a rule, so nothing was clicked: {0}")]
    WrongAnswer(Violation),
    /// The inner error came after a submission that the site may have counted.
    #[error(
        "the answer may have been sent, and no verdict came, so the game may or may not be won: {0}"
    )]
    NoVerdict(Box<GameError>),
}

impl From<BrowserError> for GameError {
    fn from(error: BrowserError) -> Self {
        Self::Site(error.into())
    }
}
