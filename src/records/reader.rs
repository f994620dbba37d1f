//! Reads a results file one record at a time, so that a file of any size needs little memory.
//!
//! The bot writes one JSON record on each line. The reader also accepts what other programs make of
//! such a file: UTF-16, a JSON list of records, or a list followed by more lines. A line or list
//! item that is not a record is skipped and counted in [`BadLines`].

use std::cell::Cell;
use std::fmt;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use encoding_rs::UTF_8;
use encoding_rs_io::DecodeReaderBytesBuilder;
use lightup_core::text::NotText;
use serde::de::{Error, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};
use serde_json::Value;
use serde_json::value::RawValue;

use super::error::ResultsError;
use super::record::{Outcome, Record};

/// Reading fails after this many bytes without a record, so that an endless stream cannot hang it.
const MAX_GAP: usize = 16 << 20;
/// The most bad lines that are described to the user. Any others are only counted.
const MAX_WARNINGS: usize = 10;
/// How many bytes at the start of a file are examined to see whether it is a JSON list.
const HEAD_BYTES: u64 = 4096;
/// The characters that are ignored at both ends of a line: a byte-order mark, DOS's end-of-file
/// mark and NUL. They end up in the middle of a file when several files are concatenated.
const STRAY_MARKS: [char; 3] = ['\u{feff}', '\x1A', '\0'];

/// Calls `on_record` for each record of the file at `path`, and returns the lines that were
/// skipped.
pub fn read(path: &Path, on_record: impl FnMut(Record)) -> Result<BadLines, ResultsError> {
    let read = File::open(path).and_then(|file| read_whole(file, on_record));
    read.map_err(|cause| ResultsError::Read { path: path.into(), cause })
}

/// Calls `on_record` for each record of an open file, and returns the lines that were skipped. A
/// file that has text but not a single record is an error.
pub fn read_whole(file: impl Read, on_record: impl FnMut(Record)) -> io::Result<BadLines> {
    // The file is decoded as UTF-8, unless a byte-order mark says that it is UTF-16.
    let mut text =
        DecodeReaderBytesBuilder::new().encoding(Some(UTF_8)).bom_override(true).build(file);
    let mut head = Vec::new();
    text.by_ref().take(HEAD_BYTES).read_to_end(&mut head)?;

    let gap = Cell::new(0);
    let mut text = BufReader::new(GapLimit { text: head.chain(text), gap: &gap });
    let mut reader = Reader::new(on_record, &gap);
    if begins_list(&head) {
        reader.read_list(&mut text)?;
        reader.read_lines(text, Position::LineAfterList)?;
    } else {
        reader.read_lines(text, Position::Line)?;
    }

    if !reader.has_records
        && let Some(first_problem) = reader.bad_lines.warnings.first()
    {
        return Err(no_records_error(&head, first_problem));
    }
    Ok(reader.bad_lines)
}

/// Calls `on_record` for each record in `lines`, which are whole lines that were appended to a file
/// since it was last read. Returns the lines that were skipped.
pub fn read_added(lines: impl Read, on_record: impl FnMut(Record)) -> io::Result<BadLines> {
    let text = DecodeReaderBytesBuilder::new().encoding(Some(UTF_8)).build(lines);
    let gap = Cell::new(0);
    let mut reader = Reader::new(on_record, &gap);
    reader.read_lines(BufReader::new(GapLimit { text, gap: &gap }), Position::Line)?;
    Ok(reader.bad_lines)
}

/// Returns whether the text begins with a JSON list that is empty or holds objects.
pub(super) fn begins_list(text: &[u8]) -> bool {
    let Some(inside) = text.trim_ascii_start().strip_prefix(b"[") else { return false };
    match inside.trim_ascii_start() {
        [b'{', ..] => true,
        // `[ ]` is an empty list only if nothing or a record follows it. Otherwise it is a checkbox
        // at the start of a user's note.
        [b']', after @ ..] => matches!(after.trim_ascii_start(), [] | [b'{', ..]),
        _ => false,
    }
}

