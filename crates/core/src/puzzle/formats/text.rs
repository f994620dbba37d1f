//! Finds all the boards in a text, by running the parser of each format in turn.
//!
//! A text may mix formats, as this one mixes a game ID, an array and a grid:
//!
//! ```text
//! Monday: 2x2:c1
//! tuesday = [[6,6],[1,6]]
//!
//! ..
//! .#
//! ```
//!
//! The lines that one parser has used are made blank, so that later parsers do not read them again.
//! The order is:
//!
//! 1. Multi-line files that start with a marker, such as a saved game.
//! 2. Inline boards, which fit within a line: game IDs, URLs and one-line pzprv3 files.
//! 3. Arrays.
//! 4. Grids, in all the lines that are left.

use std::ops::RangeInclusive;

use super::entry::{EmbeddedFile, Entries, Entry, MAX_LINES};
use super::error::{ParseError, quote, refuse};
use super::line::Line;
use super::symbols::{Format, Symbols};
use super::{array, game_id, grid, inline, line, link, pzprv3, saved_game};
use crate::puzzle::Board;

/// The maximum length of a line. This is twice what the largest board needs in any format.
pub(super) const MAX_LINE_BYTES: usize = 1 << 20;

/// Parses every board in a text whose lines end in `\n`, and returns them in the order of the text.
///
/// A bad board becomes an entry that holds its error. The whole call fails only if the text has no
/// board at all or exceeds a limit.
pub fn read(text: &str, symbols: &Symbols) -> Result<Vec<Entry>, ParseError> {
    let original_lines = numbered_lines(text)?;

    // A word such as `1234567` is probably a puzzle's number and not a board. But a user who has
    // said how to read the symbols does mean it as a grid.
    let expects_grid = symbols.format != Format::Auto || !symbols.white.is_empty();
    if !expects_grid && let Some(error) = game_id::not_a_board(text.trim()) {
        return Err(error);
    }

    let entries = run_parsers(original_lines.clone(), symbols)?;
    if entries.is_empty() {
        let Some(line) = original_lines.iter().find(|line| !line.is_blank()) else {
            refuse!("it is empty; give a grid, a game ID or a puzz.link address");
        };
        refuse!("there is no grid, game ID or puzz.link address in {}", quote(line.text));
    }
    Ok(entries)
}

/// Splits a text into lines that are numbered from 1. Fails if there are too many lines, or if a
/// line is too long.
fn numbered_lines(text: &str) -> Result<Vec<Line<'_>>, ParseError> {
    let lines = text.lines().zip(1..).map(|(text, number)| Line { number, text });
    let lines: Vec<Line> = lines.take(MAX_LINES + 1).collect();
    if lines.len() > MAX_LINES {
        refuse!("there are more than {MAX_LINES} lines; split the file");
    }
    if let Some(line) = lines.iter().find(|line| line.text.len() > MAX_LINE_BYTES) {
        let limit_in_mib = MAX_LINE_BYTES >> 20;
        refuse!("{} is over the limit of {limit_in_mib} MiB a line", line.place());
    }
    Ok(lines)
}

/// Runs the parser of each format over `lines`, and returns all their boards in the order of the
/// text.
fn run_parsers(mut lines: Vec<Line<'_>>, symbols: &Symbols) -> Result<Vec<Entry>, ParseError> {
    let mut entries = Entries::default();
    take_files(&mut lines, symbols, &mut entries)?;
    let remaining_text = take_inline_boards(&mut lines, &mut entries)?;

    let arrays = array::read(&remaining_text, symbols);
    let has_array_boards = !arrays.boards.is_empty();
    for taken in arrays.taken_lines {
        clear_lines(&mut lines, taken);
    }
    entries.extend(arrays.boards)?;

    grid::read_all(&lines, symbols, &mut entries)?;

    // An array that did not look like a board is normally ignored. But if no board was found, the
    // user may have meant it as one, so it is reported.
    let mut list = entries.list;
    if !has_array_boards && entries.total_cells == 0 {
        list.extend(arrays.first_ignored);
    }
    list.sort_by_key(|entry| (entry.place, entry.offset));
    Ok(list)
}

