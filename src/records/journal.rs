//! A file that is only ever added to, a whole entry at a time, also by several processes.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use same_file::Handle;

pub struct Journal {
    path: PathBuf,
    file: File,
}

impl Journal {
    /// Opens the file, making it and its folder if need be.
    pub fn open(path: &Path) -> io::Result<Self> {
        crate::files::create_parent(path)?;
        // Not in append mode, in which Windows cannot shorten a file. The lock does that job.
        let file =
            File::options().read(true).write(true).create(true).truncate(false).open(path)?;
        Ok(Self { path: path.into(), file })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn file(&self) -> &File {
        &self.file
    }

    /// Whether the open file is still the one at the path. An editor's save replaces it.
    pub fn is_current(&self) -> bool {
        let open = self.file.try_clone().and_then(Handle::from_file);
        // Opening a named pipe again could block.
        (self.path.exists() && !self.path.is_file())
            || open.is_ok_and(|open| Handle::from_path(&self.path).is_ok_and(|it| it == open))
    }

    /// Adds `entry` to whichever file is at the path now, and returns once it is on disk.
    /// `prepare` runs first, under the same lock, and readies the file's end.
    pub fn add(
        &mut self,
        entry: &[u8],
        prepare: impl Fn(&Self) -> io::Result<()>,
    ) -> io::Result<()> {
        let mut was_written = false;
        loop {
            if !self.is_current() {
                tracing::warn!(
                    "{} was replaced or removed, and is opened again",
                    self.path.display()
                );
                *self = Self::open(&self.path)?;
            }
            self.locked(|journal| {
                // A file that was replaced during the write may have taken the entry along.
                if was_written && journal.tail(entry.len() as u64)? == entry {
                    return Ok(());
                }
                prepare(journal).and_then(|()| journal.append(entry))
            })?;
            if self.is_current() {
                return Ok(());
            }
            was_written = true;
        }
    }

    /// Runs `work` while no other process that asks for the lock can write.
    pub fn locked<T>(&self, work: impl FnOnce(&Self) -> io::Result<T>) -> io::Result<T> {
        self.file.lock()?;
        let result = work(self);
        self.file.unlock()?;
        result
    }

    /// The last `most` bytes.
    pub fn tail(&self, most: u64) -> io::Result<Vec<u8>> {
        self.read(self.len()?.saturating_sub(most), most)
    }

    /// Returns once `entry` is on disk. If it does not fit, none of it stays.
    pub fn append(&self, entry: &[u8]) -> io::Result<()> {
        let mut file = &self.file;
        if !file.metadata()?.is_file() {
            return file.write_all(entry);
        }
        let before = file.seek(SeekFrom::End(0))?;
        let written = file.write_all(entry);
        written
            .and_then(|()| self.file.sync_data())
            .inspect_err(|_| drop(self.file.set_len(before)))
    }

    /// Takes the last `bytes` away.
    pub fn shorten(&self, bytes: usize) -> io::Result<()> {
        self.file.set_len(self.len()? - bytes as u64)
    }

    fn len(&self) -> io::Result<u64> {
        Ok(self.file.metadata()?.len())
    }

    fn read(&self, from: u64, most: u64) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        let most = most.min(self.len()?);
        if most > 0 {
            (&self.file).seek(SeekFrom::Start(from))?;
            (&self.file).take(most).read_to_end(&mut bytes)?;
        }
        Ok(bytes)
    }
}