/// Returns the error for a file that begins with `head` and has no record at all.
fn no_records_error(head: &[u8], first_problem: &str) -> io::Error {
    let is_binary = head.contains(&0);
    if is_binary {
        return io::Error::other(NotText);
    }
    io::Error::other(format!(
        "{first_problem}. A results file has one JSON object a line, as `play` and `jq -c` \
         write it."
    ))
}

/// Converts an error from parsing a JSON list. If the file is at fault, the message says so.
fn list_error(error: serde_json::Error) -> io::Error {
    if error.is_syntax() || error.is_eof() {
        io::Error::other(format!("its JSON list is damaged or cut off ({error}); correct it there"))
    } else {
        error.into()
    }
}

/// The lines and list items of a file that were skipped because they are not records.
#[derive(Debug, Default)]
pub struct BadLines {
    pub count: usize,
    /// A description of each of the first [`MAX_WARNINGS`] bad lines.
    warnings: Vec<String>,
}

impl BadLines {
    /// Logs a warning for each of the first bad lines. `path` is the file that they came from.
    pub fn warn(&self, path: &Path) {
        for warning in &self.warnings {
            tracing::warn!("{}: {warning}, and is left out", path.display());
        }
    }

    fn add(&mut self, position: Position, problem: &str) {
        self.count += 1;
        if self.warnings.len() < MAX_WARNINGS {
            self.warnings.push(format!("{position} {problem}"));
        }
    }
}

/// A place in a results file, for use in warnings. All numbers start at 1.
#[derive(Clone, Copy)]
enum Position {
    Line(usize),
    /// An item of the JSON list at the start of the file.
    Item(usize),
    /// A line that follows the list. Number 1 is the rest of the line on which the list ends.
    LineAfterList(usize),
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Line(number) => write!(f, "line {number}"),
            Self::Item(number) => write!(f, "item {number}"),
            Self::LineAfterList(1) => f.write_str("the text right after the list"),
            Self::LineAfterList(number) => write!(f, "line {} after the list", number - 1),
        }
    }
}

/// A wrapper around a file's text that fails once [`MAX_GAP`] bytes have been read without a
/// record. Every byte passes through this wrapper, so the limit applies to lists and lines alike.
struct GapLimit<'a, R> {
    text: R,
    /// The number of bytes read since the last record. [`Reader`] resets it at each record.
    gap: &'a Cell<usize>,
}

impl<R: Read> Read for GapLimit<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.gap.get() > MAX_GAP {
            let mebibytes = MAX_GAP >> 20;
            return Err(io::Error::other(format!("it goes on for {mebibytes} MiB with no record")));
        }
        let length = self.text.read(buffer)?;
        self.gap.set(self.gap.get() + length);
        Ok(length)
    }
}

/// Turns JSON values into records, passes those to a callback, and keeps track of the bad values.
struct Reader<'a, F> {
    on_record: F,
    /// The byte counter that is shared with the [`GapLimit`] around the text.
    gap: &'a Cell<usize>,
    /// Whether at least one record has been found.
    has_records: bool,
    bad_lines: BadLines,
}

impl<'a, F: FnMut(Record)> Reader<'a, F> {
    fn new(on_record: F, gap: &'a Cell<usize>) -> Self {
        Self { on_record, gap, has_records: false, bad_lines: BadLines::default() }
    }

    /// Reads one JSON list of records, and stops at its closing bracket. Serde passes the items to
    /// `visit_seq` below.
    fn read_list(&mut self, text: impl Read) -> io::Result<()> {
        serde_json::Deserializer::from_reader(text).deserialize_seq(self).map_err(list_error)
    }

