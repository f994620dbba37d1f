//! A record on its way to the results file, kept in a file beside it.
//!
//! It is written before the site can count the game, so no kill and no failed write can lose the
//! record. Its run holds its lock, and any run that finds it unlocked moves the record in.

use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};

use super::{Record, Store, reader};
use crate::files::{Output, WriteError, write_at};
use crate::lock::LockFile;

/// More than the verdict and the paths of its files can add to a record.
const SPARE_BYTES: usize = 8 << 10;

#[derive(Default)]
pub struct PendingFile {
    /// With none, nothing is kept.
    store: Option<Store>,
    lock: Option<LockFile>,
    /// Where the next record goes. The last whole line counts, so a write that is cut short leaves
    /// the one before.
    end: u64,
}

impl PendingFile {
    pub fn new(store: Option<Store>) -> Self {
        Self { store, ..Self::default() }
    }

    /// Where the record is, if it was written.
    pub fn path(&self) -> Option<&Path> {
        self.lock.as_ref().filter(|_| self.end > 0).map(|lock| lock.path.as_path())
    }

    /// Keeps the record that must stand if the run is killed, and takes the room for the final one.
    pub fn reserve(&mut self, record: &Record) -> Result<(), WriteError> {
        let line = record.line();
        let written = self.write(&line, line.len() + SPARE_BYTES);
        match (written, &self.store) {
            // The results file may be the only one in its folder that can be written.
            (Err(error), _) if is_read_only(&error) => Ok(()),
            (Err(error), Some(store)) => Err(Output::Results.error(store.path())(error)),
            _ => Ok(()),
        }
    }

    /// Keeps the final record. A failure costs only this safeguard: the results file may still work.
    pub fn replace(&mut self, record: &Record) {
        if let Err(error) = self.write(&record.line(), 0) {
            tracing::debug!("the record cannot be kept beside the results file: {error}");
        }
    }

    fn write(&mut self, line: &[u8], room: usize) -> io::Result<()> {
        let Some(store) = &self.store else { return Ok(()) };
        while self.lock.is_none() {
            let name = format!("{:08x}", rand::random::<u32>());
            self.lock = LockFile::try_take(&store.pending_path(&name))?;
        }
        let file = &self.lock.as_ref().expect("it has been taken").file;
        write_at(file, self.end, &[line, &b" ".repeat(room)].concat())?;
        file.sync_data()?;
        self.end += line.len() as u64;
        Ok(())
    }

    pub fn remove(&mut self) {
        self.end = 0;
        if let Some(lock) = self.lock.take() {
            let _ = lock.file.set_len(0);
        }
    }

    /// The files that no run holds, each with its record.
    pub fn orphans(store: &Store) -> Vec<(Self, Record)> {
        let adopt = |path: PathBuf| {
            let lock = LockFile::try_take(&path).ok()??;
            let mut bytes = Vec::new();
            (&lock.file).read_to_end(&mut bytes).ok()?;
            let mut lines = bytes.rsplit(|&byte| byte == b'\n');
            let record = lines.find_map(|line| reader::parse(serde_json::from_slice(line)).ok())?;
            Some((Self { lock: Some(lock), ..Self::default() }, record))
        };
        let mut orphans: Vec<_> = store.pending_paths().into_iter().filter_map(adopt).collect();
        orphans.sort_by_key(|(_, record)| (record.time.clone(), record.board.clone()));
        orphans
    }
}

fn is_read_only(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::PermissionDenied | ErrorKind::ReadOnlyFilesystem)
}
