//! The causes of trouble that the retry policy and the agenda tell apart.

use serde::{Deserialize, Serialize};

use crate::browser::BrowserError;
use crate::play::GameError;
use crate::site::SiteError;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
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
    /// The site has answered Done with anything but a win.
    Rejected,
    /// The solver found no answer to a puzzle that no other can replace.
    Unsolved,
    /// A puzzle without a win has had all the Dones that it may get in a day.
    DonesSpent,
    /// A record or a picture cannot be written.
    NotSaved,
    /// Another program holds the lock of the results file.
    Locked,
    /// Another run is playing the same games.
    OtherRun,
    /// An attempt has gone on for longer than all its deadlines allow.
    Frozen,
    /// The run was stopped, or another game met an outage.
    Interrupted,
    /// The cause was stored by a release that had no name for it, or one that this release lacks.
    #[serde(other)]
    Unknown,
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
                NotRecorded(_) => Self::NotSaved,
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

    /// The cause under which the agenda keeps this failure. One outage may show as a dropped
    /// connection now and as a notice of maintenance later, and is still one fault.
    pub fn family(self) -> Self {
        match self {
            Self::NoGame | Self::PuzzleGone => Self::Network,
            Self::BrowserSetup => Self::BrowserStart,
            other => other,
        }
    }

    pub fn is_without_browser(self) -> bool {
        matches!(self, Self::BrowserSetup | Self::BrowserStart)
    }
}
