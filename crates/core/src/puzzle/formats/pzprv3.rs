//! Parses pzprv3 files, which the site puzz.link saves:
//!
//! ```text
//! pzprv3         the marker, perhaps with a version, as in `pzprv3.1`
//! lightup        the type of puzzle
//! 2              the number of rows
//! 3              the number of columns
//! . # 1          the rows: `.` is white, `-` is a wall, and `#` and `+` are a player's marks
//! - . +
//! history:{}     optional JSON, which is skipped
//! ```
//!
//! The same file can be written on one line, with `/` for its line breaks. In both forms, each of
//! the parts above is called a "field".

use super::entry::{EmbeddedFile, Entry, Place};
use super::error::{ParseError, parse_side, quote, refuse};
use super::line::{self, Line, PZPRV3, Spacing};
use super::symbols::{Format, Symbols};
use crate::puzzle::Board;

/// A field that starts with one of these declares that the puzzle has non-standard rules.
const VARIANT_PREFIXES: [&str; 4] = ["v:", "variant", "akari_", "lightup_"];

/// Returns whether `text` starts with the marker of a pzprv3 file.
pub(super) fn starts_with_marker(text: &str) -> bool {
    text.strip_prefix(PZPRV3).is_some_and(|rest| rest.is_empty() || rest.starts_with(['.', '/']))
}

/// Returns whether `text`, which starts with the marker, is the one-line form:
/// `pzprv3/lightup/...`.
pub(super) fn is_on_one_line(text: &str) -> bool {
    after_marker(text).starts_with('/')
}

/// Parses a file in the one-line form. `text` starts with the marker.
pub(super) fn read_one_line(text: &str, line_number: usize) -> Entry {
    let line = Line { number: line_number, text: after_marker(text) };
    parse_file(line_number, std::iter::once(line)).entry
}

/// Parses the multi-line file that starts in the first of `lines`. Returns `None` unless that line
/// ends with the marker. The line may have a label before the marker, as in `Monday: pzprv3`.
pub(super) fn read(lines: &[Line<'_>]) -> Option<EmbeddedFile> {
    let first = lines[0];
    let (marker_start, _) = first.text.match_indices(PZPRV3).last()?;
    if !line::trim(after_marker(&first.text[marker_start..])).is_empty() {
        return None;
    }

    let body = lines[1..].iter().copied().take_while(|&line| !ends_file(line));
    let ParsedFile { mut entry, last_line } = parse_file(first.number, body);
    let mut line_count = last_line - first.number + 1;

    let width = entry.board.as_ref().ok().map(Board::width);
    let extra_rows = count_extra_rows(&lines[line_count..], width);
    if extra_rows > 0 && entry.board.is_ok() {
        entry.warn(format!(
            "the rows from {} on were ignored, because the pzprv3 file states fewer rows",
            lines[line_count].place()
        ));
    }
    line_count += extra_rows;
    line_count += count_json_lines(&lines[line_count..]);
    Some(EmbeddedFile { line_count, boards: vec![entry] })
}

/// Returns whether a line cannot belong to the current file, because it is blank or starts another
/// file.
fn ends_file(line: Line<'_>) -> bool {
    line.is_blank() || line.text.contains(PZPRV3)
}

/// Returns `text` without the marker and the version at its start.
fn after_marker(text: &str) -> &str {
    let is_version = |character: char| character == '.' || character.is_ascii_digit();
    text.trim_start_matches(PZPRV3).trim_start_matches(is_version).trim_start()
}

/// The result of parsing one file.
struct ParsedFile {
    entry: Entry,
    /// The number of the last line that was read: the grid's last row, or the line with the error.
    last_line: usize,
}

/// Parses the `body` of a file, which is everything after its marker on line `marker_line`.
fn parse_file<'a>(marker_line: usize, body: impl Iterator<Item = Line<'a>> + Clone) -> ParsedFile {
    let fields = body.flat_map(split_into_fields);
    let variant = find_variant_field(fields.clone());

    let mut reader = FieldReader { fields, last_line: marker_line };
    let board = parse_board(&mut reader);
    let last_line = reader.last_line;

    let entry = if let Some(field) = variant {
        let message =
            "the file declares variant rules; take out this line to use the ordinary ones";
        Entry::new(field.place(), Err(ParseError::new(message)))
    } else if board.is_ok() {
        Entry::new(Place::Line(marker_line), board)
    } else {
        Entry::new(Place::Line(last_line), board)
    };
    ParsedFile { entry, last_line }
}

