//! Reading a results file one record at a time, so that its size does not matter.
//!
//! A file has one record a line. It may also begin with a JSON list of records, and go on with lines
//! after that. Version 0.2.0 left such files, when it added to a list.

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

/// A file with this many bytes between two records is no results file.
const MAX_GAP: usize = 16 << 20;
const MAX_WARNINGS: usize = 10;
/// So many bytes are looked at to tell a list from lines.
const HEAD_BYTES: u64 = 4096;

/// Calls `on_record` for each record of a file, and returns the lines that hold none.
pub fn read(path: &Path, on_record: impl FnMut(Record)) -> Result<BadLines, ResultsError> {
    let read = File::open(path).and_then(|file| read_whole(file, on_record));
    read.map_err(|cause| ResultsError::Read { path: path.into(), cause })
}

/// The same for a file that is open. Text without a single record is an error.
pub fn read_whole(file: impl Read, on_record: impl FnMut(Record)) -> io::Result<BadLines> {
    let mut text =
        DecodeReaderBytesBuilder::new().encoding(Some(UTF_8)).bom_override(true).build(file);
    let mut head = Vec::new();
    text.by_ref().take(HEAD_BYTES).read_to_end(&mut head)?;
    let gap = Cell::new(0);
    let mut text = BufReader::new(GapLimit { text: head.chain(text), gap: &gap });
    let mut reader = Reader::new(on_record, &gap);

    if begins_list(&head) {
        let list = serde_json::Deserializer::from_reader(&mut text).deserialize_seq(&mut reader);
        list.map_err(list_error)?;
        reader.lines(text, Position::LineAfterList)?;
    } else {
        reader.lines(text, Position::Line)?;
    }
    match reader.bad.first.first() {
        Some(_) if !reader.has_records && head.contains(&0) => Err(io::Error::other(NotText)),
        Some(first) if !reader.has_records => Err(io::Error::other(format!(
            "{first}. A results file has one JSON object a line, as `play` and `jq -c` write it."
        ))),
        _ => Ok(reader.bad),
    }
}

/// The same for the whole lines that a bot has added to a file since it was last read.
pub fn read_added(lines: impl Read, on_record: impl FnMut(Record)) -> io::Result<BadLines> {
    let text = DecodeReaderBytesBuilder::new().encoding(Some(UTF_8)).build(lines);
    let gap = Cell::new(0);
    let mut reader = Reader::new(on_record, &gap);
    reader.lines(BufReader::new(GapLimit { text, gap: &gap }), Position::Line)?;
    Ok(reader.bad)
}

/// Whether a text begins with a JSON list that is empty or holds objects.
pub(super) fn begins_list(text: &[u8]) -> bool {
    let Some(inside) = text.trim_ascii_start().strip_prefix(b"[") else { return false };
    match inside.trim_ascii_start() {
        [b'{', ..] => true,
        // A note may begin with a box to tick.
        [b']', after @ ..] => matches!(after.trim_ascii_start(), [] | [b'{', ..]),
        _ => false,
    }
}

fn list_error(error: serde_json::Error) -> io::Error {
    if error.is_syntax() || error.is_eof() {
        io::Error::other(format!("its JSON list is damaged or cut off ({error}); correct it there"))
    } else {
        error.into()
    }
}

#[derive(Debug, Default)]
pub struct BadLines {
    pub count: usize,
    first: Vec<String>,
}

impl BadLines {
    pub fn warn(&self, path: &Path) {
        for line in &self.first {
            tracing::warn!("{}: {line}, and is left out", path.display());
        }
    }
}

/// Where a record stands in its file, counted from 1.
#[derive(Clone, Copy)]
enum Position {
    Line(usize),
    Item(usize),
    /// The line on which the list ends counts as the first.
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

/// Text that fails once it has gone on for [`MAX_GAP`] bytes without a record. Every byte of a file
/// passes through it, so the limit holds for every form.
struct GapLimit<'a, R> {
    text: R,
    /// The bytes since the last record. The [`Reader`] sets it back to 0.
    gap: &'a Cell<usize>,
}

