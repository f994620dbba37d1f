//! The folder of screenshots, and of the pages of failed games.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::{Outcome, Record};

/// Which games leave a screenshot.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Keep {
    #[default]
    All,
    Failures,
    None,
}

#[derive(Debug, thiserror::Error)]
#[error("cannot write to the folder {}: {cause}. {}, or name another with --screenshots.", folder.display(), remedy(cause))]
pub struct FolderError {
    folder: PathBuf,
    cause: io::Error,
}

/// What to do about a failed write.
pub(super) fn remedy(cause: &io::Error) -> &'static str {
    match cause.kind() {
        io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded => {
            "The disk is full: free some space"
        }
        io::ErrorKind::PermissionDenied | io::ErrorKind::ReadOnlyFilesystem => "Make it writable",
        _ => "Correct the path",
    }
}

#[derive(Clone, Debug)]
pub struct Screenshots {
    folder: PathBuf,
    keep: Keep,
}

impl Screenshots {
    /// Makes the folder and tries it, so that a game is not played for nothing.
    pub fn open(folder: &Path, keep: Keep) -> Result<Self, FolderError> {
        let screenshots = Self { folder: folder.into(), keep };
        if keep != Keep::None {
            let tried = fs::create_dir_all(folder)
                .and_then(|()| tempfile::tempfile_in(folder)?.write_all(b"?"));
            tried.map_err(|cause| screenshots.error(cause))?;
        }
        Ok(screenshots)
    }

    pub fn wants(&self, outcome: Outcome) -> bool {
        self.keep == Keep::All || (self.keep == Keep::Failures && outcome != Outcome::Won)
    }

    /// Writes a new file, named by the game's time, level and puzzle.
    pub fn save(
        &self,
        record: &Record,
        extension: &str,
        bytes: &[u8],
    ) -> Result<PathBuf, FolderError> {
        let parts = [Some(record.time.clone()), Some(record.level.clone()), record.puzzle()];
        let safe = |part: String| {
            part.chars().take(40).map(|c| if c.is_ascii_alphanumeric() { c } else { '-' }).collect()
        };
        let stem = parts.into_iter().flatten().map(safe).collect::<Vec<String>>().join("_");
        let mut path = self.folder.join(format!("{stem}.{extension}"));
        let mut copy = 1;
        let mut file = loop {
            match File::create_new(&path) {
                Err(cause) if cause.kind() == io::ErrorKind::AlreadyExists => copy += 1,
                created => break created.map_err(|cause| self.error(cause))?,
            }
            path.set_file_name(format!("{stem}_{copy}.{extension}"));
        };
        file.write_all(bytes).map_err(|cause| {
            let _ = fs::remove_file(&path);
            self.error(cause)
        })?;
        Ok(path)
    }

    fn error(&self, cause: io::Error) -> FolderError {
        FolderError { folder: self.folder.clone(), cause }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn never_overwrites_and_never_leaves_the_folder() {
        let folder = tempfile::tempdir().unwrap();
        let screenshots = Screenshots::open(folder.path(), Keep::All).unwrap();
        let (time, level) = ("2026-01-02T03:04:05Z".into(), "daily".into());
        let record = Record { time, level, date: Some("../x".into()), ..Record::default() };
        let first = screenshots.save(&record, "png", b"one").unwrap();
        let second = screenshots.save(&record, "png", b"two").unwrap();
        assert_eq!(first, folder.path().join("2026-01-02T03-04-05Z_daily_---x.png"));
        assert_eq!([fs::read(first).unwrap(), fs::read(second).unwrap()], [b"one", b"two"]);
    }
}
