//! Splits a text into parts, and hands each part to its reader.
//!
//! The readers take turns, and each piece of text goes to one of them only:
//!
//! 1. Files of several lines that name their form, such as a saved game, take their lines.
//! 2. Game IDs, addresses and pzprv3 files of one line take their parts of a line.
//! 3. Arrays take their lines.
//! 4. The lines of which nothing has been taken are read as grids.

use std::ops::RangeInclusive;

use super::entry::{Entries, Entry, MAX_LINES, Part};
use super::error::{ParseError, quote, refuse};
use super::line::Line;
use super::symbols::{Format, Symbols};
use super::{array, game_id, grid, inline, line, link, pzprv3, saved_game};
use crate::puzzle::Board;

/// The most bytes in a line: twice what the largest board needs in any form.
pub(super) const MAX_LINE_BYTES: usize = 1 << 20;

/// Reads every board of a text whose lines end in `\n`. A bad board does not hide the others.
pub fn read(text: &str, symbols: &Symbols) -> Result<Vec<Entry>, ParseError> {
    let all = numbered_lines(text)?;
    let may_guess = symbols.format == Format::Auto && symbols.white.is_empty();
    if let Some(error) = game_id::not_a_board(text.trim()).filter(|_| may_guess) {
        return Err(error);
    }

    let mut entries = Entries::default();
    let mut lines = all.clone();
    take_files(&mut lines, symbols, &mut entries)?;
    let rest = take_inline_boards(&mut lines, &mut entries)?;
    let arrays = array::read(&rest, symbols);
    let has_arrays = !arrays.boards.is_empty();
    for taken in arrays.taken_lines {
        clear_lines(&mut lines, taken);
    }
    entries.extend(arrays.boards)?;
    grid::read_all(&lines, symbols, &mut entries)?;

    // With no board at all, a table that was passed over may have been meant as one.
    if !has_arrays && entries.cells == 0 {
        entries.list.extend(arrays.other_data);
    }
    let mut list = entries.list;
    list.sort_by_key(|entry| (entry.place, entry.offset));
    if list.is_empty() {
        let Some(line) = all.iter().find(|line| !line.is_blank()) else {
            refuse!("it is empty; give a grid, a game ID or a puzz.link address");
        };
        refuse!("there is no grid, game ID or puzz.link address in {}", quote(line.text));
    }
    Ok(list)
}

fn numbered_lines(text: &str) -> Result<Vec<Line<'_>>, ParseError> {
    let lines = text.lines().zip(1..).map(|(text, number)| Line { number, text });
    let lines: Vec<Line> = lines.take(MAX_LINES + 1).collect();
    if lines.len() > MAX_LINES {
        refuse!("there are more than {MAX_LINES} lines; split the file");
    }
    if let Some(line) = lines.iter().find(|line| line.text.len() > MAX_LINE_BYTES) {
        refuse!("{} is over the limit of {} MiB a line", line.place(), MAX_LINE_BYTES >> 20);
    }
    Ok(lines)
}

/// Reads the files of several lines that name their form, and clears their lines.
fn take_files(
    lines: &mut [Line<'_>],
    symbols: &Symbols,
    entries: &mut Entries,
) -> Result<(), ParseError> {
    let mut start = 0;
    while start < lines.len() {
        let rest = &lines[start..];
        let part = saved_game::sections(rest, symbols)
            .or_else(|| saved_game::tatham(rest))
            .or_else(|| pzprv3::read(rest));
        let Some(Part { length, boards }) = part else {
            start += 1;
            continue;
        };
        // The label before such a file may hold a board too.
        let first = rest[0];
        for span in inline::spans(first.text) {
            entries.push(span.read(first.text, first.number))?;
        }
        entries.extend(boards)?;
        clear_lines(lines, first.number..=start + length);
        start += length;
    }
    Ok(())
}

/// Reads the boards that stand within a line. Such a line is no row of a grid, so it is cleared.
/// But an array may share it, so this returns the text with [`array::TAKEN`] in place of each board.
fn take_inline_boards(lines: &mut [Line<'_>], entries: &mut Entries) -> Result<String, ParseError> {
    let mut rest = String::new();
    for line in lines {
        // A spreadsheet puts an array in quotes.
        let unquoted = line::trim(line.text);
        let text = if unquoted.starts_with("[[") { unquoted } else { line.text };
        let spans = inline::spans(text);
        let mut position = 0;
        for span in &spans {
            rest.push_str(&text[position..span.bytes.start]);
            rest.push(array::TAKEN);
            position = span.bytes.end;
            entries.push(Entry { offset: rest.len(), ..span.read(text, line.number) })?;
        }
        rest.push_str(&text[position..]);
        rest.push('\n');
        if !spans.is_empty() || inline::is_title(text) {
            line.text = "";
        }
    }
    Ok(rest)
}

/// Makes the lines with these numbers blank.
fn clear_lines(lines: &mut [Line<'_>], numbers: RangeInclusive<usize>) {
    for number in numbers {
        lines[number - 1].text = "";
    }
}

/// Whether `text` is written like a board, and so is hardly the name of a file.
pub fn resembles_board(text: &str) -> bool {
    text.contains('\n')
        || (game_id::resembles(text) && text.contains([':', '#']))
        || text.starts_with("[[")
        || pzprv3::begins(line::trim(text))
        || link::addresses(line::trim(text)).next().is_some()
}

/// Reads one board in any text form.
impl std::str::FromStr for Board {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        match <[Entry; 1]>::try_from(read(&crate::text::normalize(text), &Symbols::default())?) {
            Ok([entry]) => entry.board,
            Err(entries) => {
                let count = entries.len();
                // One damaged grid can seem to be several, and then its fault says more.
                for entry in entries {
                    entry.board?;
                }
                refuse!("one board is wanted, and there are {count}")
            }
        }
    }
}
