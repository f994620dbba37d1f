//! Reading boards from a file's bytes, which may also be a saved page of the site.

use lightup_core::Board;
use lightup_core::formats::{self, Entry, ParseError, Symbols};

use crate::site::{Selectors, saved_page};

/// Reads the boards of a file, in any form that `lightup-bot solve` reads.
///
/// A bad board is an error in the list, and does not hide the others.
///
/// ```
/// let boards = lightup_bot::read_boards(b"3x3:d2cB\n\n..\n.?\n")?;
/// assert_eq!(boards[0].as_ref().unwrap().width(), 3);
/// assert!(boards[1].as_ref().unwrap_err().to_string().starts_with("line 4"));
/// # Ok::<(), lightup_bot::ParseError>(())
/// ```
pub fn read_boards(bytes: &[u8]) -> Result<Vec<Result<Board, ParseError>>, ParseError> {
    let entries = read_entries(bytes, &Symbols::default(), &Selectors::default())?;
    Ok(entries.into_iter().map(Entry::into_board).collect())
}

pub fn read_entries(
    bytes: &[u8],
    symbols: &Symbols,
    selectors: &Selectors,
) -> Result<Vec<Entry>, ParseError> {
    let read_page = |html: &str| saved_page::read(html, selectors).map_err(ParseError::new);
    formats::read_bytes(bytes, symbols, read_page)
}
