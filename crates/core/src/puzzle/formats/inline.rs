//! Finds the inline boards on a line. These are the formats that fit within one line:
//!
//! ```text
//! 3x3:d2cB                                  a game ID
//! https://puzz.link/p?akari/3/3/jcg./       a URL
//! pzprv3/lightup/3/3/. . ./. 2 ./. . -      a pzprv3 file, with `/` for its line breaks
//! ```
//!
//! Several inline boards may share a line with each other and with other text, as in
//! `Mon: 2x2:c1, Tue: 2x2:b1a`.

use std::ops::Range;

use super::entry::{Entry, Place};
use super::line::{self, PZPRV3};
use super::{game_id, link, pzprv3};

/// The format of an inline board.
#[derive(Clone, Copy, PartialEq)]
enum InlineFormat {
    Pzprv3,
    Url,
    GameId,
}

/// The part of a line that one board occupies.
pub(super) struct Span {
    /// The byte offsets of the board's text in its line.
    pub bytes: Range<usize>,
    format: InlineFormat,
}

impl Span {
    /// Creates the span that `part` occupies in `line`. `part` must be a slice of `line`, and not a
    /// copy, because its offset is calculated from the two addresses in memory.
    fn new(line: &str, part: &str, format: InlineFormat) -> Self {
        let start = part.as_ptr().addr() - line.as_ptr().addr();
        Self { bytes: start..start + part.len(), format }
    }

    /// Parses the board in this span. `line` must be the line in which the span was found.
    pub fn read(&self, line: &str, line_number: usize) -> Entry {
        let text = &line[self.bytes.clone()];
        let place = Place::Line(line_number);
        match self.format {
            InlineFormat::Pzprv3 => pzprv3::read_one_line(text, line_number),
            InlineFormat::Url => Entry::from_padded(place, link::read(text)),
            InlineFormat::GameId => Entry::from_padded(place, game_id::read(text)),
        }
    }
}

/// Returns the spans of all the boards on a line, from left to right. The spans do not overlap: if
/// two candidates overlap, as a URL does with a game ID inside it, the one that starts first is
/// kept. A pzprv3 file has no end marker, so it is first cut off where the next candidate begins.
pub(super) fn find_boards(line: &str) -> Vec<Span> {
    let mut candidates = find_candidates(line);
    candidates.sort_by_key(|span| span.bytes.start);

    let mut spans: Vec<Span> = Vec::new();
    let mut candidates = candidates.into_iter().peekable();
    while let Some(mut span) = candidates.next() {
        if span.format == InlineFormat::Pzprv3 {
            let limit = candidates.peek().map_or(span.bytes.end, |next| next.bytes.start);
            span.bytes.end = end_of_pzprv3(line, span.bytes.start, limit);
        }
        let overlaps_previous =
            spans.last().is_some_and(|previous| span.bytes.start < previous.bytes.end);
        if !overlaps_previous {
            spans.push(span);
        }
    }
    spans
}

/// Returns everything on a line that looks like a board. The spans are unsorted and may overlap,
/// and the span of a pzprv3 file extends to the end of the line.
fn find_candidates(line: &str) -> Vec<Span> {
    let text = line::trim(line);
    let mut candidates = Vec::new();
    if !may_hold_board(text) {
        return candidates;
    }

    for (start, _) in text.match_indices(PZPRV3) {
        if pzprv3::is_on_one_line(&text[start..]) {
            candidates.push(Span::new(line, &text[start..], InlineFormat::Pzprv3));
        }
    }
    for url in link::find_urls(text) {
        candidates.push(Span::new(line, url, InlineFormat::Url));
    }
    for id in game_id::find_in_words(text).into_iter().chain(game_id::find_in_list(line)) {
        candidates.push(Span::new(line, id, InlineFormat::GameId));
    }

    // A line that is one damaged game ID is a candidate too, so that its error gets reported.
    if candidates.is_empty()
        && let Some(id) = whole_line_id(text)
        && !game_id::is_title(id)
    {
        candidates.push(Span::new(line, id, InlineFormat::GameId));
    }
    candidates
}

/// Returns `false` if a line cannot hold an inline board. This quick check saves searching most
/// rows of a grid. An inline board has a `:` or a `/`, unless it is a damaged game ID such as
/// `7x4#123`, which is only recognized at the start of the line or in quotes.
fn may_hold_board(text: &str) -> bool {
    text.starts_with(|first: char| first.is_ascii_digit())
        || text.bytes().any(|byte| matches!(byte, b':' | b'/' | b'"' | b'\''))
}

/// Returns whether a line is a title that looks like a game ID, such as `10x10: hard`.
pub(super) fn is_title(line: &str) -> bool {
    line.contains(':') && whole_line_id(line::trim(line)).is_some_and(game_id::is_title)
}

/// If the whole of `text` looks like a game ID, valid or not, returns that ID. An ID with a space
/// after its colon may also follow a label, as in `Tuesday: 2x2: c1`.
fn whole_line_id(text: &str) -> Option<&str> {
    // In `2x2: [[6,6],[6,1]]`, the size is only the label of an array.
    if text.contains(['[', '{']) {
        return None;
    }
    if game_id::resembles(text) {
        return Some(text);
    }
    let (_label, rest) = text.split_once(": ")?;
    if rest.contains(": ") && game_id::resembles(rest) { Some(rest) } else { None }
}

/// Returns the offset at which the pzprv3 file that begins at `start` ends. `limit` is the offset
/// of the next board, or of the end of the line.
///
/// A pzprv3 file contains spaces, so it extends all the way to `limit` unless it is in quotes.
fn end_of_pzprv3(line: &str, start: usize, limit: usize) -> usize {
    let Some(quote @ ('"' | '\'' | '`')) = line[..start].chars().next_back() else { return limit };
    let text = &line[start..limit];
    let Some(length) = text.find(quote) else { return limit };

    // The file may end with JSON, as in `history:{"datas":[]}`, whose quotes do not close the file.
    let is_quote_in_json = text[..length].contains(":{");
    if is_quote_in_json { limit } else { start + length }
}
