//! File locks, with which several processes of the bot coordinate.
//!
//! A [`LockFile`] is a file that exists mainly to be locked. A [`WriterLock`] protects a data file
//! from other writers. The operating system releases both kinds when their process ends, even if it
//! is killed.

use std::fs::{self, File, TryLockError};
use std::io;
use std::ops::Deref;
use std::path::{Path, PathBuf};
use std::time::Duration;

use same_file::Handle;

use crate::files::{locked_by_another, open_or_create};

/// How often a wait for a lock checks whether the lock is free.
const POLL_INTERVAL: Duration = Duration::from_millis(100);

/// A file that is locked until this value is dropped. The last holder of the lock also deletes the
/// file, if it is empty.
pub struct LockFile {
    pub path: PathBuf,
    pub file: File,
}

impl LockFile {
    /// Takes an exclusive lock. Returns `None` if another process holds any lock on the file.
    pub fn try_take(path: &Path) -> io::Result<Option<Self>> {
        Self::try_lock(path, File::try_lock)
    }

    /// Takes a shared lock. Returns `None` if another process holds an exclusive lock.
    pub fn try_share(path: &Path) -> io::Result<Option<Self>> {
        Self::try_lock(path, File::try_lock_shared)
    }

    /// Takes an exclusive lock, waiting for it if necessary. If there is a wait, `on_wait` is
    /// called once at its start.
    pub async fn take(path: &Path, on_wait: impl FnOnce()) -> io::Result<Self> {
        let mut on_wait = Some(on_wait);
        // The lock is polled because Ctrl-C could not cancel a blocking call.
        loop {
            if let Some(lock) = Self::try_take(path)? {
                return Ok(lock);
            }
            if let Some(on_wait) = on_wait.take() {
                on_wait();
            }
            tokio::time::sleep(POLL_INTERVAL).await;
        }
    }

    /// Opens or creates the file, and locks it with `lock`. Returns `None` if that would block.
    fn try_lock(
        path: &Path,
        lock: fn(&File) -> Result<(), TryLockError>,
    ) -> io::Result<Option<Self>> {
        loop {
            let file = open_or_create(path)?;
            match lock(&file) {
                Ok(()) => {}
                Err(TryLockError::WouldBlock) => return Ok(None),
                Err(TryLockError::Error(error)) => return Err(error),
            }
            // The previous holder may have deleted the file just after it was opened here. A lock
            // on a deleted file excludes nobody, so in that case the loop opens the path again.
            if is_at(&file, path) {
                return Ok(Some(Self { path: path.into(), file }));
            }
        }
    }
}

impl Drop for LockFile {
    fn drop(&mut self) {
        // The lock may be shared. If an exclusive lock can be taken after releasing it, no other
        // process holds the file.
        let _ = self.file.unlock();
        let is_last_holder = self.file.try_lock().is_ok();
        if is_last_holder && is_at(&self.file, &self.path) && is_empty(&self.file) {
            let _ = fs::remove_file(&self.path);
        }

        // Closing the file may not release the lock, because a child process that has just been
        // forked still shares the file.
        let _ = self.file.unlock();
    }
}

fn is_empty(file: &File) -> bool {
    file.metadata().is_ok_and(|metadata| metadata.len() == 0)
}

/// An exclusive lock on an open file, held until this value is dropped. Only writers take the lock,
/// so the file can be read at any time.
///
/// On Windows, locked bytes cannot be read through any other handle. So there the lock covers only
/// one byte far past the end of the file, as SQLite's locks do.
pub struct WriterLock<F: Deref<Target = File>> {
    #[cfg(not(windows))]
    file: F,
    #[cfg(windows)]
    file: file_guard::FileGuard<F>,
}

impl<F: Deref<Target = File>> WriterLock<F> {
    /// Takes the lock. Fails with [`io::ErrorKind::WouldBlock`] if another handle holds it.
    pub fn try_take(file: F) -> io::Result<Self> {
        #[cfg(not(windows))]
        let locked = file.try_lock().map(|()| file).map_err(io::Error::from);
        #[cfg(windows)]
        let locked = file_guard::try_lock(file, file_guard::Lock::Exclusive, usize::MAX / 2, 1);
        match locked {
            Ok(file) => Ok(Self { file }),
            Err(error) if error.kind() == io::ErrorKind::WouldBlock => Err(locked_by_another()),
            Err(error) => Err(error),
        }
    }

    pub fn file(&self) -> &File {
        &self.file
    }
}

#[cfg(not(windows))]
impl<F: Deref<Target = File>> Drop for WriterLock<F> {
    fn drop(&mut self) {
        let _ = self.file.unlock();
    }
}

/// Returns whether `path` still refers to the open `file`. The answer is no once the file has been
/// deleted, renamed or replaced, as many editors do when they save.
pub fn is_at(file: &File, path: &Path) -> bool {
    let Ok(open_file) = file.try_clone().and_then(Handle::from_file) else { return false };
    path.is_file() && Handle::from_path(path).is_ok_and(|file_at_path| file_at_path == open_file)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_writer_lock_blocks_other_writers_but_not_readers() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("file");
        fs::write(&path, "text").unwrap();
        let first = open_or_create(&path).unwrap();
        let second = open_or_create(&path).unwrap();

        let lock = WriterLock::try_take(&first).unwrap();
        assert_eq!(fs::read_to_string(&path).unwrap(), "text");
        assert_eq!(WriterLock::try_take(&second).err().unwrap().kind(), io::ErrorKind::WouldBlock);

        drop(lock);
        assert!(WriterLock::try_take(&second).is_ok());
    }
}
