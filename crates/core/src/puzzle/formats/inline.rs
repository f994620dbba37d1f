//! The forms that stand within a line: game IDs, addresses, and pzprv3 files with `/` for their
//! line breaks. Several of them may share a line with each other, with a label and with arrays.

use std::ops::Range;

use super::entry::{Entry, Place};
use super::line::{self, PZPRV3};
use super::{game_id, link, pzprv3};

#[derive(Clone, Copy)]
enum Form {
    Pzprv3,
    Address,
    GameId,
}

/// The part of a line that one board takes up.
pub(super) struct Span {
    pub bytes: Range<usize>,
    form: Form,
}

impl Span {
    /// `part` must be a slice of `line`.
    fn new(line: &str, part: &str, form: Form) -> Self {
        let start = part.as_ptr().addr() - line.as_ptr().addr();
        Self { bytes: start..start + part.len(), form }
    }

    pub fn read(&self, line: &str, line_number: usize) -> Entry {
        let text = &line[self.bytes.clone()];
        let place = Place::Line(line_number);
        match self.form {
            Form::Pzprv3 => pzprv3::read_one_line(text, line_number),
            Form::Address => Entry::of_runs(place, link::read(text)),
            Form::GameId => Entry::of_runs(place, game_id::read(text)),
        }
    }
}

/// The boards on a line, from left to right. No two of them share any text.
pub(super) fn spans(line: &str) -> Vec<Span> {
    let text = line::trim(line);
    let mut candidates = Vec::new();
    if !may_hold_board(text) {
        return candidates;
    }
    for (start, _) in text.match_indices(PZPRV3) {
        if pzprv3::is_on_one_line(&text[start..]) {
            candidates.push(Span::new(line, &text[start..], Form::Pzprv3));
        }
    }
    for address in link::addresses(text) {
        candidates.push(Span::new(line, address, Form::Address));
    }
    for id in game_id::among_words(text).chain(game_id::among_list_items(line)) {
        candidates.push(Span::new(line, id, Form::GameId));
    }
    if candidates.is_empty()
        && let Some(id) = whole_line_id(text).filter(|id| !game_id::is_title(id))
    {
        candidates.push(Span::new(line, id, Form::GameId));
    }
    candidates.sort_by_key(|span| span.bytes.start);

    let mut spans: Vec<Span> = Vec::new();
    let mut candidates = candidates.into_iter().peekable();
    while let Some(mut span) = candidates.next() {
        if let Form::Pzprv3 = span.form {
            let limit = candidates.peek().map_or(span.bytes.end, |next| next.bytes.start);
            span.bytes.end = end_of_pzprv3(line, span.bytes.start..limit);
        }
        if spans.last().is_none_or(|last| last.bytes.end <= span.bytes.start) {
            spans.push(span);
        }
    }
    spans
}

/// A quick test that nearly every row of a grid fails. An ID without a colon begins with its size,
/// or stands in quotes.
fn may_hold_board(text: &str) -> bool {
    text.starts_with(|symbol: char| symbol.is_ascii_digit())
        || text.bytes().any(|byte| matches!(byte, b':' | b'/' | b'"' | b'\''))
}

/// Whether a line only looks like a game ID, as `10x10: hard` does. It is no row of a grid either.
pub(super) fn is_title(line: &str) -> bool {
    line.contains(':') && whole_line_id(line::trim(line)).is_some_and(game_id::is_title)
}

/// The game ID, sound or not, that a line holds by itself or after a label.
fn whole_line_id(text: &str) -> Option<&str> {
    // Before a bracket, a size is the label of an array.
    if text.contains(['[', '{']) {
        return None;
    }
    if game_id::resembles(text) {
        return Some(text);
    }
    let (_label, rest) = text.split_once(": ")?;
    (rest.contains(": ") && game_id::resembles(rest)).then_some(rest)
}

/// A pzprv3 file has spaces in it, so it takes all the `room` up to the next board, unless it stands
/// in quotes. The player's history at its end has quotes of its own.
fn end_of_pzprv3(line: &str, room: Range<usize>) -> usize {
    let text = &line[room.clone()];
    let opening_quote = line[..room.start].chars().next_back().filter(|&c| "\"'`".contains(c));
    match opening_quote.and_then(|quote| text.find(quote)) {
        Some(length) if !text[..length].contains(":{") => room.start + length,
        _ => room.end,
    }
}
