//! Sorts the many errors of a run into the kinds that are handled differently.
//!
//! The kind of a failure decides whether a game is retried, and whether the other games must wait.

use serde::{Deserialize, Serialize};

use crate::browser::BrowserError;
use crate::play::GameError;
use crate::site::SiteError;

/// A kind of failure. The variants' names are stored in `.status` files, and must not change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Failure {
    /// The requested puzzle does not exist.
    BadRequest,
    /// No browser can start until the user installs or changes something.
    BrowserSetup,
    /// A browser did not start, but a retry may succeed.
    BrowserStart,
    /// The WebDriver server rejected the login.
    LoginRefused,
    /// The browser crashed, hung or failed a command.
    BrowserLost,
    /// The connection dropped, the server returned an error, or the page's scripts or styles did
    /// not load.
    Network,
    /// The page has no board. It may be a maintenance page, for example.
    NoGame,
    /// A retry needs the puzzle of an earlier attempt, and the site no longer serves it.
    PuzzleGone,
    /// The site answered with status 429 (too many requests).
    RateLimited,
    /// The site refused the bot with a challenge page or status 403.
    Forbidden,
    /// The site answered with any other 4xx status, or this browser can never reach it.
    Refused,
    /// The page ignored the clicks, left the game, or gave no verdict on the answer.
    Stuck,
    /// The site showed a different puzzle from the wanted one, or one that is already solved.
    OtherPuzzle,
    /// The page's HTML is not what the bot expects.
    Markup,
    /// The solver's answer breaks a rule, so it was not submitted.
    WrongAnswer,
    /// The site judged the submitted answer, and did not accept it.
    Rejected,
    /// The solver found no answer to a daily, weekly or monthly, which no other puzzle can replace.
    Unsolved,
    /// A puzzle is not won, but has used up the presses of Done that it may get in a day.
    DonesSpent,
    /// A record or a screenshot cannot be written.
    NotSaved,
    /// Another program holds the lock of the results file.
    Locked,
    /// Another run is playing the same games.
    OtherRun,
    /// An attempt has run for longer than all its timeouts together should allow.
    Frozen,
    /// The attempt was cancelled, because the run was stopped or another game ran into an outage.
    Interrupted,
    /// The failure was read from a `.status` file of another release, which stored either no kind
    /// or a kind that this release does not know.
    #[serde(other)]
    Unknown,
}

impl Failure {
    /// Returns the kind of failure that `error` is.
    pub fn of(error: &GameError) -> Self {
        match error {
            GameError::WrongAnswer(_) => Self::WrongAnswer,
            GameError::NoVerdict(cause) => Self::of(cause),
            GameError::Interrupted => Self::Interrupted,
            GameError::NoBrowser(BrowserError::LoginRefused { .. }) => Self::LoginRefused,
            GameError::NoBrowser(error) if error.is_lost() => Self::BrowserStart,
            GameError::NoBrowser(_) => Self::BrowserSetup,
            GameError::Site(error) => Self::of_site_error(error),
        }
    }

    fn of_site_error(error: &SiteError) -> Self {
        use SiteError::*;
        match error {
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
            RequestsCancelled => Self::Interrupted,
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
        }
    }

    /// Returns the kind that stands for this failure and its close relatives.
    ///
    /// One outage may appear first as a dropped connection and later as a maintenance page. Both
    /// belong to the same family, so the outage is tracked as a single fault.
    pub fn family(self) -> Self {
        match self {
            Self::NoGame | Self::PuzzleGone => Self::Network,
            Self::BrowserSetup => Self::BrowserStart,
            other => other,
        }
    }

    /// Returns whether the attempt failed because no browser could be started.
    pub fn is_failed_browser_start(self) -> bool {
        matches!(self, Self::BrowserSetup | Self::BrowserStart)
    }
}
