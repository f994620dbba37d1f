//! Reading a results file one record at a time, so that its size does not matter.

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

use super::error::ResultsError;
use super::record::{Outcome, Record};

/// A file with this much between two records is no results file.
const MAX_GAP: u64 = 16 << 20;
const MAX_WARNINGS: usize = 10;

/// Calls `on_record` for each record of a file, and returns the lines that hold none.
pub fn read(path: &Path, on_record: impl FnMut(Record)) -> Result<BadLines, ResultsError> {
    let mut reader = Reader { on_record, has_records: false, bad: BadLines::default() };
    let read = File::open(path).and_then(|file| reader.file(file));
    read.map(|()| reader.bad).map_err(|cause| ResultsError::Read { path: path.into(), cause })
}

/// The same for some whole lines of a file that a bot is adding to.
pub fn read_part(text: impl Read, on_record: impl FnMut(Record)) -> io::Result<BadLines> {
    let mut reader = Reader { on_record, has_records: true, bad: BadLines::default() };
    reader.file(text).map(|()| reader.bad)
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

struct Reader<F> {
    on_record: F,
    has_records: bool,
    bad: BadLines,
}

impl<F: FnMut(Record)> Reader<F> {
    fn file(&mut self, file: impl Read) -> io::Result<()> {
        let mut text =
            DecodeReaderBytesBuilder::new().encoding(Some(UTF_8)).bom_override(true).build(file);
        let mut head = Vec::new();
        text.by_ref().take(256).read_to_end(&mut head)?;
        let text = BufReader::new(head.chain(text));
        if head.iter().filter(|byte| !byte.is_ascii_whitespace()).take(2).eq(b"[{") {
            let mut list = serde_json::Deserializer::from_reader(text);
            list.deserialize_seq(&mut *self)?;
            return Ok(list.end()?);
        }
        self.lines(text)?;
        match self.bad.first.first().filter(|_| !self.has_records) {
            Some(_) if head.contains(&0) => Err(io::Error::other(NotText)),
            Some(first) => Err(io::Error::other(format!(
                "{first}. A results file has one JSON object a line, as `play` and `jq -c` write it."
            ))),
            None => Ok(()),
        }
    }

    fn lines(&mut self, text: impl BufRead) -> io::Result<()> {
        let mut text = text.take(MAX_GAP);
        let mut line = String::new();
        let mut number = 0;
        while text.read_line(&mut line)? > 0 {
            number += 1;
            // Files that were joined have a byte-order mark in the middle, or DOS's mark of the end.
            let json = line.trim_matches(['\u{feff}', '\x1A', '\0']);
            for value in serde_json::Deserializer::from_str(json).into_iter() {
                if !self.take("line", number, value) {
                    break;
                }
                text.set_limit(MAX_GAP);
            }
            line.clear();
        }
        if text.limit() == 0 {
            let gap = MAX_GAP >> 20;
            return Err(io::Error::other(format!("it goes on for {gap} MiB with no record")));
        }
        Ok(())
    }

    /// Says whether it was a record.
    fn take(&mut self, unit: &str, number: usize, json: serde_json::Result<Value>) -> bool {
        let taken = parse(json).map(&mut self.on_record);
        self.has_records |= taken.is_ok();
        self.bad.count += usize::from(taken.is_err());
        if let (Err(cause), ..MAX_WARNINGS) = (&taken, self.bad.first.len()) {
            self.bad.first.push(format!("{unit} {number} {cause}"));
        }
        taken.is_ok()
    }
}

impl<'de, F: FnMut(Record)> Visitor<'de> for &mut Reader<F> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a list of records")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<(), A::Error> {
        for number in 1.. {
            let Some(item) = list.next_element()? else { break };
            self.take("item", number, Ok(item));
            if !self.has_records {
                return Err(A::Error::custom(&self.bad.first[0]));
            }
        }
        Ok(())
    }
}

/// A record, or what is wrong with it, to follow "line 3".
pub(super) fn parse(json: serde_json::Result<Value>) -> Result<Record, String> {
    let mut json = json.ok().filter(Value::is_object).ok_or("is not whole JSON")?;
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
