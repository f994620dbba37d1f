//! The files that puzz.link saves: a name, the puzzle's type, rows, columns, and the grid.

use super::entry::{Entry, Part};
use super::error::{ParseError, quote, refuse, side};
use super::line;
use super::line::{Line, PZPRV3};
use super::symbols::{Format, Symbols};
use crate::puzzle::Board;

/// Whether a text opens such a file, with no label. Later versions write `pzprv3.1`.
pub(super) fn begins(text: &str) -> bool {
    text.strip_prefix(PZPRV3).is_some_and(|rest| rest.is_empty() || rest.starts_with(['.', '/']))
}

/// Whether a text opens such a file with `/` for its line breaks.
pub(super) fn is_on_one_line(text: &str) -> bool {
    after_name(text).starts_with('/')
}

pub(super) fn read_one_line(text: &str, line_number: usize) -> Entry {
    let (entry, _) = file(std::iter::once(Line { number: line_number, text: after_name(text) }));
    entry
}

/// Reads the file whose name ends the first line, perhaps after a label.
pub(super) fn read(lines: &[Line<'_>]) -> Option<Part> {
    let (start, _) = lines[0].text.match_indices(PZPRV3).last()?;
    if !line::trim(after_name(&lines[0].text[start..])).is_empty() {
        return None;
    }
    let first = std::iter::once(Line { text: "", ..lines[0] });
    let below = lines[1..].iter().take_while(|it| !it.is_blank() && !it.text.contains(PZPRV3));
    let (mut entry, last) = file(first.chain(below.copied()));
    let mut length = 1 + last - lines[0].number;
    length += after_grid(&lines[length..], &mut entry);
    Some(Part { length, boards: vec![entry] })
}

/// What follows `pzprv3` and any version at the start of a text.
fn after_name(text: &str) -> &str {
    let is_version = |symbol: char| symbol == '.' || symbol.is_ascii_digit();
    text.trim_start_matches(PZPRV3).trim_start_matches(is_version).trim_start()
}

/// The board of one file, and the number of the last line that was read for it.
fn file<'a>(lines: impl Iterator<Item = Line<'a>> + Clone) -> (Entry, usize) {
    let lines = lines.flat_map(|line| {
        line.text.split('/').map(line::trim).map(move |text| Line { text, ..line })
    });
    let first = lines.clone().next().expect("a file has its first line");
    let mut lines = lines.filter(|line| !line.text.is_empty());
    let is_variant =
        |text: &str| ["v:", "variant", "akari_", "lightup_"].iter().any(|it| text.starts_with(it));
    let mut before_notes = lines.clone().take_while(|line| !line.text.contains(":{"));
    let variant = before_notes.find(|line| is_variant(&line.text.to_lowercase()));
    let mut current = first;
    let board = board(|| {
        let Some(line) = lines.next() else {
            refuse!("the pzprv3 file ends before its grid does; save it again");
        };
        current = line;
        Ok(line.text)
    });
    let entry = if let Some(line) = variant {
        let message =
            "the file declares variant rules; take out this line to use the ordinary ones";
        Entry::new(line.place(), Err(ParseError::new(message)))
    } else {
        Entry::new(if board.is_ok() { first } else { current }.place(), board)
    };
    (entry, current.number)
}

/// How many of the lines after the grid belong to the file: more rows, and the player's history.
fn after_grid(lines: &[Line<'_>], entry: &mut Entry) -> usize {
    let width = entry.board.as_ref().ok().map(Board::width);
    let is_row = |it: &&Line<'_>| {
        let is_as_wide =
            |width| line::is_spaced(it.text) && line::split(it.text, true).len() == width;
        it.may_be_row() && !has_word(it.text) && width.is_none_or(is_as_wide)
    };
    let mut length = lines.iter().take_while(is_row).count();
    if length > 0 && width.is_some() {
        let message = format!("the rows from {} on are not part of it", lines[0].place());
        entry.warnings.push(ParseError::new(message));
    }
    let mut open = 0;
    for line in &lines[length..] {
        let is_notes = ["history:", "info:"].iter().any(|it| line::trim(line.text).starts_with(it));
        if (open == 0 && !is_notes) || line.is_blank() || line.text.contains(PZPRV3) {
            break;
        }
        open += line.text.matches('{').count();
        open = open.saturating_sub(line.text.matches('}').count());
        length += 1;
    }
    length
}

/// Whether a line has three letters in a row, as the title of the next board would.
fn has_word(line: &str) -> bool {
    line.split(|symbol: char| !symbol.is_alphabetic()).any(|word| word.chars().count() >= 3)
}

fn board<'a>(mut next: impl FnMut() -> Result<&'a str, ParseError>) -> Result<Board, ParseError> {
    let name = next()?;
    if !matches!(name, "lightup" | "akari") {
        refuse!("the file is of a {} puzzle, and only Light Up (lightup) is read", quote(name));
    }
    let (height, width) = (side(next()?)?, side(next()?)?);
    Board::area(width, height)?;
    let (mut cells, symbols) = (Vec::new(), Symbols::from(Format::Pzprv3));
    for _ in 0..height {
        let row = line::row(next()?, &symbols)?;
        if row.len() != width {
            refuse!("this row has {} cells, and the file says {width} columns", row.len());
        }
        for symbol in row {
            let Some(cell) = symbols.cell(symbol) else {
                refuse!(
                    "{} is no cell; write `.` for white, `-` for a wall and 0 to 4 for a clue",
                    quote(symbol)
                );
            };
            cells.push(cell);
        }
    }
    Ok(Board::new(width, height, cells)?)
}
