//! Bytes in, boards out: tells a pickle, a saved page and text apart.

use lightup_core::formats::{self, Entry, ParseError, Place, Symbols, pickle};
use lightup_core::{Board, text};

use crate::site::{Selectors, saved_page};

/// The most bytes that one input may have.
pub const MAX_BYTES: usize = 64 << 20;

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
    if pickle::begins(bytes) {
        return pickle::read(bytes);
    }
    let text = text::decode(bytes).map_err(ParseError::new)?;
    if saved_page::is_xml(&text) {
        return Err(ParseError::new("this is XML, which is not read; write the board as a grid"));
    }
    if saved_page::is_page(&text) {
        let board = saved_page::read(&text, selectors).map_err(ParseError::new)?;
        return Ok(vec![Entry::new(Place::Board(1), Ok(board))]);
    }
    formats::read(&text, symbols)
}
