//! The results file: JSON Lines, one record for each finished game.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use serde_json::Value;

use super::Record;
use super::journal::Journal;
use crate::files::{Output, WriteError, read_limited};
use crate::text;

/// The largest file that is read: about a million games.
const MAX_BYTES: usize = 1 << 30;
/// Longer than any record, that of a 500x500 board included.
const LONGEST_LINE: u64 = 1 << 19;

#[derive(Debug, thiserror::Error)]
pub enum ResultsError {
    #[error("{0}")]
    Write(#[from] WriteError),
    #[error("cannot read {}: {source}", path.display())]
    Read { path: PathBuf, source: io::Error },
    #[error(
        "{} is not a results file as `play` writes them, in UTF-8 with one record a line, so \
         nothing is added to it", .0.display()
    )]
    NotResults(PathBuf),
}

pub struct ResultsFile {
    path: PathBuf,
    journal: Journal,
}

impl ResultsFile {
    pub fn open(path: &Path) -> Result<Self, ResultsError> {
        Self::check(path)?;
        let failed = Output::Results.error(path);
        let results = Self { path: path.into(), journal: Journal::open(path).map_err(&failed)? };
        results.journal.locked(|_| results.repair_tail()).map_err(failed)?;
        Ok(results)
    }

    /// Whether [`Self::open`] would work. It changes nothing.
    pub fn check(path: &Path) -> Result<(), ResultsError> {
        Output::Results.check_file(path)?;
        let mut head = Vec::new();
        if path.is_file() {
            let read = File::open(path).and_then(|it| it.take(LONGEST_LINE).read_to_end(&mut head));
            read.map_err(|source| ResultsError::Read { path: path.into(), source })?;
        }
        if begins_like_results(&head) { Ok(()) } else { Err(ResultsError::NotResults(path.into())) }
    }

    /// Returns once the record is on disk.
    pub fn append(&self, record: &Record) -> Result<(), WriteError> {
        let appended = self.journal.locked(|journal| {
            // Another batch on this file may have been killed since the last look.
            self.repair_tail()?;
            let mut line = serde_json::to_vec(record)?;
            line.push(b'\n');
            journal.append(&line)
        });
        appended.map_err(Output::Results.error(&self.path))
    }

    /// Makes the file end in a whole line. A torn record moves to a file beside it.
    fn repair_tail(&self) -> io::Result<()> {
        if matches!(self.journal.tail(1)?[..], [] | [b'\n']) {
            return Ok(());
        }
        let tail = self.journal.tail(LONGEST_LINE)?;
        let line = tail.rsplit(|&byte| byte == b'\n').next().unwrap_or_default();
        let torn = line.starts_with(b"{") && serde_json::from_slice::<Value>(line).is_err();
        if !torn {
            return self.journal.append(b"\n");
        }
        let aside = self.path.with_added_extension("torn");
        Journal::open(&aside)?.append(&[line, b"\n"].concat())?;
        tracing::warn!(
            "the last line of {} was cut short, and has moved to {}",
            self.path.display(),
            aside.display()
        );
        self.journal.shorten(line.len())
    }
}

/// Whether a file is empty, or its first line is a record or the torn start of one.
fn begins_like_results(head: &[u8]) -> bool {
    const START: &str = r#"{"format":"#;
    let head = String::from_utf8_lossy(head);
    let line = head.trim_start_matches('\u{feff}').trim_start().lines().next().unwrap_or_default();
    match serde_json::from_str(line) {
        Ok(json) => parse(json).is_ok(),
        Err(_) => {
            line.starts_with(START)
                || (START.starts_with(line) && head.lines().count() <= 1)
                || head.trim().is_empty()
        }
    }
}

/// The records of a file, and how many of its lines hold none. Each of those gets a warning.
pub fn read(path: &Path) -> Result<(Vec<Record>, usize), ResultsError> {
    let failed = |source| ResultsError::Read { path: path.into(), source };
    let bytes = File::open(path).and_then(|file| read_limited(file, MAX_BYTES)).map_err(failed)?;
    let text = text::decode(&bytes);
    let (mut records, mut bad) = (Vec::new(), Vec::new());
    for (number, json) in values(&text) {
        match json.ok_or_else(|| "is not whole JSON".into()).and_then(parse) {
            Ok(record) => records.push(record),
            Err(cause) => bad.push(format!("line {number} {cause}")),
        }
    }
    if let Some(first) = bad.first().filter(|_| records.is_empty()) {
        return Err(failed(io::Error::other(format!(
            "{first}. A results file has one JSON object a line, as `play` writes it."
        ))));
    }
    for fault in bad.iter().take(10) {
        tracing::warn!("{}: {fault}, and is left out", path.display());
    }
    Ok((records, bad.len()))
}

