//! Reading a results file one record at a time, so that its size does not matter.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::path::Path;

use serde::Deserialize;
use serde_json::Value;

use super::results::ResultsError;
use super::{Outcome, Record};
use crate::text;

/// A file with this much between two records is no results file.
const MAX_GAP: usize = 16 << 20;
const MAX_WARNINGS: usize = 10;

/// Calls `on_record` for each record of a file, and returns the lines that hold none.
pub fn read(path: &Path, mut on_record: impl FnMut(Record)) -> Result<BadLines, ResultsError> {
    let failed = |source| ResultsError::Read { path: path.into(), source };
    let mut bad = BadLines::default();
    let mut has_records = false;
    let file = text::decoding(File::open(path).map_err(failed)?);
    let split = split_objects(file, |line, json| match parse(json) {
        Ok(record) => {
            has_records = true;
            on_record(record);
            true
        }
        Err(cause) => {
            bad.count += 1;
            if bad.first.len() < MAX_WARNINGS {
                bad.first.push(format!("line {line} {cause}"));
            }
            false
        }
    });
    split.map_err(failed)?;
    match bad.first.first() {
        Some(first) if !has_records => Err(failed(io::Error::other(format!(
            "{first}. A results file has one JSON object a line, as `play` writes it."
        )))),
        _ => Ok(bad),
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

/// Hands `take` each JSON object, and each stretch that is none, with the line on which it starts.
/// An object may span lines or stand in a list, as `jq` writes them. `take` says if it was a record.
fn split_objects(file: impl Read, mut take: impl FnMut(usize, &[u8]) -> bool) -> io::Result<()> {
    let (mut piece, mut first_line, mut line, mut gap) = (Vec::new(), 1, 1, 0);
    let (mut depth, mut in_string, mut escaped, mut previous) = (0_usize, false, false, b'\n');
    let mut file = BufReader::with_capacity(1 << 16, file);
    loop {
        let chunk = file.fill_buf()?;
        if chunk.is_empty() {
            break;
        }
        gap += chunk.len();
        for &byte in chunk.iter().filter(|&&byte| byte != 0) {
            // Neither a string nor stray text goes past its line, and only a new record has `{` in
            // the first column. So a torn line does not take the next one with it.
            let is_cut = if byte == b'\n' {
                in_string || depth == 0
            } else {
                (previous, byte) == (b'\n', b'{')
            };
            if is_cut && !piece.is_empty() {
                take(first_line, &std::mem::take(&mut piece));
                (depth, in_string, escaped) = (0, false, false);
            }
            (line, previous) = (line + usize::from(byte == b'\n'), byte);
            if piece.is_empty() {
                // What may stand between records: space, a list's punctuation, a byte-order mark.
                if byte.is_ascii_whitespace() || "[,]\u{feff}\x1A".as_bytes().contains(&byte) {
                    continue;
                }
                first_line = line;
            }
            piece.push(byte);
            match byte {
                _ if piece[0] != b'{' => {}
                _ if escaped => escaped = false,
                b'\\' => escaped = in_string,
                b'"' => in_string = !in_string,
                b'{' if !in_string => depth += 1,
                b'}' if !in_string => {
                    depth -= 1;
                    if depth == 0 && take(first_line, &piece) {
                        gap = 0;
                    }
                    piece.truncate(if depth == 0 { 0 } else { piece.len() });
                }
                _ => {}
            }
        }
        if gap > MAX_GAP {
            return Err(io::Error::other(format!(
                "it goes on for {} MiB with no record",
                MAX_GAP >> 20
            )));
        }
        let length = chunk.len();
        file.consume(length);
    }
    if !piece.is_empty() {
        take(first_line, &piece);
    }
    Ok(())
}

/// A record, or what is wrong with it, to follow "line 3".
pub(super) fn parse(json: &[u8]) -> Result<Record, String> {
    let json = serde_json::from_slice(json).ok().filter(Value::is_object);
    let mut json = json.ok_or("is not whole JSON")?;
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
