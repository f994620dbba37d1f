//! The entry point for parsing a file. It detects whether the bytes are a Python pickle, a saved
//! web page or plain text, and calls the matching parser.

use super::{Entry, ParseError, Place, Symbols, pickle};
use crate::puzzle::Board;
use crate::text::decode;

/// The maximum size of one input: 64 MiB. Callers enforce this limit while they read the input.
pub const MAX_BYTES: usize = 64 << 20;

/// Tag names that show that a text is HTML, and not some other kind of XML.
const HTML_TAGS: [&str; 5] = ["html", "body", "div", "script", "form"];

/// Parses all the boards in the content of a file.
///
/// If the file is a saved web page, its HTML is passed to `read_page`. The caller supplies that
/// function because this crate has no HTML parser.
pub fn read_bytes(
    bytes: &[u8],
    symbols: &Symbols,
    read_page: impl FnOnce(&str) -> Result<Board, ParseError>,
) -> Result<Vec<Entry>, ParseError> {
    if pickle::is_pickle(bytes) {
        return pickle::read(bytes);
    }

    let text = decode(bytes).map_err(ParseError::new)?;
    if is_xml(&text) {
        return Err(ParseError::new("this is XML, which is not read; write the board as a grid"));
    }
    if is_markup(&text) {
        let board = read_page(&text)?;
        return Ok(vec![Entry::new(Place::Board(1), Ok(board))]);
    }
    super::read(&text, symbols)
}

/// Returns whether a text starts with a tag and contains a closing tag. Requiring the closing tag
/// excludes a URL in angle brackets, such as `<https://puzz.link/...>`.
fn is_markup(text: &str) -> bool {
    text.trim_start().starts_with('<') && text.contains("</")
}

/// Returns whether a text is XML but not HTML, such as `<board><row>..1</row></board>`.
fn is_xml(text: &str) -> bool {
    let has_tags = is_markup(text) || text.trim_start().starts_with("<?xml");
    has_tags && !text.split('<').any(starts_with_html_tag_name)
}

/// Returns whether the text after a `<`, such as `div class="cell">`, starts with one of
/// [`HTML_TAGS`].
fn starts_with_html_tag_name(text: &str) -> bool {
    let name =
        text.split(|character: char| !character.is_ascii_alphabetic()).next().unwrap_or_default();
    HTML_TAGS.iter().any(|tag| name.eq_ignore_ascii_case(tag))
}
