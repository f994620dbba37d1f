//! A numbered line of text, and the functions that split a line into symbols.
//!
//! A symbol is the text of one cell of a grid. In the row `..1#` the symbols touch, so each
//! character is a symbol. In the rows `. . 1 #` and `-1,-1,2` they are separated, so each word is a
//! symbol.

use super::entry::Place;
use super::error::{ParseError, refuse};
use super::symbols::Symbols;
use crate::puzzle::Board;

/// The word that starts a file in the pzprv3 format, which the site puzz.link saves.
pub(super) const PZPRV3: &str = "pzprv3";

/// One line of the input.
#[derive(Clone, Copy)]
pub(super) struct Line<'a> {
    /// The line's number, counted from 1.
    pub number: usize,
    pub text: &'a str,
}

impl Line<'_> {
    /// Returns the line's location, for use in messages.
    pub fn place(self) -> Place {
        Place::Line(self.number)
    }

    /// Returns whether the line is empty or has only separators, like the empty CSV row `,,,`.
    pub fn is_blank(self) -> bool {
        trim(self.text).is_empty()
    }

    /// If the line looks like a horizontal rule, such as `---` or `* * *`, returns the character
    /// that it repeats. A rule has at least three of them.
    pub fn rule_character(self) -> Option<char> {
        let mut characters = trim(self.text).chars().filter(|&character| character != ' ');
        let first = characters.next()?;
        if !"-._=~*#".contains(first) {
            return None;
        }

        let mut count = 1;
        for character in characters {
            if character != first {
                return None;
            }
            count += 1;
        }
        if count >= 3 { Some(first) } else { None }
    }

    /// Returns whether the line looks like the number of a level, such as `1-2` or `1.2`. Such a
    /// line is ambiguous, because it is also a valid row of three cells.
    pub fn is_like_level_number(self) -> bool {
        let Some((chapter, level)) = trim(self.text).split_once(['-', '.']) else { return false };
        chapter.parse::<u8>().is_ok() && level.parse::<u8>().is_ok()
    }

    /// Returns whether the line could be one more row of a grid above it. It could not if it is
    /// blank, or if it has a sign of another format, such as an array's `[` or a game ID's `:`.
    pub fn may_continue_grid(self) -> bool {
        !self.is_blank() && !self.text.contains(['[', '{', ':', '/']) && !self.text.contains(PZPRV3)
    }
}

/// Whether the symbols of a row have separators between them.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Spacing {
    /// Each character is a symbol, as in `..1#`.
    Touching,
    /// Each word is a symbol, as in `. . 1 #` or `6,6,1,5`.
    Separated,
}

impl Spacing {
    /// Detects the spacing of a line. Separators at the ends of the line do not count.
    pub fn of(line: &str) -> Self {
        if !is_one_ascii_word(line) && trim(line).contains(is_separator) {
            Self::Separated
        } else {
            Self::Touching
        }
    }
}

/// Returns whether a character separates cells. Double quotes count, because CSV puts them around
/// cells.
pub(super) fn is_separator(character: char) -> bool {
    character.is_whitespace() || matches!(character, ',' | ';' | '"')
}

/// Removes whitespace, double quotes and empty CSV columns from both ends of a line.
pub(super) fn trim(line: &str) -> &str {
    line.trim_matches(is_separator)
}

/// Returns whether a line has only ASCII letters, digits and the punctuation that is common in
/// grids, and so has no separator. Most rows are like this, and callers use a faster path for them.
fn is_one_ascii_word(line: &str) -> bool {
    // The first range is `-./`, the digits and `:`. The second is the letters, and the six symbols
    // between the capital and the small ones, such as `_`.
    let is_word_byte = |byte: u8| matches!(byte, b'#' | b'*' | b'-'..=b':' | b'A'..=b'z');
    // This does the same as `all`, but is faster because it does not branch after each byte.
    line.bytes().fold(true, |all_so_far, byte| all_so_far & is_word_byte(byte))
}

/// Splits a line into its symbols. To save work on a huge line, this stops as soon as there are
/// more symbols than a row may have.
pub(super) fn split(line: &str, spacing: Spacing) -> Vec<&str> {
    let words = line.split(is_separator).filter(|word| !word.is_empty());
    match spacing {
        Spacing::Separated => without_decimals(collect_symbols(words)),
        Spacing::Touching => {
            if line.len() <= Board::MAX_SIDE && is_one_ascii_word(line) {
                // In this common case, each byte is a symbol.
                return (0..line.len()).map(|index| &line[index..=index]).collect();
            }
            collect_symbols(words.flat_map(characters))
        }
    }
}

/// Returns each character of `word` as a string slice.
fn characters(word: &str) -> impl Iterator<Item = &str> {
    word.char_indices().map(|(start, character)| &word[start..start + character.len_utf8()])
}

/// Collects the symbols of a row, and stops once the row is too long to be valid.
fn collect_symbols<'a>(symbols: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
    let mut row = Vec::new();
    for symbol in symbols.take(Board::MAX_SIDE + 1) {
        if symbol == "…" {
            // Word processors replace three dots with an ellipsis, so it means three white cells.
            row.extend([".", ".", "."]);
        } else {
            row.push(symbol);
        }
    }
    row
}

/// Shortens words such as `6.`, `6.0` and `6.00e+00`, which NumPy and pandas write, to `6`.
///
/// The row is changed only if it has at least two such words and they are at least half of it. A
/// lone `6.0` could instead be the three cells `6`, `.` and `0`.
pub(super) fn without_decimals(words: Vec<&str>) -> Vec<&str> {
    let decimal_count = words.iter().filter_map(|word| integer_part(word)).count();
    if decimal_count < 2 || 2 * decimal_count < words.len() {
        return words;
    }
    words.into_iter().map(|word| integer_part(word).unwrap_or(word)).collect()
}

/// Returns the text before the decimal point if it is a small integer with the same value as the
/// whole word. So `6.0` returns `6`, while `6.5` and `6` return `None`.
fn integer_part(word: &str) -> Option<&str> {
    let (before_point, _) = word.split_once('.')?;
    let value: f64 = word.parse().ok()?;
    let integer: i8 = before_point.parse().ok()?;
    if value == f64::from(integer) { Some(before_point) } else { None }
}

/// Splits a line that is known to be a row of a grid into its symbols. Fails if the row has a label
/// in front (`Monday: . . 1`) or an empty cell (`6,,6`).
pub(super) fn split_row<'a>(line: &'a str, symbols: &Symbols) -> Result<Vec<&'a str>, ParseError> {
    let line = trim(line);
    let mut spacing = Spacing::of(line);
    if spacing == Spacing::Separated {
        if line.contains(": ") {
            refuse!("this row has a label in front; put the label on a line of its own");
        }
        let delimiters: &[char] = if line.contains([',', ';']) { &[',', ';'] } else { &['\t'] };
        if line.split(delimiters).any(|field| trim(field).is_empty()) {
            refuse!("this row has an empty cell; write `.` for a white one");
        }
    }

    // If the whole line is one symbol that the user defined, such as `-1`, keep it in one piece.
    if symbols.user_meaning(line).is_some() {
        spacing = Spacing::Separated;
    }
    Ok(split(line, spacing))
}