/// Each JSON value with the line on which it starts, or `None` for a line that holds none. A
/// value may span lines or stand in a list, as `jq` writes them.
fn values(text: &str) -> impl Iterator<Item = (usize, Option<Value>)> {
    let (mut at, mut line) = (0, 1);
    std::iter::from_fn(move || {
        let rest =
            text[at..].trim_start_matches(|c: char| c.is_whitespace() || "[,]\u{feff}".contains(c));
        let start = text.len() - rest.len();
        let number = line + text[at..start].matches('\n').count();
        let mut stream = serde_json::Deserializer::from_str(rest).into_iter::<Value>();
        let json = stream.next()?.ok().filter(Value::is_object);
        at = start
            + if json.is_some() {
                stream.byte_offset()
            } else {
                rest.find('\n').unwrap_or(rest.len())
            };
        line = number + text[start..at].matches('\n').count();
        Some((number, json))
    })
}

fn parse(mut json: Value) -> Result<Record, String> {
    restore_types(&mut json);
    match json["format"].as_u64() {
        Some(format) if format > Record::FORMAT.into() => {
            Err(format!("has format {format}, which needs a newer lightup-bot"))
        }
        _ => serde_json::from_value(json).map_err(|error| format!("is no record ({error})")),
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

#[cfg(test)]
mod tests {
    use std::fs;

    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn record(message: &str) -> Record {
        Record { format: 1, level: "daily".into(), message: message.into(), ..Record::default() }
    }

    proptest! {
        #![proptest_config(ProptestConfig { cases: 40, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn a_file_cut_anywhere_loses_only_its_torn_record(message in r"\PC{0,20}", cut in any::<prop::sample::Index>()) {
            let folder = tempfile::tempdir().unwrap();
            let path = folder.path().join("results.jsonl");
            let line = serde_json::to_string(&record(&message)).unwrap() + "\n";
            let kept = 1 + cut.index(line.len() - 2);
            fs::write(&path, [line.as_bytes(), &line.as_bytes()[..kept]].concat()).unwrap();
            prop_assert_eq!(read(&path).unwrap(), (vec![record(&message)], 1));

            ResultsFile::open(&path).unwrap().append(&record("next")).unwrap();
            prop_assert_eq!(read(&path).unwrap(), (vec![record(&message), record("next")], 0));
            prop_assert_eq!(fs::read(path.with_added_extension("torn")).unwrap().len(), kept + 1);
        }
    }

    #[test]
    fn a_file_that_went_through_other_tools_reads_the_same() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let records = vec![record("a"), record("b")];
        let list = serde_json::to_string_pretty(&records).unwrap();
        let frame = list
            .replace("\"format\": 1", "\"format\": 1.0")
            .replace("\"batch\": \"\"", "\"batch\": null");
        let utf16 = format!("\u{feff}{list}").encode_utf16().flat_map(u16::to_le_bytes).collect();
        for bytes in [list.into_bytes(), frame.into_bytes(), utf16] {
            fs::write(&file, bytes).unwrap();
            assert_eq!(read(file.path()).unwrap(), (records.clone(), 0));
        }
    }

    #[test]
    fn writers_on_one_file_do_not_mix() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("results.jsonl");
        std::thread::scope(|scope| {
            for _ in 0..4 {
                scope.spawn(|| {
                    let results = ResultsFile::open(&path).unwrap();
                    (0..25).for_each(|_| results.append(&record(&"x".repeat(9000))).unwrap());
                });
            }
        });
        let (records, bad) = read(&path).unwrap();
        assert_eq!((records.len(), bad), (100, 0));
    }

    #[test]
    fn another_kind_of_file_is_left_alone() {
        let file = tempfile::NamedTempFile::new().unwrap();
        for text in ["my notes", "{\n  \"name\": \"app\"\n}", "{\"name\": \"app\"}\n"] {
            fs::write(&file, text).unwrap();
            assert!(matches!(ResultsFile::open(file.path()), Err(ResultsError::NotResults(_))));
            assert_eq!(fs::read_to_string(&file).unwrap(), text);
        }
    }
}
