//! What can go wrong on the site.

use super::Level;
use super::page::MarkupError;
use crate::browser::BrowserError;
use crate::puzzle::Pos;

#[derive(Debug, thiserror::Error)]
pub enum SiteError {
    #[error("{0}")]
    Browser(#[from] BrowserError),
    #[error("{site} cannot be reached: {cause}")]
    Unreachable { site: String, cause: String },
    #[error("the site refuses the request with status {0}")]
    Refused(u16),
    #[error("the site has no {level} puzzle with the ID {id}")]
    UnknownId { level: Level, id: u64 },
    #[error("the page is not as expected: {0}")]
    Markup(#[from] MarkupError),
    #[error("the site shows puzzle {shown} in place of {asked}")]
    WrongPuzzle { asked: u64, shown: u64 },
    #[error("the page changed its puzzle in the middle of the game")]
    PuzzleChanged,
    #[error("something covers the cell at {0}, and the bot presses nothing but cells")]
    Covered(Pos),
    #[error("the page's lamps are still wrong after many rounds of clicking")]
    ClicksIgnored,
    #[error("the page came back without a verdict")]
    NoVerdict,
}
