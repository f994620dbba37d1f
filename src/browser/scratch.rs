//! The temporary folder that holds a browser's profile.
//!
//! A locked file in it says that it is in use. A power cut leaves the folder and frees the lock, so
//! a later run knows that it may remove the folder.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use tempfile::{NamedTempFile, TempDir};

use super::BrowserError;

const PREFIX: &str = "lightup-";
const LOCK: &str = "lightup-bot-profile.lock";
/// Chrome puts a socket in the folder, and a socket's path is short.
const LONGEST_PATH: usize = 62;

pub struct Scratch {
    /// It is closed first, since Windows removes no folder with an open file in it.
    lock: File,
    folder: TempDir,
}

impl Scratch {
    pub fn new() -> Result<Self, BrowserError> {
        let make = |path: PathBuf| {
            // The library's own message would repeat the path.
            Self::new_in(&path)
                .map_err(|error| BrowserError::NoTempFolder { path, cause: error.kind().into() })
        };
        let scratch = make(std::env::temp_dir())?;
        let is_too_long = cfg!(unix) && scratch.path().as_os_str().len() > LONGEST_PATH;
        if is_too_long { make("/tmp".into()) } else { Ok(scratch) }
    }

    fn new_in(parent: &Path) -> io::Result<Self> {
        remove_abandoned(parent);
        let folder = TempDir::with_prefix_in(PREFIX, parent)?;
        // The file gets its name only once it is locked. Without locks, nobody removes the folder.
        let unnamed = NamedTempFile::new_in(&folder)?;
        let name = if unnamed.as_file().try_lock().is_ok() { LOCK } else { "no-lock" };
        let lock = unnamed.persist(folder.path().join(name))?;
        Ok(Self { lock, folder })
    }

    pub fn path(&self) -> &Path {
        self.folder.path()
    }

    /// Another handle of the lock.
    pub fn lock(&self) -> io::Result<File> {
        self.lock.try_clone()
    }
}

fn remove_abandoned(parent: &Path) {
    for entry in fs::read_dir(parent).into_iter().flatten().flatten() {
        let lock = entry.path().join(LOCK);
        let is_ours = entry.file_name().to_string_lossy().starts_with(PREFIX)
            && entry.file_type().is_ok_and(|kind| kind.is_dir())
            && lock.is_file();
        if is_ours && File::open(lock).is_ok_and(|lock| lock.try_lock().is_ok()) {
            let _ = fs::remove_dir_all(entry.path());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_new_folder_removes_the_abandoned_ones_and_no_other() {
        let parent = tempfile::tempdir().unwrap();
        let in_use = Scratch::new_in(parent.path()).unwrap();
        let [abandoned, users] = ["lightup-a1b2c3", "lightup-notes"].map(|name| {
            fs::create_dir_all(parent.path().join(name).join("profile")).unwrap();
            parent.path().join(name)
        });
        fs::write(abandoned.join(LOCK), "").unwrap();
        Scratch::new_in(parent.path()).unwrap();
        assert!(!abandoned.exists() && users.exists() && in_use.path().exists());
    }
}
