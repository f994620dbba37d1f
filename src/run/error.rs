//! Why a run did not start, or ended early.

use std::error::Error;
use std::path::PathBuf;
use std::time::Duration;
use std::{fmt, io};

use jiff::Timestamp;
use lightup_core::Level;
use lightup_core::text::rounded;

use super::failure::Failure;
use super::plan::PlanError;
use crate::clock;
use crate::files::WriteError;
use crate::play::GameError;
use crate::records::ResultsError;
use crate::site::SiteError;

/// Why a game or a batch did not reach its end.
///
/// The message names the cause, and [`Error::source`] leads to it.
#[derive(Debug)]
pub struct PlayError(pub(crate) Box<RunError>);

/// The kinds of [`PlayError`] that a caller can act on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The options contradict each other, or name a puzzle or a file that cannot be had.
    InvalidRequest,
    /// No browser could be found, started or kept alive.
    BrowserUnavailable,
    /// The site could not be reached, or refused.
    SiteUnavailable,
    /// The browser and the site were there, and games failed all the same.
    GameFailed,
    /// A record, a screenshot or an animation could not be written.
    NotSaved,
}

#[derive(Debug, thiserror::Error)]
pub enum RunError {
    #[error(transparent)]
    Plan(#[from] PlanError),
    /// Found before the first game.
    #[error(transparent)]
    Unwritable(WriteError),
    #[error(transparent)]
    Results(#[from] ResultsError),
    #[error(
        "the site has said no, with a challenge or a block, so the bot stays away until {}",
        clock::local(*.0)
    )]
    StayingAway(Timestamp),
    #[error("cannot start the practice site: {0}")]
    Practice(io::Error),

    #[error(transparent)]
    NotSaved(#[from] WriteError),
    #[error("{cause}. The game is kept in {}, and the next run adds it", pending.display())]
    LeftPending { pending: PathBuf, cause: WriteError },
    #[error(
        "the {level} puzzle {puzzle} has had two Dones within a day and no win, so it is not played again yet"
    )]
    DonesSpent { level: Level, puzzle: String },
    #[error(transparent)]
    Game(#[from] GameError),
    #[error("stopped after waiting {}: {cause}", rounded(*waited))]
    Outage { waited: Duration, cause: GameError },
    #[error("stopped after {games} failed games in a row. The last one: {message}")]
    TooManyFailures { games: u32, message: String, cause: Option<GameError> },
    #[error("the site sent {0} known boards in a row, so it seems to have no more")]
    NoNewBoards(u32),
    #[error("the bot has got nowhere for over {}, and ends so that it can be started again", rounded(*.0))]
    Stuck(Duration),
}

impl PlayError {
    /// What went wrong, in broad terms.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind()
    }
}

impl RunError {
    pub fn kind(&self) -> ErrorKind {
        use RunError::*;
        match self {
            Plan(_) | Unwritable(_) | Results(_) => ErrorKind::InvalidRequest,
            Outage { cause, .. } if kind_of(cause) == ErrorKind::BrowserUnavailable => {
                kind_of(cause)
            }
            Practice(_) | Outage { .. } | StayingAway(_) => ErrorKind::SiteUnavailable,
            Stuck(_) => ErrorKind::BrowserUnavailable,
            NotSaved(_) | LeftPending { .. } => ErrorKind::NotSaved,
            Game(error) | TooManyFailures { cause: Some(error), .. } => kind_of(error),
            TooManyFailures { .. } | NoNewBoards(_) | DonesSpent { .. } => ErrorKind::GameFailed,
        }
    }

    /// Of several errors in one batch, the heaviest is the one that it ends with.
    pub fn weight(&self) -> u8 {
        match self {
            Self::Stuck(_) => 4,
            Self::Game(error) if Failure::of(error) == Failure::Forbidden => 3,
            Self::NotSaved(_) | Self::LeftPending { .. } => 2,
            Self::DonesSpent { .. } => 0,
            _ => 1,
        }
    }

    /// Whether a write has failed only because another program holds a lock.
    pub fn is_lock(&self) -> bool {
        match self {
            Self::NotSaved(cause) | Self::LeftPending { cause, .. } => cause.is_lock(),
            _ => false,
        }
    }
}

fn kind_of(error: &GameError) -> ErrorKind {
    use Failure::*;
    match (error, Failure::of(error)) {
        (GameError::Site(SiteError::Browser(error)), _) if error.is_command() => {
            ErrorKind::GameFailed
        }
        (_, NotSaved) => ErrorKind::NotSaved,
        (_, BadRequest) => ErrorKind::InvalidRequest,
        (_, BrowserSetup | BrowserStart | LoginRefused | BrowserLost) => {
            ErrorKind::BrowserUnavailable
        }
        (_, Network | RateLimited | Forbidden | Refused) => ErrorKind::SiteUnavailable,
        _ => ErrorKind::GameFailed,
    }
}

impl From<RunError> for PlayError {
    fn from(error: RunError) -> Self {
        Self(Box::new(error))
    }
}

impl fmt::Display for PlayError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl Error for PlayError {
    fn source(&self) -> Option<&(dyn Error + 'static)> {
        use RunError::*;
        match &*self.0 {
            Unwritable(error) | NotSaved(error) | LeftPending { cause: error, .. } => {
                Some(&error.cause)
            }
            Practice(cause) | Results(ResultsError::Read { cause, .. }) => Some(cause),
            Game(cause) | Outage { cause, .. } | TooManyFailures { cause: Some(cause), .. } => {
                Some(cause)
            }
            Results(cause) => Some(cause),
            _ => None,
        }
    }
}
