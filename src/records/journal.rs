//! A file that is only ever added to, a whole entry at a time, also by several processes.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::Path;

pub struct Journal {
    file: File,
}

impl Journal {
    /// Opens the file, making it and its folder if need be.
    pub fn open(path: &Path) -> io::Result<Self> {
        crate::files::create_parent(path)?;
        // Not in append mode, in which Windows cannot shorten a file. The lock does that job.
        Ok(Self {
            file: File::options().read(true).write(true).create(true).truncate(false).open(path)?,
        })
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
