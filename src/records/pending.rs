//! Keeps a game's record in a *pending file* until the record is safely in the results file.
//!
//! Just before the bot submits an answer, it writes a provisional record to a small file beside the
//! results file. So if the site counts the game, neither a kill nor a failed write can lose the
//! record. The run holds the pending file's lock, and deletes the file once the results file has
//! the record. A pending file that nobody has locked is an *orphan*, and the next run moves its
//! record into the results file.

use std::io::{self, ErrorKind, Read};
use std::path::Path;

use super::{Record, Store, reader};
use crate::files::{Output, WriteError, write_at};
use crate::lock::LockFile;

/// An upper bound on how much longer the final record can be than the provisional one. The final
/// record adds the site's answer and the paths of the game's files.
const SPARE_BYTES: usize = 8 << 10;

/// The pending file of one game. The file is created by the first write.
#[derive(Default)]
pub struct PendingFile {
    /// The results file that the record is meant for. If this is `None`, nothing is written.
    store: Option<Store>,
    /// The locked file, once it has been created.
    lock: Option<LockFile>,
    /// The offset at which the next version of the record is written. Each version is a new line,
    /// and the last whole line counts, so an interrupted write leaves the previous version intact.
    end: u64,
}

impl PendingFile {
    pub fn new(store: Option<Store>) -> Self {
        Self { store, ..Self::default() }
    }

    /// Returns the file's path, or `None` if no record has been written to it.
    pub fn path(&self) -> Option<&Path> {
        let lock = self.lock.as_ref()?;
        if self.end > 0 { Some(&lock.path) } else { None }
    }

    /// Writes the provisional record, which is the one that counts if the run is killed. Also
    /// reserves disk space for the final record, in case the disk fills up during the game.
    pub fn reserve(&mut self, record: &Record) -> Result<(), WriteError> {
        let line = record.line();
        let room_for_final_record = line.len() + SPARE_BYTES;
        let Err(error) = self.write(&line, room_for_final_record) else { return Ok(()) };

        // The results file may be writable although its folder is not. The game is then played
        // without a pending file.
        if is_read_only(&error) {
            return Ok(());
        }
        let store = self.store.as_ref().expect("without a store, no write can fail");
        Err(Output::Results.error(store.path())(error))
    }

    /// Writes the final record, which supersedes the provisional one. A failure is only logged,
    /// because the record may still reach the results file.
    pub fn replace(&mut self, record: &Record) {
        if let Err(error) = self.write(&record.line(), 0) {
            tracing::debug!("the record cannot be kept beside the results file: {error}");
        }
    }

    /// Writes `line` after the previous version of the record, followed by `padding` spaces that
    /// reserve room for the next version. Returns once the line is on disk.
    fn write(&mut self, line: &[u8], padding: usize) -> io::Result<()> {
        let Some(store) = &self.store else { return Ok(()) };

        // The first write creates the file, under a random name that no other game has locked.
        while self.lock.is_none() {
            let name = format!("{:08x}", rand::random::<u32>());
            self.lock = LockFile::try_take(&store.pending_path(&name))?;
        }
        let file = &self.lock.as_ref().expect("the loop has taken the lock").file;

        let padded_line = [line, &b" ".repeat(padding)].concat();
        write_at(file, self.end, &padded_line)?;
        file.sync_data()?;
        self.end += line.len() as u64;
        Ok(())
    }

    /// Deletes the file, if there is one.
    pub fn remove(&mut self) {
        self.end = 0;
        if let Some(lock) = self.lock.take() {
            // A `LockFile` that is empty deletes itself when it is dropped.
            let _ = lock.file.set_len(0);
        }
    }

    /// Locks and returns the pending files that no run holds, oldest record first.
    pub fn orphans(store: &Store) -> Vec<Orphan> {
        let mut orphans: Vec<Orphan> =
            store.pending_paths().iter().filter_map(|path| Orphan::adopt(path)).collect();
        orphans.sort_by_key(|orphan| (orphan.record.time.clone(), orphan.record.board.clone()));
        orphans
    }
}

/// A pending file that an earlier run has left behind, and the record in it.
pub struct Orphan {
    pub file: PendingFile,
    pub record: Record,
}

impl Orphan {
    /// Locks the pending file at `path`, and reads the last whole record in it. Returns `None` if
    /// another run holds the file, or if no record can be read from it.
    fn adopt(path: &Path) -> Option<Self> {
        let Ok(Some(lock)) = LockFile::try_take(path) else { return None };
        let mut bytes = Vec::new();
        (&lock.file).read_to_end(&mut bytes).ok()?;

        let mut lines_from_last = bytes.rsplit(|&byte| byte == b'\n');
        let record = lines_from_last
            .find_map(|line| reader::parse_record(serde_json::from_slice(line)).ok())?;
        Some(Self { file: PendingFile { lock: Some(lock), ..PendingFile::default() }, record })
    }
}

fn is_read_only(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::PermissionDenied | ErrorKind::ReadOnlyFilesystem)
}
