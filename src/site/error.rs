//! What can go wrong on the site.

use std::net::IpAddr;
use std::time::Duration;

use lightup_core::text::rounded;
use lightup_core::{Level, Pos};

use super::page::MarkupError;
use super::{GamePage, LoadFailure};
use crate::browser::BrowserError;
use crate::files::WriteError;

#[derive(Debug, thiserror::Error)]
pub enum SiteError {
    #[error(transparent)]
    Browser(#[from] BrowserError),
    #[error("{site} cannot be reached: {cause}")]
    Unreachable { site: String, cause: LoadFailure },
    #[error("{site} cannot be reached: it answers with status {status}")]
    ServerError { site: String, status: u16 },
    /// With this machine's address on the way to that browser, if it is known.
    #[error(
        "the browser is on another host or in a container, and cannot reach this machine's \
         loopback, where the site is"
    )]
    OtherHost(Option<IpAddr>),
    #[error("the page has no game on it")]
    NoGame,
    #[error("the page never built its board")]
    NoBoard,
    #[error("the page came without {files}, and then {cause}")]
    MissingFiles { files: String, cause: Box<SiteError> },
    #[error("the site does not bring the puzzle back")]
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
    #[error("held back, because the site is down or has said no")]
    Held,
    #[error("Done was not pressed, because the game's record cannot be kept: {0}")]
    NotRecorded(WriteError),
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
    #[error(
        "the page's lamps are still wrong after many rounds of clicking. After its first click a \
         cell had the classes {classes:?}, and a lamp is known by {lamp}"
    )]
    ClicksIgnored { classes: String, lamp: String },
    #[error(
        "the page ignores clicks made by script, and in this browser a real press could land on an \
         advert, so none was made"
    )]
    ScriptClicksIgnored,
    #[error("Done was answered with no new page: the tab still showed the game after {}", rounded(*.0))]
    NoNewPage(Duration),
    #[error(
        "the page came back with its Done button, and no verdict that `selectors.verdict` finds"
    )]
    NoVerdict,
    #[error("the tab has left the game, for a page that is no answer to its Done")]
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
    pub fn is_site_saying_no(&self) -> bool {
        matches!(self, Self::Challenge(_) | Self::Blocked(_) | Self::RateLimited)
    }

    /// Blames the scripts and styles that the page lacks, if they could be the cause.
    pub async fn or_missing_files(self, page: &impl GamePage) -> Self {
        use SiteError::{
            ClicksIgnored, Covered, Markup, NoBoard, ScriptClicksIgnored, Unreachable,
        };
        let (NoBoard
        | Markup(_)
        | Covered { .. }
        | ClicksIgnored { .. }
        | ScriptClicksIgnored
        | Unreachable { .. }) = self
        else {
            return self;
        };
        match page.missing_files().await.join(", ") {
            files if files.is_empty() => self,
            files => Self::MissingFiles { files, cause: self.into() },
        }
    }

    /// Whether it was met on the board of the game, which the page has therefore not submitted.
    pub fn is_on_board(&self) -> bool {
        match self {
            Self::Covered { .. }
            | Self::PageCovered(_)
            | Self::ClicksIgnored { .. }
            | Self::ScriptClicksIgnored => true,
            // A consent dialog can come over the next page as well.
            Self::Markup(error) => error.key != Some("decline"),
            _ => false,
        }
    }

    /// Whether it is certain that the site has not acted on the request.
    pub fn is_request_declined(&self) -> bool {
        self.is_site_saying_no()
            || matches!(self, Self::ServerError { status: 503, .. } | Self::Held)
    }
}
