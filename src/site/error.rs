//! The errors of using the site, from loading a page to reading the verdict.
//!
//! *Done* is the site's button that submits a solution.

use std::net::IpAddr;
use std::time::Duration;

use lightup_core::text::rounded;
use lightup_core::{Level, Pos};

use super::page::MarkupError;
use super::{GamePage, LoadFailure};
use crate::browser::BrowserError;
use crate::files::WriteError;

/// Why an action on the site failed.
#[derive(Debug, thiserror::Error)]
pub enum SiteError {
    #[error(transparent)]
    Browser(#[from] BrowserError),
    #[error("{site} cannot be reached: {cause}")]
    Unreachable { site: String, cause: LoadFailure },
    #[error("{site} cannot be reached: it answers with status {status}")]
    ServerError { site: String, status: u16 },
    /// The site is on this machine's loopback, and the browser is elsewhere. The value is an
    /// address of this machine that the browser could use instead, if one is known.
    #[error(
        "the browser is on another host or in a container, and cannot reach this machine's \
         loopback, where the site is"
    )]
    OtherHost(Option<IpAddr>),
    /// The page has no container for a board. It may be a maintenance page, for example.
    #[error("the page has no game on it")]
    NoGame,
    /// The page has the container for a board, but its script never filled it.
    #[error("the page never built its board")]
    NoBoard,
    /// Some scripts or style sheets failed to load, which probably led to `cause`.
    #[error("the page came without {files}, and then {cause}")]
    MissingFiles { files: String, cause: Box<SiteError> },
    #[error("the site no longer serves the puzzle of the previous attempt")]
    PuzzleGone,
    #[error("the site answers with status 429, too many requests")]
    RateLimited,
    #[error(
        "the site shows a challenge page (status {0}), which lets only humans in. That is the site \
         saying no, so the bot stops and leaves the page untouched"
    )]
    Challenge(u16),
    #[error(
        "the request is blocked, with status 403 and the words {0:?}. That may be the site saying \
         no, so the bot stops"
    )]
    Blocked(String),
    /// The bot did not send a request, because another game has found the site down or refusing.
    #[error("the request was not sent, because the site is down or has refused the bot")]
    RequestsCancelled,
    #[error("Done was not pressed, because the game's record cannot be saved: {0}")]
    NotRecorded(WriteError),
    /// One request got a 4xx status, such as 404. The site has not turned the bot away, so this
    /// does not count for [`Self::is_refusal`].
    #[error("the site refuses the request with status {0}")]
    Refused(u16),
    #[error("the site has no {level} puzzle with the ID {id}")]
    UnknownId { level: Level, id: u64 },
    #[error("the site offers no {level} puzzle of {date}. Its dates are: {}", offered.join(", "))]
    UnknownDate { level: Level, date: String, offered: Vec<String> },
    #[error("the page is not as expected: {0}")]
    Markup(MarkupError),
    #[error("the site shows puzzle {shown} in place of {asked}")]
    WrongPuzzle { asked: String, shown: String },
    #[error("the site serves a board of {width}x{height} for {level}")]
    WrongSize { level: Level, width: usize, height: usize },
    #[error("the page changed its puzzle in the middle of the game")]
    PuzzleChanged,
    #[error("{cover} covers the cell at {pos}, and the bot presses nothing but cells")]
    Covered { pos: Pos, cover: String },
    #[error("{0} covers the whole page, and the bot presses nothing but cells")]
    PageCovered(String),
    /// The lamps are still wrong after repeated clicks. `classes` are the CSS classes of a wrong
    /// cell after the first clicks, and `lamp` names the selector that should match a lamp.
    #[error(
        "the page's lamps are still wrong after repeated clicks. After its first click a cell had \
         the classes {classes:?}, and the bot recognises a lamp by {lamp}"
    )]
    ClicksIgnored { classes: String, lamp: String },
    #[error(
        "the page ignores clicks made by script, and in this browser a real press could land on an \
         advert, so none was made"
    )]
    ScriptClicksIgnored,
    #[error(
        "Done was answered with no new page: the tab still showed the game after {}",
        rounded(*.0)
    )]
    NoNewPage(Duration),
    #[error(
        "the page came back with its Done button, and no verdict that `selectors.verdict` finds"
    )]
    NoVerdict,
    #[error("the tab left the game for a page that is not the response to Done")]
    LeftGame,
    #[error("the site answers Done with the result of another puzzle")]
    OtherResult,
    #[error("the site brings back a solved puzzle in place of a new one")]
    AlreadySolved,
}

impl From<MarkupError> for SiteError {
    fn from(error: MarkupError) -> Self {
        Self::Markup(error)
    }
}

impl SiteError {
    /// Returns whether the site has turned the bot away, with a challenge, a block or a rate limit.
    pub fn is_refusal(&self) -> bool {
        matches!(self, Self::Challenge(_) | Self::Blocked(_) | Self::RateLimited)
    }

    /// Wraps this error in `MissingFiles` if the page failed to load scripts or style sheets that
    /// could explain it. Otherwise returns the error unchanged.
    pub async fn or_missing_files(self, page: &impl GamePage) -> Self {
        if !self.could_come_from_missing_files() {
            return self;
        }
        let files = page.missing_files().await.join(", ");
        if files.is_empty() {
            return self;
        }
        Self::MissingFiles { files, cause: self.into() }
    }

    fn could_come_from_missing_files(&self) -> bool {
        matches!(
            self,
            Self::NoBoard
                | Self::Markup(_)
                | Self::Covered { .. }
                | Self::ClicksIgnored { .. }
                | Self::ScriptClicksIgnored
                | Self::Unreachable { .. }
        )
    }

    /// For an error during the clicks, returns whether it shows that the tab was still on the
    /// game's board. If so, the page cannot have submitted the solution by itself.
    pub fn is_on_board(&self) -> bool {
        match self {
            Self::Covered { .. }
            | Self::PageCovered(_)
            | Self::ClicksIgnored { .. }
            | Self::ScriptClicksIgnored => true,
            // A consent dialog proves nothing, because it can also appear on the result page.
            Self::Markup(error) => !error.is_about_consent_dialog(),
            _ => false,
        }
    }

    /// Returns whether the site certainly did not act on the request: it turned the bot away, it
    /// answered 503 Service Unavailable, or the request was never sent.
    pub fn is_request_declined(&self) -> bool {
        self.is_refusal()
            || matches!(self, Self::ServerError { status: 503, .. } | Self::RequestsCancelled)
    }
}
