//! Files whose locks tell processes of each other. The system frees a lock however its holder dies.

use std::fs::{self, File, TryLockError};
use std::io;
use std::ops::Deref;
use std::path::{Path, PathBuf};
use std::time::Duration;

use same_file::Handle;

use crate::files::{locked_by_another, open_or_create};

/// A locked file. The last holder removes it, unless it has something in it.
pub struct LockFile {
    pub path: PathBuf,
    pub file: File,
}

impl LockFile {
    /// `None` if another process holds it.
    pub fn try_take(path: &Path) -> io::Result<Option<Self>> {
        Self::try_lock(path, File::try_lock)
    }

    /// `None` if another process holds it alone.
    pub fn try_share(path: &Path) -> io::Result<Option<Self>> {
        Self::try_lock(path, File::try_lock_shared)
    }

    /// Waits until it is free, and calls `on_wait` once if that is not at once.
    pub async fn take(path: &Path, on_wait: impl FnOnce()) -> io::Result<Self> {
        let mut on_wait = Some(on_wait);
        // Polled, so that Ctrl-C can end the wait.
        loop {
            if let Some(lock) = Self::try_take(path)? {
                return Ok(lock);
            }
            on_wait.take().into_iter().for_each(|on_wait| on_wait());
            tokio::time::sleep(Duration::from_millis(100)).await;
        }
    }

    fn try_lock(
        path: &Path,
        lock: fn(&File) -> Result<(), TryLockError>,
    ) -> io::Result<Option<Self>> {
        loop {
            let file = open_or_create(path)?;
            match lock(&file) {
                // The last holder may have removed the file just after it was opened here.
                Ok(()) if !is_at(&file, path) => {}
                Ok(()) => return Ok(Some(Self { path: path.into(), file })),
                Err(TryLockError::WouldBlock) => return Ok(None),
                Err(TryLockError::Error(error)) => return Err(error),
            }
        }
    }
}

impl Drop for LockFile {
    fn drop(&mut self) {
        let _ = self.file.unlock();
        let is_empty = || self.file.metadata().is_ok_and(|file| file.len() == 0);
        if self.file.try_lock().is_ok() && is_at(&self.file, &self.path) && is_empty() {
            let _ = fs::remove_file(&self.path);
        }
        // A child that has just been forked shares the file, so closing it may not be enough.
        let _ = self.file.unlock();
    }
}

/// Keeps other writers from an open file until it is dropped, and keeps no reader from it.
///
/// On Windows a lock also stops every other handle from reading the bytes that it covers, in this
/// process too. So there it covers one byte far past the end of any file, as SQLite's locks do.
pub struct WriterLock<F: Deref<Target = File>> {
    #[cfg(not(windows))]
    file: F,
    #[cfg(windows)]
    file: file_guard::FileGuard<F>,
}

impl<F: Deref<Target = File>> WriterLock<F> {
    /// Gives [`io::ErrorKind::WouldBlock`] if another handle has it.
    pub fn try_take(file: F) -> io::Result<Self> {
        #[cfg(not(windows))]
        let locked = file.try_lock().map(|()| file).map_err(io::Error::from);
        #[cfg(windows)]
        let locked = file_guard::try_lock(file, file_guard::Lock::Exclusive, usize::MAX / 2, 1);
        match locked {
            Err(error) if error.kind() == io::ErrorKind::WouldBlock => Err(locked_by_another()),
            locked => Ok(Self { file: locked? }),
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

/// Whether an open file is still the one at its path. An editor's save replaces it.
pub fn is_at(file: &File, path: &Path) -> bool {
    let open = file.try_clone().and_then(Handle::from_file);
    path.is_file() && open.is_ok_and(|open| Handle::from_path(path).is_ok_and(|now| now == open))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_writers_lock_stops_other_writers_and_no_reader() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("file");
        fs::write(&path, "text").unwrap();
        let [first, second] = [(); 2].map(|()| open_or_create(&path).unwrap());
        let lock = WriterLock::try_take(&first).unwrap();
        assert_eq!(fs::read_to_string(&path).unwrap(), "text");
        assert_eq!(WriterLock::try_take(&second).err().unwrap().kind(), io::ErrorKind::WouldBlock);
        drop(lock);
        assert!(WriterLock::try_take(&second).is_ok());
    }
}