/// Splits a line at each `/`, and returns its non-empty fields. Each field keeps the line's number.
fn split_into_fields(line: Line<'_>) -> impl Iterator<Item = Line<'_>> + Clone {
    let texts = line.text.split('/').map(line::trim).filter(|text| !text.is_empty());
    texts.map(move |text| Line { number: line.number, text })
}

/// Returns the first field that declares variant rules, if any. The JSON at the end is not
/// searched.
fn find_variant_field<'a>(fields: impl Iterator<Item = Line<'a>>) -> Option<Line<'a>> {
    let mut before_json = fields.take_while(|field| !field.text.contains(":{"));
    before_json.find(|field| {
        let text = field.text.to_lowercase();
        VARIANT_PREFIXES.iter().any(|prefix| text.starts_with(prefix))
    })
}

/// Reads the fields of a file one by one, and remembers the line that it has reached.
struct FieldReader<I> {
    fields: I,
    /// The number of the line that the most recent field was on.
    last_line: usize,
}

impl<'a, I: Iterator<Item = Line<'a>>> FieldReader<I> {
    /// Returns the text of the next field. Fails if the file has no more fields.
    fn next_field(&mut self) -> Result<&'a str, ParseError> {
        let Some(field) = self.fields.next() else {
            refuse!("the pzprv3 file ends before its grid does; save it again");
        };
        self.last_line = field.number;
        Ok(field.text)
    }
}

/// Reads the puzzle's type, its size and its rows, and builds the board.
fn parse_board<'a>(
    reader: &mut FieldReader<impl Iterator<Item = Line<'a>>>,
) -> Result<Board, ParseError> {
    let puzzle_type = reader.next_field()?;
    if !matches!(puzzle_type, "lightup" | "akari") {
        refuse!(
            "the file is for a {} puzzle, and only Light Up (lightup) is read",
            quote(puzzle_type)
        );
    }
    let height = parse_side(reader.next_field()?)?;
    let width = parse_side(reader.next_field()?)?;
    // This rejects an invalid size before any row is read.
    Board::area(width, height)?;

    let symbols = Symbols::from(Format::Pzprv3);
    let mut cells = Vec::new();
    for _ in 0..height {
        let row = line::split_row(reader.next_field()?, &symbols)?;
        if row.len() != width {
            refuse!("this row has {} cells, and the file says {width} columns", row.len());
        }
        for symbol in row {
            let Some(cell) = symbols.cell(symbol) else {
                refuse!(
                    "{} is not a valid cell; write `.` for white, `-` for a wall and 0 to 4 for a clue",
                    quote(symbol)
                );
            };
            cells.push(cell);
        }
    }
    Ok(Board::new(width, height, cells)?)
}

/// Counts the lines at the start of `lines` that look like more rows of the file above them. They
/// are skipped with the file, so that they are not parsed as a separate grid.
///
/// `width` is the board's width. It is `None` if the board had an error, and then any width is
/// accepted.
fn count_extra_rows(lines: &[Line<'_>], width: Option<usize>) -> usize {
    let is_extra_row = |line: &&Line<'_>| {
        if !line.may_continue_grid() || has_word(line.text) {
            return false;
        }
        let Some(width) = width else { return true };
        Spacing::of(line.text) == Spacing::Separated
            && line::split(line.text, Spacing::Separated).len() == width
    };
    lines.iter().take_while(is_extra_row).count()
}

/// Counts the lines at the start of `lines` that belong to a file's `history:{...}` or
/// `info:{...}`.
fn count_json_lines(lines: &[Line<'_>]) -> usize {
    let mut open_braces: usize = 0;
    let mut count = 0;
    for &line in lines {
        let text = line::trim(line.text);
        let starts_json = text.starts_with("history:") || text.starts_with("info:");
        let is_json = starts_json || open_braces > 0;
        if !is_json || ends_file(line) {
            break;
        }
        open_braces += text.matches('{').count();
        open_braces = open_braces.saturating_sub(text.matches('}').count());
        count += 1;
    }
    count
}

/// Returns whether a line has three consecutive letters, as the title of the next board would.
fn has_word(line: &str) -> bool {
    line.split(|character: char| !character.is_alphabetic()).any(|word| word.chars().count() >= 3)
}
