//! The kinds of error that the retry policy tells apart.

use crate::browser::BrowserError;
use crate::play::GameError;
use crate::site::SiteError;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Failure {
    /// The puzzle that was asked for does not exist.
    BadRequest,
    /// No browser starts until something is installed or changed.
    BrowserSetup,
    /// A browser did not start, and the next one may.
    BrowserStart,
    LoginRefused,
    /// The browser crashed, hung or failed a command.
    BrowserLost,
    /// A dropped connection, a server error, or a page without its scripts or styles.
    Network,
    /// A page with no board on it, such as a notice of maintenance.
    NoGame,
    /// The puzzle of an earlier attempt cannot be had again.
    PuzzleGone,
    RateLimited,
    /// A challenge or a block.
    Forbidden,
    /// Any other 4xx status, or a site that this browser can never reach.
    Refused,
    /// The page does not do what it is told.
    Stuck,
    /// The site shows a puzzle that is not to be played.
    OtherPuzzle,
    Markup,
    WrongAnswer,
    /// Done was not pressed, because its record could not be kept.
    NotRecorded,
    /// The run was stopped, or another game met an outage.
    Interrupted,
}

impl Failure {
    pub fn of(error: &GameError) -> Self {
        use SiteError::*;
        match error {
            GameError::WrongAnswer(_) => Self::WrongAnswer,
            GameError::NoVerdict(cause) => Self::of(cause),
            GameError::Interrupted => Self::Interrupted,
            GameError::NoBrowser(BrowserError::LoginRefused { .. }) => Self::LoginRefused,
            GameError::NoBrowser(error) if error.is_lost() => Self::BrowserStart,
            GameError::NoBrowser(_) => Self::BrowserSetup,
            GameError::Site(error) => match error {
                Browser(_) => Self::BrowserLost,
                UnknownId { .. } | UnknownDate { .. } => Self::BadRequest,
                ServerError { .. } | Unreachable { .. } | MissingFiles { .. } => Self::Network,
                NoGame | NoBoard => Self::NoGame,
                PuzzleGone => Self::PuzzleGone,
                RateLimited => Self::RateLimited,
                Challenge(_) | Blocked(_) => Self::Forbidden,
                Refused(_) | OtherHost(_) => Self::Refused,
                Markup(_) | PageCovered(_) => Self::Markup,
                NotRecorded(_) => Self::NotRecorded,
                Held => Self::Interrupted,
                WrongPuzzle { .. } | WrongSize { .. } | PuzzleChanged | AlreadySolved => {
                    Self::OtherPuzzle
                }
                Covered { .. }
                | ClicksIgnored { .. }
                | ScriptClicksIgnored
                | NoNewPage(_)
                | NoVerdict
                | LeftGame
                | OtherResult => Self::Stuck,
            },
        }
    }

    pub fn is_without_browser(self) -> bool {
        matches!(self, Self::BrowserSetup | Self::BrowserStart)
    }
}
