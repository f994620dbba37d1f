//! The temporary folder that holds a browser's profile.
//!
//! Each folder contains a lock file, which stays locked while the folder is in use. After a power
//! cut the folder is still there but the lock is free, so a later run knows that it may delete it.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use tempfile::{NamedTempFile, TempDir};

use super::BrowserError;

const FOLDER_PREFIX: &str = "lightup-";
const LOCK_NAME: &str = "lightup-bot-profile.lock";
/// The longest allowed path of the folder, in bytes. Chrome puts a Unix socket in the folder, and
/// the system limits the length of a socket's path.
const MAX_PATH_LENGTH: usize = 62;

/// A locked temporary folder, which is deleted when this value is dropped.
pub struct Scratch {
    /// The lock file. It is declared before `folder` so that it is closed first, because Windows
    /// cannot delete a folder that contains an open file.
    lock: File,
    folder: TempDir,
}

impl Scratch {
    /// Creates a folder in the system's temporary folder, or in `/tmp` if that path is too long.
    pub fn new() -> Result<Self, BrowserError> {
        let create_in = |path: PathBuf| {
            // Keep only the error's kind, because tempfile's message would repeat the path.
            Self::new_in(&path)
                .map_err(|error| BrowserError::NoTempFolder { path, cause: error.kind().into() })
        };
        let scratch = create_in(std::env::temp_dir())?;
        let is_too_long = cfg!(unix) && scratch.path().as_os_str().len() > MAX_PATH_LENGTH;
        if is_too_long { create_in("/tmp".into()) } else { Ok(scratch) }
    }

    /// Creates a folder in `parent`, after deleting the abandoned ones there.
    fn new_in(parent: &Path) -> io::Result<Self> {
        remove_abandoned(parent);
        let folder = TempDir::with_prefix_in(FOLDER_PREFIX, parent)?;

        // Lock the file before giving it its name, or another run could find it unlocked and delete
        // the folder. If this file system has no locks, another name keeps the folder safe.
        let file = NamedTempFile::new_in(&folder)?;
        let is_locked = file.as_file().try_lock().is_ok();
        let name = if is_locked { LOCK_NAME } else { "no-lock" };
        let lock = file.persist(folder.path().join(name))?;
        Ok(Self { lock, folder })
    }

    pub fn path(&self) -> &Path {
        self.folder.path()
    }

    /// Returns another handle to the lock file. The lock is held until every handle is closed.
    pub fn lock_handle(&self) -> io::Result<File> {
        self.lock.try_clone()
    }
}

/// Deletes each of the bot's folders in `parent` whose lock no process holds.
fn remove_abandoned(parent: &Path) {
    let Ok(entries) = fs::read_dir(parent) else { return };
    for entry in entries.flatten() {
        let lock_path = entry.path().join(LOCK_NAME);
        let is_ours = entry.file_name().to_string_lossy().starts_with(FOLDER_PREFIX)
            && entry.file_type().is_ok_and(|kind| kind.is_dir())
            && lock_path.is_file();
        if is_ours && is_unlocked(&lock_path) {
            let _ = fs::remove_dir_all(entry.path());
        }
    }
}

fn is_unlocked(lock_path: &Path) -> bool {
    File::open(lock_path).is_ok_and(|file| file.try_lock().is_ok())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn creating_a_folder_deletes_only_the_abandoned_ones() {
        let parent = tempfile::tempdir().unwrap();
        let in_use = Scratch::new_in(parent.path()).unwrap();
        let abandoned = parent.path().join("lightup-a1b2c3");
        fs::create_dir_all(abandoned.join("profile")).unwrap();
        fs::write(abandoned.join(LOCK_NAME), "").unwrap();
        // The user's own folder has a similar name, but no lock file.
        let users_own = parent.path().join("lightup-notes");
        fs::create_dir_all(users_own.join("profile")).unwrap();

        Scratch::new_in(parent.path()).unwrap();

        assert!(!abandoned.exists());
        assert!(users_own.exists());
        assert!(in_use.path().exists());
    }
}
