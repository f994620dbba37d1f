//! Appends records to the results file, which has one line of JSON for each finished game.
//!
//! A run can be killed at any moment, and leave two things that are repaired here. A *torn* line is
//! a record of which only the beginning was written. An *orphan* is a pending file: a side file
//! with a record that may not have reached the results file.

use std::collections::HashSet;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use serde_json::Value;
use tracing::{info, warn};

use super::error::ResultsError;
use super::form::check_json_lines;
use super::journal::{self, Journal, Locked};
use super::pending::{Orphan, PendingFile};
use super::{Record, Store, reader};
use crate::files::{Output, WriteError, open_or_create};

/// An upper bound on the bytes of one record, even for a 500x500 board.
const LONGEST_LINE: u64 = 1 << 19;

/// A results file that is open for appending.
pub struct ResultsFile(Journal);

impl ResultsFile {
    /// Checks and opens the results file of `store`. A missing file is created.
    pub fn open(store: &Store) -> Result<Self, ResultsError> {
        store.check()?;
        let path = store.path();
        let journal = Journal::open(path).map_err(Output::Results.error(path))?;
        Ok(Self(journal))
    }

    /// Checks that a record could be appended at `path`, so that the bot does not play a game that
    /// it cannot record.
    pub(super) fn check(path: &Path) -> Result<(), WriteError> {
        Journal::check(path).map_err(Output::Results.error(path))?;
        Output::Results.check_file(path)?;
        check_form(path).map_err(Output::Results.error(path))
    }

    /// Cleans up after killed runs: removes their lock files, moves a torn last line aside, and
    /// appends the records of their pending files.
    pub fn recover(&mut self) -> Result<(), WriteError> {
        let path = self.0.path().to_owned();
        let store = Store::new(&path);
        store.remove_stale_locks();

        // The entry is empty because `add` is only called to run the repairs under the file's lock.
        let recovered = self.0.add(b"", |file| {
            prepare_for_append(file, &path)?;
            append_orphans(file, &store)
        });
        recovered.map_err(Output::Results.error(&path))
    }

    /// Appends a record to whichever file is at the path now, and returns once it is on disk.
    pub fn append(&mut self, record: &Record) -> Result<(), WriteError> {
        let path = self.0.path().to_owned();
        let appended = self.0.add(&record.line(), |file| prepare_for_append(file, &path));
        appended.map_err(Output::Results.error(&path))
    }
}

/// Checks that the start of the file at `path` is in JSON Lines form. A missing file passes.
fn check_form(path: &Path) -> io::Result<()> {
    let mut head = Vec::new();
    if path.is_file() {
        File::open(path)?.take(LONGEST_LINE).read_to_end(&mut head)?;
    }
    Ok(check_json_lines(&head)?)
}

/// Appends the record of each orphan that the results file does not have yet, and deletes the
/// orphans.
fn append_orphans(file: &Locked<'_>, store: &Store) -> io::Result<()> {
    let mut orphans = PendingFile::orphans(store);
    if orphans.is_empty() {
        return Ok(());
    }

    let already_recorded = find_recorded(&orphans, store.path());
    for (index, orphan) in orphans.iter_mut().enumerate() {
        if !already_recorded.contains(&index) {
            file.append(&orphan.record.line())?;
            info!("Added the {} game that an earlier run left unrecorded.", orphan.record.level);
        }
        orphan.file.remove();
    }
    Ok(())
}

/// Returns the indices of the orphans whose records are already in the results file. That happens
/// when a run is killed after appending a record and before deleting its pending file.
fn find_recorded(orphans: &[Orphan], results: &Path) -> HashSet<usize> {
    let mut indices = HashSet::new();
    let _ = reader::read(results, |record| {
        if let Some(index) = orphans.iter().position(|orphan| orphan.record == record) {
            indices.insert(index);
        }
    });
    indices
}

/// Checks that the start of the file is in JSON Lines form, and makes the file end with a whole
/// line. A torn last line is moved to a `.torn` file, and any other last line gets its line break.
///
/// This is needed before every record, because in the meantime another program may have rewritten
/// the file, or another run may have been killed while writing to it.
fn prepare_for_append(file: &Locked<'_>, path: &Path) -> io::Result<()> {
    check_json_lines(&file.read(0, LONGEST_LINE)?)?;

    let is_at_start_of_line = matches!(file.tail(1)?[..], [] | [b'\n']);
    if is_at_start_of_line {
        return Ok(());
    }

    let tail = file.tail(LONGEST_LINE)?;
    let last_line = tail.rsplit(|&byte| byte == b'\n').next().unwrap_or_default();
    if is_torn(last_line) { move_torn_line(file, path, last_line) } else { file.append(b"\n") }
}

/// Returns whether a line begins a JSON object and does not complete it.
fn is_torn(line: &[u8]) -> bool {
    let mut values = serde_json::Deserializer::from_slice(line).into_iter::<Value>();
    let begins_with_whole_value = matches!(values.next(), Some(Ok(_)));
    line.starts_with(b"{") && !begins_with_whole_value
}

/// Moves `line`, the torn last line of the results file, to a `.torn` file beside it.
fn move_torn_line(file: &Locked<'_>, path: &Path, line: &[u8]) -> io::Result<()> {
    let torn_path = path.with_added_extension("torn");
    journal::append(&open_or_create(&torn_path)?, &[line, b"\n"].concat())?;
    warn!(
        "the last line of {} was cut short, and has moved to {}",
        path.display(),
        torn_path.display()
    );
    file.shorten(line.len())
}

#[cfg(test)]
mod tests;