/// Adds the boards of all multi-line files, such as saved games, to `entries`, and makes the lines
/// of those files blank.
fn take_files(
    lines: &mut [Line<'_>],
    symbols: &Symbols,
    entries: &mut Entries,
) -> Result<(), ParseError> {
    let mut start = 0;
    while start < lines.len() {
        let Some(file) = read_file_at_start(&lines[start..], symbols) else {
            start += 1;
            continue;
        };

        // The file's first line may have an inline board before the file's marker.
        let first = lines[start];
        for span in inline::find_boards(first.text) {
            entries.push(span.read(first.text, first.number))?;
        }
        entries.extend(file.boards)?;

        let last_number = first.number + file.line_count - 1;
        clear_lines(lines, first.number..=last_number);
        start += file.line_count;
    }
    Ok(())
}

/// Parses the multi-line file that starts in the first of `lines`. Returns `None` if none starts
/// there.
fn read_file_at_start(lines: &[Line<'_>], symbols: &Symbols) -> Option<EmbeddedFile> {
    saved_game::read_janko(lines, symbols)
        .or_else(|| saved_game::read_tatham(lines))
        .or_else(|| pzprv3::read(lines))
}

/// Adds all inline boards, such as game IDs, to `entries`. Their lines are made blank, because such
/// a line cannot also be a row of a grid.
///
/// An array can share a line with an inline board, though. So this returns the text for the array
/// parser, in which only the boards themselves are replaced, each with [`array::PLACEHOLDER`].
fn take_inline_boards(lines: &mut [Line<'_>], entries: &mut Entries) -> Result<String, ParseError> {
    let mut remaining_text = String::new();
    for line in lines {
        // A spreadsheet exports an array in quotes, as in `"[[6,6],[6,1]]",,`. Remove the quotes.
        let unquoted = line::trim(line.text);
        let text = if unquoted.starts_with("[[") { unquoted } else { line.text };

        let spans = inline::find_boards(text);
        let mut copied_up_to = 0;
        for span in &spans {
            remaining_text.push_str(&text[copied_up_to..span.bytes.start]);
            remaining_text.push(array::PLACEHOLDER);
            copied_up_to = span.bytes.end;
            entries.push(Entry { offset: remaining_text.len(), ..span.read(text, line.number) })?;
        }
        remaining_text.push_str(&text[copied_up_to..]);
        remaining_text.push('\n');

        if !spans.is_empty() || inline::is_title(text) {
            line.text = "";
        }
    }
    Ok(remaining_text)
}

/// Makes the lines with these numbers blank. Line numbers start at 1.
fn clear_lines(lines: &mut [Line<'_>], numbers: RangeInclusive<usize>) {
    for number in numbers {
        lines[number - 1].text = "";
    }
}

/// Returns whether a command-line argument looks like a board, such as `3x3:d2cB`, and not like the
/// name of a file.
pub fn resembles_board(text: &str) -> bool {
    let is_game_id = game_id::resembles(text) && text.contains([':', '#']);
    let is_array = text.starts_with("[[");
    let is_pzprv3 = pzprv3::starts_with_marker(line::trim(text));
    let has_url = !link::find_urls(line::trim(text)).is_empty();
    text.contains('\n') || is_game_id || is_array || is_pzprv3 || has_url
}

/// Parses a text that holds exactly one board, in any text format.
impl std::str::FromStr for Board {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        let entries = read(&crate::text::normalize(text), &Symbols::default())?;

        // Errors are checked before the count. One damaged grid can look like several boards, and
        // then its error is more helpful than a complaint about their number.
        let mut boards = Vec::new();
        for entry in entries {
            boards.push(entry.board?);
        }
        if boards.len() != 1 {
            refuse!("expected one board, but found {}", boards.len());
        }
        Ok(boards.remove(0))
    }
}
