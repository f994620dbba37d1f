//! The errors that keep a run from starting, or end it early.
//!
//! [`RunError`] has all the details, and is used inside the crate. The library exposes it only as
//! [`PlayError`], which has a message and a broad [`ErrorKind`].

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

/// Why a game or a batch could not be completed.
///
/// The message describes the cause, and [`Error::source`] returns the underlying error.
#[derive(Debug)]
pub struct PlayError(pub(crate) Box<RunError>);

/// The kinds of [`PlayError`] that a caller can act on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The options contradict each other, or name a puzzle or a file that is not available.
    InvalidRequest,
    /// No browser could be found, started or kept alive.
    BrowserUnavailable,
    /// The site could not be reached, or it refused the bot's requests.
    SiteUnavailable,
    /// Games failed although both the browser and the site were available.
    GameFailed,
    /// A record, a screenshot or an animation could not be written.
    NotSaved,
}

/// Why a run did not start, or why it gave up.
#[derive(Debug, thiserror::Error)]
pub enum RunError {
    /// The options contradict each other.
    #[error(transparent)]
    Plan(#[from] PlanError),
    /// The check before the first game found that an output file cannot be written.
    #[error(transparent)]
    Unwritable(WriteError),
    /// The results file cannot be read, or is not in the right format.
    #[error(transparent)]
    Results(#[from] ResultsError),
    /// The site has refused this run or an earlier one, and is left alone until this time.
    #[error(
        "the site has said no, with a challenge or a block, so the bot stays away until {}",
        clock::local(*.0)
    )]
    StayingAway(Timestamp),
    #[error("cannot start the practice site: {0}")]
    Practice(io::Error),

    /// A record, a screenshot or a collected board could not be written.
    #[error(transparent)]
    NotSaved(#[from] WriteError),
    /// A record could not be appended to the results file, but is safe in the file `pending`.
    #[error("{cause}. The game is kept in {}, and the next run adds it", pending.display())]
    LeftPending { pending: PathBuf, cause: WriteError },
    /// The wanted puzzle has used up the presses of Done that it may get in a day.
    #[error(
        "the {level} puzzle {puzzle} was submitted twice within a day without a win, so it is not played again yet"
    )]
    DonesSpent { level: Level, puzzle: String },
    /// A game failed in a way that made the run give up.
    #[error(transparent)]
    Game(#[from] GameError),
    /// An outage lasted longer than `--max-outage`.
    #[error("stopped after waiting {}: {cause}", rounded(*waited))]
    Outage { waited: Duration, cause: GameError },
    /// Too many games were lost in a row. `cause` is `None` if the site rejected the last answer.
    #[error("stopped after {games} failed games in a row. The last one: {message}")]
    TooManyFailures { games: u32, message: String, cause: Option<GameError> },
    /// `collect` received this many duplicate boards in a row.
    #[error("the site sent {0} known boards in a row, so it seems to have no more")]
    NoNewBoards(u32),
    /// No worker has replied for this long, so the run is frozen.
    #[error("the bot has made no progress for over {}, and exits so that it can be restarted", rounded(*.0))]
    Frozen(Duration),
}

impl PlayError {
    /// Returns what went wrong, in broad terms.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind()
    }
}

/// How important an error is, from the least to the most. A batch that has several errors ends with
/// the most important one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum ErrorPriority {
    /// The error is only the consequence of earlier failures.
    Consequence,
    Normal,
    /// The result of a game could not be written.
    NotSaved,
    /// The site has refused the bot with a challenge page or status 403.
    Blocked,
    /// The workers have stopped replying.
    Frozen,
}

impl RunError {
    /// Returns what went wrong, in broad terms.
    pub fn kind(&self) -> ErrorKind {
        use RunError::*;
        match self {
            Plan(_) | Unwritable(_) | Results(_) => ErrorKind::InvalidRequest,
            Outage { cause, .. } => match kind_of_game_error(cause) {
                ErrorKind::BrowserUnavailable => ErrorKind::BrowserUnavailable,
                _ => ErrorKind::SiteUnavailable,
            },
            Practice(_) | StayingAway(_) => ErrorKind::SiteUnavailable,
            Frozen(_) => ErrorKind::BrowserUnavailable,
            NotSaved(_) | LeftPending { .. } => ErrorKind::NotSaved,
            Game(error) | TooManyFailures { cause: Some(error), .. } => kind_of_game_error(error),
            TooManyFailures { .. } | NoNewBoards(_) | DonesSpent { .. } => ErrorKind::GameFailed,
        }
    }

    /// Returns how important this error is compared with others of the same batch.
    pub fn priority(&self) -> ErrorPriority {
        match self {
            Self::Frozen(_) => ErrorPriority::Frozen,
            Self::Game(error) if Failure::of(error) == Failure::Forbidden => ErrorPriority::Blocked,
            Self::NotSaved(_) | Self::LeftPending { .. } => ErrorPriority::NotSaved,
            Self::DonesSpent { .. } => ErrorPriority::Consequence,
            _ => ErrorPriority::Normal,
        }
    }

    /// Returns whether a write has failed only because another program holds a lock.
    pub fn is_locked(&self) -> bool {
        match self {
            Self::NotSaved(cause) | Self::LeftPending { cause, .. } => cause.is_locked(),
            _ => false,
        }
    }
}

fn kind_of_game_error(error: &GameError) -> ErrorKind {
    use Failure::*;
    // A browser that rejects one command is still running, so it does not count as unavailable.
    if let GameError::Site(SiteError::Browser(browser_error)) = error
        && browser_error.is_command()
    {
        return ErrorKind::GameFailed;
    }
    match Failure::of(error) {
        NotSaved => ErrorKind::NotSaved,
        BadRequest => ErrorKind::InvalidRequest,
        BrowserSetup | BrowserStart | LoginRefused | BrowserLost => ErrorKind::BrowserUnavailable,
        Network | RateLimited | Forbidden | Refused => ErrorKind::SiteUnavailable,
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
