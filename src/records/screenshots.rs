//! The folder of screenshots, and of the pages of failed games.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use strum::{Display, EnumMessage, VariantArray};

use super::record::Outcome;
use crate::files::{Output, WriteError, write_at};

/// Which games leave a screenshot.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Display, EnumMessage, VariantArray)]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum KeepScreenshots {
    /// Every game.
    #[default]
    All,
    /// Those that were not won.
    Failures,
    /// No game.
    None,
}

impl KeepScreenshots {
    pub(crate) fn wants(self, outcome: Outcome) -> bool {
        self == Self::All || (self == Self::Failures && outcome != Outcome::Won)
    }
}

/// Writes a new file in `folder`, named after `parts`, which may hold any text.
pub fn save_new(
    folder: &Path,
    parts: &[String],
    extension: &str,
    bytes: &[u8],
) -> Result<PathBuf, WriteError> {
    let stem = file_stem(parts);
    let save = || {
        fs::create_dir_all(folder)?;
        let mut path = folder.join(format!("{stem}.{extension}"));
        let mut copy = 1;
        let file = loop {
            match File::create_new(&path) {
                Err(cause) if cause.kind() == io::ErrorKind::AlreadyExists => copy += 1,
                created => break created?,
            }
            path.set_file_name(format!("{stem}_{copy}.{extension}"));
        };
        write_at(&file, 0, bytes).inspect_err(|_| drop(fs::remove_file(&path)))?;
        Ok(with_forward_slashes(path))
    };
    save().map_err(Output::Screenshots.error(folder))
}

pub(super) fn file_stem(parts: &[String]) -> String {
    let safe = |part: &String| {
        part.chars().take(40).map(|c| if c.is_ascii_alphanumeric() { c } else { '-' }).collect()
    };
    parts.iter().map(safe).collect::<Vec<String>>().join("_")
}

/// Every system reads `/` as a separator, so the path still holds when a record moves to another.
fn with_forward_slashes(path: PathBuf) -> PathBuf {
    match path.to_str() {
        // Windows takes a path that begins in this way literally.
        Some(text) if cfg!(windows) && !text.starts_with(r"\\?\") => text.replace('\\', "/").into(),
        _ => path,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn never_overwrites_and_never_leaves_the_folder() {
        let folder = tempfile::tempdir().unwrap();
        let parts = ["2026-01-02T03:04:05Z", "daily", "../x"].map(String::from);
        let [first, second] =
            [b"one", b"two"].map(|bytes| save_new(folder.path(), &parts, "png", bytes).unwrap());
        assert_eq!(first, folder.path().join("2026-01-02T03-04-05Z_daily_---x.png"));
        assert!(!second.to_str().unwrap().contains('\\'), "{second:?}");
        assert_eq!([fs::read(first).unwrap(), fs::read(second).unwrap()], [b"one", b"two"]);
    }
}
