//! Why a game ended without a verdict.

use lightup_core::Violation;

use crate::browser::BrowserError;
use crate::site::SiteError;

#[derive(Debug, thiserror::Error)]
pub enum GameError {
    #[error(transparent)]
    Site(#[from] SiteError),
    #[error(transparent)]
    NoBrowser(BrowserError),
    #[error("the run was stopped")]
    Interrupted,
    #[error("the solver's answer breaks a rule, so nothing was clicked: {0}")]
    WrongAnswer(Violation),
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
