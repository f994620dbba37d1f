//! A record on its way to the results file, kept in a file beside it.
//!
//! It is written before the site can count the game, so no kill and no failed write can lose the
//! record. Its run holds its lock, and any run that finds it unlocked moves the record in.

use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::{Record, journal, reader};
use crate::lock::LockFile;

#[derive(Default)]
pub struct PendingFile {
    /// With none, nothing is kept.
    results: Option<PathBuf>,
    lock: Option<LockFile>,
}

impl PendingFile {
    pub fn new(results: Option<PathBuf>) -> Self {
        Self { results, lock: None }
    }

    /// Where the record is, if it was written.
    pub fn path(&self) -> Option<&Path> {
        self.lock.as_ref().map(|lock| lock.path.as_path())
    }

    /// Replaces the record. A failure costs only this safeguard: the results file may still work.
    pub fn write(&mut self, record: &Record) {
        if let Err(error) = self.try_write(record) {
            tracing::debug!("the record cannot be kept beside the results file: {error}");
            self.remove();
        }
    }

    fn try_write(&mut self, record: &Record) -> io::Result<()> {
        let Some(results) = &self.results else { return Ok(()) };
        while self.lock.is_none() {
            let ending = format!("{:08x}.pending", rand::random::<u32>());
            self.lock = LockFile::try_take(&results.with_added_extension(ending))?;
        }
        // The last whole line counts, so a write that is cut short leaves the one before.
        self.lock.iter().try_for_each(|lock| journal::append(&lock.file, &record.line()))
    }

    pub fn remove(&mut self) {
        if let Some(lock) = self.lock.take() {
            let _ = lock.file.set_len(0);
        }
    }

    /// The files beside `results` that no run holds, each with its record.
    pub fn orphans(results: &Path) -> Vec<(Self, Record)> {
        let is_ours = |path: &PathBuf| {
            path.extension().is_some_and(|ending| ending == "pending")
                && path.with_extension("").with_extension("") == results
        };
        let entries = results.with_file_name("").read_dir().into_iter().flatten().flatten();
        let adopt = |path: PathBuf| {
            let lock = LockFile::try_take(&path).ok()??;
            let mut bytes = Vec::new();
            (&lock.file).read_to_end(&mut bytes).ok()?;
            let mut lines = bytes.rsplit(|&byte| byte == b'\n');
            let record = lines.find_map(|line| reader::parse(serde_json::from_slice(line)).ok())?;
            Some((Self { results: None, lock: Some(lock) }, record))
        };
        let mut orphans: Vec<_> =
            entries.map(|entry| entry.path()).filter(is_ours).filter_map(adopt).collect();
        orphans.sort_by_key(|(_, record)| (record.time.clone(), record.board.clone()));
        orphans
    }
}
