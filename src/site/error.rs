//! What can go wrong on the site.

use crate::browser::BrowserError;

use super::page::MarkupError;

#[derive(Debug, thiserror::Error)]
pub enum SiteError {
    #[error(transparent)]
    Browser(#[from] BrowserError),
    #[error(
        "{site} cannot be reached: {cause}. Check the network and --base-url, or play offline with --practice."
    )]
    Unreachable { site: String, cause: String },
    #[error(
        "the site turns the request down with status {0}. Check --base-url, or play offline with --practice."
    )]
    Refused(u16),
    #[error(
        "the site has no {level} puzzle with the ID {id}. Check --id, and that --size and --difficulty are the puzzle's own."
    )]
    UnknownId { level: super::Level, id: u64 },
    #[error(
        "the page is not as expected: {0}. Check --base-url; if that is right, the site's markup \
         has changed, and docs/site.md says what to update."
    )]
    Markup(#[from] MarkupError),
    /// The page is there, and does not do what it is told.
    #[error("{0}")]
    Stuck(String),
}
