//! Bytes in, boards out: tells a pickle, a saved page and text apart.

use super::{Entry, ParseError, Place, Symbols, pickle};
use crate::puzzle::Board;
use crate::text::decode;

/// The most bytes that one input may have.
pub const MAX_BYTES: usize = 64 << 20;

/// Reads the boards of a file. A saved page goes to `read_page`, since the core parses no HTML.
pub fn read_bytes(
    bytes: &[u8],
    symbols: &Symbols,
    read_page: impl FnOnce(&str) -> Result<Board, ParseError>,
) -> Result<Vec<Entry>, ParseError> {
    if pickle::begins(bytes) {
        return pickle::read(bytes);
    }
    let text = decode(bytes).map_err(ParseError::new)?;
    if is_xml(&text) {
        return Err(ParseError::new("this is XML, which is not read; write the board as a grid"));
    }
    if is_page(&text) {
        return Ok(vec![Entry::new(Place::Board(1), Ok(read_page(&text)?))]);
    }
    super::read(&text, symbols)
}

/// Whether a text is HTML. An address between `<` and `>` is not.
fn is_page(text: &str) -> bool {
    text.trim_start().starts_with('<') && text.contains("</")
}

/// Whether a text is made of tags, and has none that a page or a piece of one would have.
fn is_xml(text: &str) -> bool {
    let has_tags = is_page(text) || text.trim_start().starts_with("<?xml");
    let is_html = |tag: &str| {
        let name = tag.split(|it: char| !it.is_ascii_alphabetic()).next().unwrap_or_default();
        ["html", "body", "div", "script", "form"].iter().any(|it| name.eq_ignore_ascii_case(it))
    };
    has_tags && !text.split('<').any(is_html)
}
