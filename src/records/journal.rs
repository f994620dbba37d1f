//! A file that is only ever added to, a whole entry at a time, also by several processes.
//!
//! Nothing here waits. A locked file gives [`ErrorKind::WouldBlock`], and the same entry is then to
//! be added again.

use std::fs::File;
use std::io::{self, ErrorKind, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use same_file::Handle;

use crate::files::{open_or_create, read_limited, write_at};
use crate::lock::{WriterLock, is_at};

pub struct Journal {
    path: PathBuf,
    file: File,
    /// Whether the current entry has been written to a file that was then replaced.
    was_written: bool,
}

/// A journal's file, while no other writer can change it.
pub struct Locked<'a>(WriterLock<&'a File>);

impl Journal {
    /// Opens the file, making it and its folder if need be.
    pub fn open(path: &Path) -> io::Result<Self> {
        Self::check(path)?;
        Ok(Self { path: path.into(), file: open_or_create(path)?, was_written: false })
    }

    /// Refuses what cannot be read back, and a file that this process's printing would overwrite.
    pub fn check(path: &Path) -> io::Result<()> {
        let is_own = |output: Handle| Handle::from_path(path).is_ok_and(|file| file == output);
        let is_special = path.exists() && !path.is_file() && !path.is_dir();
        if is_special || [Handle::stdout(), Handle::stderr()].into_iter().flatten().any(is_own) {
            let what = "it is a pipe, a device or this program's own output, and a file is needed";
            return Err(io::Error::new(ErrorKind::Unsupported, what));
        }
        Ok(())
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Adds `entry` to whichever file is at the path now, and returns once it is on disk.
    /// `prepare` runs first, under the same lock. It checks the file, and readies its end.
    pub fn add(
        &mut self,
        entry: &[u8],
        mut prepare: impl FnMut(&Locked<'_>) -> io::Result<()>,
    ) -> io::Result<()> {
        let Self { file, was_written, .. } = self;
        loop {
            if !is_at(file, &self.path) {
                let path = self.path.display();
                tracing::warn!("{path} was replaced or removed, and is opened again");
                *file = open_or_create(&self.path)?;
            }
            let locked = Locked(WriterLock::try_take(&*file)?);
            // A file that was replaced during the write may have taken the entry along.
            if !*was_written || locked.tail(entry.len() as u64)? != entry {
                prepare(&locked)?;
                locked.append(entry)?;
            }
            drop(locked);
            *was_written = !is_at(file, &self.path);
            if !*was_written {
                return Ok(());
            }
        }
    }
}

impl Locked<'_> {
    /// The last `most` bytes.
    pub fn tail(&self, most: u64) -> io::Result<Vec<u8>> {
        self.read(self.len()?.saturating_sub(most), most)
    }

    /// Up to `most` bytes, from this offset on.
    pub fn read(&self, from: u64, most: u64) -> io::Result<Vec<u8>> {
        let mut file = self.0.file();
        let mut bytes = Vec::new();
        file.seek(SeekFrom::Start(from))?;
        file.take(most).read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    /// The whole file, unless it has more than `limit` bytes.
    pub fn read_all(&self, limit: usize) -> io::Result<Vec<u8>> {
        let mut file = self.0.file();
        file.rewind()?;
        read_limited(file, limit)
    }

    pub fn append(&self, entry: &[u8]) -> io::Result<()> {
        append(self.0.file(), entry)
    }

    /// Takes the last `bytes` away.
    pub fn shorten(&self, bytes: usize) -> io::Result<()> {
        self.0.file().set_len(self.len()? - bytes as u64)
    }

    fn len(&self) -> io::Result<u64> {
        Ok(self.0.file().metadata()?.len())
    }
}

/// Returns once `entry` is on disk. If it does not fit, none of it stays.
pub fn append(file: &File, entry: &[u8]) -> io::Result<()> {
    let before = file.metadata()?.len();
    let written = write_at(file, before, entry).and_then(|()| file.sync_data());
    written.inspect_err(|_| drop(file.set_len(before)))
}
