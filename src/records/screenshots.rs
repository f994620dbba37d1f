//! Saves a game's files in the screenshots folder: its screenshot, and for a failed game also its
//! HTML page and its step log.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use strum::{Display, EnumMessage, VariantArray};

use super::record::Outcome;
use crate::files::{Output, WriteError, write_at};

/// The most characters that one part of a file's name may have.
const MAX_PART_CHARACTERS: usize = 40;

/// Which games get a screenshot saved.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Display, EnumMessage, VariantArray)]
#[strum(serialize_all = "lowercase")]
#[non_exhaustive]
pub enum KeepScreenshots {
    /// Every game.
    #[default]
    All,
    /// Only the games that were not won.
    Failures,
    /// No game.
    None,
}

impl KeepScreenshots {
    /// Returns whether a game with this outcome should get a screenshot.
    pub(crate) fn wants(self, outcome: Outcome) -> bool {
        match self {
            Self::All => true,
            Self::Failures => outcome != Outcome::Won,
            Self::None => false,
        }
    }
}

/// Writes `bytes` to a new file in `folder`, and returns its path. The file's name is made from
/// `parts`, which may hold any text. An existing file is never overwritten.
pub fn save_new(
    folder: &Path,
    parts: &[String],
    extension: &str,
    bytes: &[u8],
) -> Result<PathBuf, WriteError> {
    let to_write_error = Output::Screenshots.error(folder);
    fs::create_dir_all(folder).map_err(&to_write_error)?;
    let (file, path) =
        create_with_free_name(folder, &file_stem(parts), extension).map_err(&to_write_error)?;

    if let Err(error) = write_at(&file, 0, bytes) {
        let _ = fs::remove_file(&path);
        return Err(to_write_error(error));
    }
    Ok(with_forward_slashes(path))
}

/// Creates the file `STEM.EXTENSION` in `folder`. If that name is taken, `STEM_2.EXTENSION` is
/// tried, then `STEM_3.EXTENSION`, and so on.
fn create_with_free_name(
    folder: &Path,
    stem: &str,
    extension: &str,
) -> io::Result<(File, PathBuf)> {
    let mut path = folder.join(format!("{stem}.{extension}"));
    let mut number = 1;
    loop {
        match File::create_new(&path) {
            Ok(file) => return Ok((file, path)),
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {
                number += 1;
                path.set_file_name(format!("{stem}_{number}.{extension}"));
            }
            Err(error) => return Err(error),
        }
    }
}

/// Joins `parts` with underscores into a safe file name, without an extension.
pub(super) fn file_stem(parts: &[String]) -> String {
    let safe_parts: Vec<String> = parts.iter().map(|part| sanitize(part)).collect();
    safe_parts.join("_")
}

/// Shortens one part of a file's name, and replaces everything but ASCII letters and digits with
/// `-`.
fn sanitize(part: &str) -> String {
    part.chars()
        .take(MAX_PART_CHARACTERS)
        .map(|character| if character.is_ascii_alphanumeric() { character } else { '-' })
        .collect()
}

/// Replaces the backslashes of a Windows path with `/`, which every system accepts. So the path in
/// a record still works when the results are copied to another system.
fn with_forward_slashes(path: PathBuf) -> PathBuf {
    let Some(text) = path.to_str() else { return path };
    // Windows does not accept `/` in a verbatim path, which begins with `\\?\`.
    let is_verbatim = text.starts_with(r"\\?\");
    if cfg!(windows) && !is_verbatim { text.replace('\\', "/").into() } else { path }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_saved_file_overwrites_nothing_and_stays_inside_the_folder() {
        let folder = tempfile::tempdir().unwrap();
        let parts = ["2026-01-02T03:04:05Z", "daily", "../x"].map(String::from);
        let first = save_new(folder.path(), &parts, "png", b"one").unwrap();
        let second = save_new(folder.path(), &parts, "png", b"two").unwrap();

        assert_eq!(first, folder.path().join("2026-01-02T03-04-05Z_daily_---x.png"));
        assert!(!second.to_str().unwrap().contains('\\'), "{second:?}");
        assert_eq!(fs::read(first).unwrap(), b"one");
        assert_eq!(fs::read(second).unwrap(), b"two");
    }
}
