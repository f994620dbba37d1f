//! Parses boards from the content of a file.
//!
//! The core crate parses every format except HTML. This module adds that one, so that a saved page
//! of the puzzle's website can be read like any other file of boards.

use lightup_core::Board;
use lightup_core::formats::{self, Entry, ParseError, Symbols};

use crate::site::{Selectors, saved_page};

/// Parses all the boards in the content of a file, in any format that `lightup-bot solve` accepts.
///
/// A board that cannot be parsed becomes an error in the returned list, and the other boards are
/// still returned. The outer error means that the whole file is unusable, for example because it
/// has no board.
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

/// Parses a file like [`read_boards`], but also returns each board's location and warnings.
///
/// `symbols` says what the characters of a grid mean. `selectors` are the CSS selectors that locate
/// the board in a saved page.
pub fn read_entries(
    bytes: &[u8],
    symbols: &Symbols,
    selectors: &Selectors,
) -> Result<Vec<Entry>, ParseError> {
    let read_page = |html: &str| saved_page::read(html, selectors).map_err(ParseError::new);
    formats::read_bytes(bytes, symbols, read_page)
}
