//! Writes output files into a folder without destroying the files that are already there.
//!
//! The program chooses names such as `index.html` itself, so the user may have a file of the same
//! name. Such a file is moved to the backup folder `earlier/TIME/` instead of being overwritten.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::{fs, io};

/// Writes files into one folder, and first moves any file of the same name to a backup folder.
pub struct FolderWriter {
    folder: PathBuf,
    /// The path of `earlier/TIME/`, or `None` until the first file has to be moved there.
    backup_folder: Option<PathBuf>,
    /// The names of the files that this writer has written. They are overwritten without a backup.
    written: HashSet<PathBuf>,
}

/// The error for a file that could not be written, or could not be moved to the backup folder.
#[derive(Debug, thiserror::Error)]
#[error("cannot write to {}: {cause}", path.display())]
pub struct FolderError {
    pub path: PathBuf,
    pub cause: io::Error,
}

impl FolderWriter {
    pub fn new(folder: &Path) -> Self {
        Self { folder: folder.into(), backup_folder: None, written: HashSet::new() }
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// Writes the file `name`, after moving any existing file of that name to the backup folder.
    /// The output folder is created if it does not exist.
    pub fn write(
        &mut self,
        name: impl AsRef<Path>,
        bytes: impl AsRef<[u8]>,
    ) -> Result<(), FolderError> {
        self.move_aside(&name)?;
        self.written.insert(name.as_ref().into());

        let path = self.folder.join(name);
        let written = fs::create_dir_all(&self.folder).and_then(|()| fs::write(&path, bytes));
        written.map_err(|cause| FolderError { path, cause })
    }

    /// Moves the file `name` to the backup folder. Does nothing if there is no such file, or if
    /// this writer wrote it.
    pub fn move_aside(&mut self, name: impl AsRef<Path>) -> Result<(), FolderError> {
        let path = self.folder.join(&name);
        // Unlike `Path::exists`, this check also finds a broken symbolic link.
        let exists = path.symlink_metadata().is_ok();
        if !exists || self.written.contains(name.as_ref()) {
            return Ok(());
        }

        let moved = self.backup_folder().and_then(|backup| fs::rename(&path, backup.join(name)));
        moved.map_err(|cause| FolderError { path, cause })
    }

    /// Returns the path of the backup folder. The first call creates that folder.
    fn backup_folder(&mut self) -> io::Result<PathBuf> {
        if let Some(backup) = &self.backup_folder {
            return Ok(backup.clone());
        }

        let backup = create_timestamped_folder(&self.folder.join("earlier"))?;
        tracing::info!("The files that this run replaces move to {}", backup.display());
        self.backup_folder = Some(backup.clone());
        Ok(backup)
    }
}

/// Creates a new folder in `parent` that is named after the current time, and returns its path.
/// If another run took that name in the same second, the name gets the suffix `_2`, `_3` and so on.
fn create_timestamped_folder(parent: &Path) -> io::Result<PathBuf> {
    fs::create_dir_all(parent)?;

    let time = jiff::Timestamp::now().strftime("%FT%H-%M-%SZ").to_string();
    let mut path = parent.join(&time);
    let mut suffix = 1;
    loop {
        match fs::create_dir(&path) {
            Ok(()) => return Ok(path),
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {
                suffix += 1;
                path = parent.join(format!("{time}_{suffix}"));
            }
            Err(error) => return Err(error),
        }
    }
}