impl<R: Read> Read for GapLimit<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.gap.get() > MAX_GAP {
            let limit = MAX_GAP >> 20;
            return Err(io::Error::other(format!("it goes on for {limit} MiB with no record")));
        }
        let length = self.text.read(buffer)?;
        self.gap.set(self.gap.get() + length);
        Ok(length)
    }
}

struct Reader<'a, F> {
    on_record: F,
    gap: &'a Cell<usize>,
    has_records: bool,
    bad: BadLines,
}

impl<'a, F: FnMut(Record)> Reader<'a, F> {
    fn new(on_record: F, gap: &'a Cell<usize>) -> Self {
        Self { on_record, gap, has_records: false, bad: BadLines::default() }
    }

    fn lines(&mut self, text: impl BufRead, position: fn(usize) -> Position) -> io::Result<()> {
        for (index, line) in text.lines().enumerate() {
            let line = line?;
            // Files that were joined have a byte-order mark in the middle, or DOS's mark of the end.
            let json = line.trim_matches(['\u{feff}', '\x1A', '\0']);
            for value in serde_json::Deserializer::from_str(json).into_iter() {
                if !self.take(position(index + 1), value) {
                    break;
                }
            }
        }
        Ok(())
    }

    /// Says whether it was a record.
    fn take(&mut self, position: Position, json: serde_json::Result<Value>) -> bool {
        match parse(json) {
            Ok(record) => {
                (self.on_record)(record);
                self.has_records = true;
                self.gap.set(0);
                true
            }
            Err(cause) => {
                self.bad.count += 1;
                if self.bad.first.len() < MAX_WARNINGS {
                    self.bad.first.push(format!("{position} {cause}"));
                }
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
            // An item is kept as text until it ends. Parsed, an endless one would take many times
            // the limit in memory.
            let Some(item) = list.next_element::<Box<RawValue>>()? else { break };
            self.take(Position::Item(number), serde_json::from_str(item.get()));
            if !self.has_records {
                return Err(A::Error::custom(&self.bad.first[0]));
            }
        }
        Ok(())
    }
}

/// A record, or what is wrong with it, to follow "line 3".
pub(super) fn parse(json: serde_json::Result<Value>) -> Result<Record, String> {
    let mut json = json.map_err(|_| "is not whole JSON")?;
    if !json.is_object() {
        return Err("is not a JSON object".into());
    }
    restore_types(&mut json);
    restore_outcome(&mut json);
    match json["format"].as_u64() {
        Some(format) if format > Record::FORMAT.into() => {
            Err(format!("has format {format}, which needs a newer lightup-bot"))
        }
        _ => {
            let solver = json["solved_by"].as_str().map(String::from);
            let record: Record = serde_json::from_value(json)
                .map_err(|error| format!("is no record ({error:.200})"))?;
            Ok(Record { unknown_solver: solver.filter(|_| record.solved_by.is_none()), ..record })
        }
    }
}

/// Takes `Won ` for `won`. An outcome that is still unknown counts as an error, and the message says so.
fn restore_outcome(json: &mut Value) {
    let Some(outcome) = json["outcome"].as_str().map(|name| name.trim().to_lowercase()) else {
        return;
    };
    json["outcome"] = outcome.as_str().into();
    if Outcome::deserialize(&json["outcome"]).is_ok_and(|known| known.to_string() != outcome) {
        let message = json["message"].as_str().unwrap_or_default();
        json["message"] = format!("The outcome {outcome:?} is unknown. {message}").into();
    }
}

/// Undoes what a trip through a data frame does: `1` comes back as `1.0`, and a gap as `null`.
fn restore_types(json: &mut Value) {
    if let Value::Object(fields) = json {
        fields.retain(|_, value| !value.is_null());
        fields.values_mut().for_each(restore_types);
    } else if let Some(whole) =
        json.as_f64().filter(|number| json.is_f64() && (*number as u64) as f64 == *number)
    {
        *json = (whole as u64).into();
    }
}