    /// Reads all remaining lines. `position` turns a line's number into its place for a warning.
    fn read_lines(
        &mut self,
        text: impl BufRead,
        position: fn(usize) -> Position,
    ) -> io::Result<()> {
        for (index, line) in text.lines().enumerate() {
            let line = line?;
            let json = line.trim_matches(STRAY_MARKS);

            // A line may hold several records. After a bad value, the rest of the line is skipped.
            for value in serde_json::Deserializer::from_str(json).into_iter() {
                let was_record = self.handle_value(position(index + 1), value);
                if !was_record {
                    break;
                }
            }
        }
        Ok(())
    }

    /// Passes a value to the callback if it is a record, and otherwise counts it as a bad line.
    /// Returns `true` if the value was a record.
    fn handle_value(&mut self, position: Position, json: serde_json::Result<Value>) -> bool {
        match parse_record(json) {
            Ok(record) => {
                (self.on_record)(record);
                self.has_records = true;
                self.gap.set(0);
                true
            }
            Err(problem) => {
                self.bad_lines.add(position, &problem);
                false
            }
        }
    }
}

impl<'de, F: FnMut(Record)> Visitor<'de> for &mut Reader<'_, F> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a list of records")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<(), A::Error> {
        for number in 1.. {
            // Each item is first read as raw text. If it were parsed while being read, an endless
            // item would use many times `MAX_GAP` of memory before the limit stopped it.
            let Some(item) = list.next_element::<Box<RawValue>>()? else { break };
            self.handle_value(Position::Item(number), serde_json::from_str(item.get()));

            // A list whose first item is not a record is some other kind of file.
            if !self.has_records {
                return Err(A::Error::custom(&self.bad_lines.warnings[0]));
            }
        }
        Ok(())
    }
}

/// Converts the result of parsing JSON into a record. An error is the end of a sentence that begins
/// with the position, as in "line 3" + "is not a JSON object".
pub(super) fn parse_record(json: serde_json::Result<Value>) -> Result<Record, String> {
    let mut json = json.map_err(|_| "is not valid JSON")?;
    if !json.is_object() {
        return Err("is not a JSON object".into());
    }
    restore_types(&mut json);
    normalize_outcome(&mut json);
    if let Some(format) = json["format"].as_u64()
        && format > Record::FORMAT.into()
    {
        return Err(format!("has format {format}, which needs a newer lightup-bot"));
    }

    let solver_name = json["solved_by"].as_str().map(String::from);
    let mut record: Record =
        serde_json::from_value(json).map_err(|error| format!("is not a record ({error:.200})"))?;
    // A solver that this version does not know is parsed as `None`. Its name is kept for reports.
    if record.solved_by.is_none() {
        record.unknown_solver = solver_name;
    }
    Ok(record)
}

/// Trims and lowercases a record's outcome, so that a hand-typed `Won ` is read as `won`.
///
/// An outcome that is still unknown will be parsed as `error`. In that case the original word is
/// added to the record's message, so that it is not lost.
fn normalize_outcome(json: &mut Value) {
    let Some(outcome) = json["outcome"].as_str() else { return };
    let outcome = outcome.trim().to_lowercase();
    json["outcome"] = outcome.as_str().into();

    let parsed = Outcome::deserialize(&json["outcome"]);
    let is_unknown = parsed.is_ok_and(|parsed| parsed.to_string() != outcome);
    if is_unknown {
        let message = json["message"].as_str().unwrap_or_default();
        json["message"] = format!("The outcome {outcome:?} is unknown. {message}").into();
    }
}

/// Repairs a record that has passed through a data frame library such as pandas. Those libraries
/// write the integer `1` as `1.0`, and a missing field as `null`.
fn restore_types(json: &mut Value) {
    if let Value::Object(fields) = json {
        fields.retain(|_, value| !value.is_null());
        for value in fields.values_mut() {
            restore_types(value);
        }
    } else if json.is_f64()
        && let Some(number) = json.as_f64()
    {
        let integer = number as u64;
        if integer as f64 == number {
            *json = integer.into();
        }
    }
}
