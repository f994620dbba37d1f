//! Writing into a folder so that nothing in it is lost.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::{fs, io};

/// Writes files into a folder under names that the program has chosen. Whatever has such a name
/// already is first moved to `earlier/TIME/` there, unless this writer made it.
pub struct FolderWriter {
    folder: PathBuf,
    earlier: Option<PathBuf>,
    written: HashSet<PathBuf>,
}

#[derive(Debug, thiserror::Error)]
#[error("cannot write to {}: {cause}", path.display())]
pub struct FolderError {
    pub path: PathBuf,
    pub cause: io::Error,
}

impl FolderWriter {
    pub fn new(folder: &Path) -> Self {
        Self { folder: folder.into(), earlier: None, written: HashSet::new() }
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// Writes a file, and makes the folder if need be.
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

    pub fn move_aside(&mut self, name: impl AsRef<Path>) -> Result<(), FolderError> {
        let path = self.folder.join(&name);
        if self.written.contains(name.as_ref()) || path.symlink_metadata().is_err() {
            return Ok(());
        }
        let moved = self.earlier().and_then(|earlier| fs::rename(&path, earlier.join(name)));
        moved.map_err(|cause| FolderError { path, cause })
    }

    /// A new folder, which is made when the first file needs it.
    fn earlier(&mut self) -> io::Result<PathBuf> {
        if let Some(earlier) = &self.earlier {
            return Ok(earlier.clone());
        }
        let parent = self.folder.join("earlier");
        fs::create_dir_all(&parent)?;
        let time = jiff::Timestamp::now().strftime("%FT%H-%M-%SZ").to_string();
        let mut earlier = parent.join(&time);
        for copy in 2.. {
            match fs::create_dir(&earlier) {
                Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {}
                made => {
                    made?;
                    break;
                }
            }
            earlier = parent.join(format!("{time}_{copy}"));
        }
        tracing::info!("The files that this run replaces move to {}", earlier.display());
        Ok(self.earlier.insert(earlier).clone())
    }
}
