//! An append-only file that several processes can share. The results file and datasets are
//! journals.
//!
//! Each entry is appended whole, under a lock. No function here waits for that lock. If another
//! process holds it, the call fails with [`ErrorKind::WouldBlock`], and the caller retries later
//! with the same entry.

use std::fs::File;
use std::io::{self, ErrorKind, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use same_file::Handle;

use crate::files::{open_or_create, read_limited, write_at};
use crate::lock::{WriterLock, is_at};

/// An open append-only file. If the file at its path is replaced, the new file is opened.
pub struct Journal {
    path: PathBuf,
    file: File,
    /// Whether the entry that is being added went into a file that was then replaced. The
    /// replacement may be a copy that already has the entry, which must not be added twice.
    wrote_to_replaced_file: bool,
}

/// A journal's file while this process holds its lock, so that no other writer can change it.
pub struct Locked<'a>(WriterLock<&'a File>);

impl Journal {
    /// Opens the file. The file and its folder are created if they are missing.
    pub fn open(path: &Path) -> io::Result<Self> {
        Self::check(path)?;
        Ok(Self { path: path.into(), file: open_or_create(path)?, wrote_to_replaced_file: false })
    }

    /// Checks that `path` can be a journal. A pipe or a device cannot, because a journal is read
    /// back. Nor can this process's stdout or stderr, because printing would overwrite entries.
    pub fn check(path: &Path) -> io::Result<()> {
        let is_pipe_or_device = path.exists() && !path.is_file() && !path.is_dir();
        if is_pipe_or_device || is_stdout_or_stderr(path) {
            let why = "it is a pipe, a device or this program's own output, and a file is needed";
            return Err(io::Error::new(ErrorKind::Unsupported, why));
        }
        Ok(())
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Appends `entry` to whichever file is at the path now, and returns once the entry is on disk.
    ///
    /// `prepare` runs just before the write, under the same lock. The caller uses it to check the
    /// file's format, and to make the file end where a new entry can begin.
    pub fn add(
        &mut self,
        entry: &[u8],
        mut prepare: impl FnMut(&Locked<'_>) -> io::Result<()>,
    ) -> io::Result<()> {
        loop {
            self.reopen_if_replaced()?;

            let locked = Locked(WriterLock::try_take(&self.file)?);
            let already_has_entry =
                self.wrote_to_replaced_file && locked.tail(entry.len() as u64)? == entry;
            if !already_has_entry {
                prepare(&locked)?;
                locked.append(entry)?;
            }
            drop(locked);

            // If the file was replaced during the write, the loop repeats with the new file.
            self.wrote_to_replaced_file = !is_at(&self.file, &self.path);
            if !self.wrote_to_replaced_file {
                return Ok(());
            }
        }
    }

    /// Opens the path again if another program, such as an editor, has replaced or removed the
    /// file.
    fn reopen_if_replaced(&mut self) -> io::Result<()> {
        if !is_at(&self.file, &self.path) {
            tracing::warn!("{} was replaced or removed, and is opened again", self.path.display());
            self.file = open_or_create(&self.path)?;
        }
        Ok(())
    }
}

impl Locked<'_> {
    /// Returns the last `max_bytes` bytes, or the whole file if it is shorter.
    pub fn tail(&self, max_bytes: u64) -> io::Result<Vec<u8>> {
        self.read(self.len()?.saturating_sub(max_bytes), max_bytes)
    }

    /// Returns up to `max_bytes` bytes, starting at `offset`.
    pub fn read(&self, offset: u64, max_bytes: u64) -> io::Result<Vec<u8>> {
        let mut file = self.0.file();
        let mut bytes = Vec::new();
        file.seek(SeekFrom::Start(offset))?;
        file.take(max_bytes).read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    /// Returns the whole file, or an error if it has more than `limit` bytes.
    pub fn read_all(&self, limit: usize) -> io::Result<Vec<u8>> {
        let mut file = self.0.file();
        file.rewind()?;
        read_limited(file, limit)
    }

    /// Appends `entry`, and returns once it is on disk.
    pub fn append(&self, entry: &[u8]) -> io::Result<()> {
        append(self.0.file(), entry)
    }

    /// Removes the last `byte_count` bytes from the file.
    pub fn shorten(&self, byte_count: usize) -> io::Result<()> {
        self.0.file().set_len(self.len()? - byte_count as u64)
    }

    fn len(&self) -> io::Result<u64> {
        Ok(self.0.file().metadata()?.len())
    }
}

/// Appends `entry`, and returns once it is on disk. After a failure the file is truncated to its
/// old length, so that no part of the entry stays.
pub fn append(file: &File, entry: &[u8]) -> io::Result<()> {
    let old_length = file.metadata()?.len();
    let written = write_at(file, old_length, entry).and_then(|()| file.sync_data());
    if written.is_err() {
        let _ = file.set_len(old_length);
    }
    written
}

/// Returns whether this process's standard output or standard error goes to the file at `path`.
fn is_stdout_or_stderr(path: &Path) -> bool {
    let Ok(file) = Handle::from_path(path) else { return false };
    [Handle::stdout(), Handle::stderr()].into_iter().flatten().any(|output| output == file)
}
