//! Why a game ended without a verdict, and what follows from that.

use crate::browser::BrowserError;
use crate::puzzle::Violation;
use crate::site::SiteError;

#[derive(Debug, thiserror::Error)]
pub enum GameError {
    #[error(transparent)]
    Site(#[from] SiteError),
    #[error(
        "the solver's answer breaks a rule, so nothing was clicked: {0}. This is a bug; --solver exact may get past it."
    )]
    WrongAnswer(#[from] Violation),
    #[error("the run was stopped")]
    Stopped,
}

impl From<BrowserError> for GameError {
    fn from(error: BrowserError) -> Self {
        Self::Site(error.into())
    }
}

/// Whose fault a failure is, which decides the exit status.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Blame {
    /// The user asked for something that does not exist.
    Request,
    /// No browser or site could be had.
    Unavailable,
    /// Both were there, and the game failed all the same.
    Game,
}

impl GameError {
    pub fn blame(&self) -> Blame {
        match self {
            Self::Site(SiteError::UnknownId { .. }) => Blame::Request,
            Self::Site(
                SiteError::Unreachable { .. }
                | SiteError::Refused(_)
                | SiteError::Browser(BrowserError::Setup(_) | BrowserError::Lost(_)),
            ) => Blame::Unavailable,
            _ => Blame::Game,
        }
    }

    /// How many more tries this kind of fault is worth, if not as many as the settings allow.
    pub fn worth_retries(&self) -> Option<u32> {
        match self {
            Self::Site(
                SiteError::Browser(BrowserError::Lost(_) | BrowserError::Command(_))
                | SiteError::Unreachable { .. },
            ) => None,
            Self::Site(SiteError::Stuck(_)) => Some(2),
            // Once, since a page that lost its script on the way looks the same as a changed one.
            Self::Site(SiteError::Markup(_)) => Some(1),
            _ => Some(0),
        }
    }
}
