//! Deletes the screenshots, saved pages and step logs of old games, for `--keep-days`.

use std::ffi::OsStr;
use std::fs;
use std::path::Path;

use jiff::Timestamp;

use super::error::ResultsError;
use super::screenshots::file_stem;
use super::{Record, reader};

/// Deletes the files of each game in the `results` file that ended before `oldest`, and returns how
/// many files were deleted. The records themselves are kept.
pub fn prune(results: &Path, oldest: Timestamp) -> Result<usize, ResultsError> {
    let mut deleted = 0;
    reader::read(results, |record| {
        let is_old = record.timestamp().is_some_and(|time| time < oldest);
        if !is_old {
            return;
        }
        for path in deletable_files(&record) {
            match fs::remove_file(path) {
                Ok(()) => deleted += 1,
                Err(error) => tracing::warn!("cannot delete {}: {error}", path.display()),
            }
        }
    })?;
    Ok(deleted)
}

/// Returns the existing files that the record names and that still have the name the bot gave them.
/// The name is checked because anybody can edit a record to point at some other file.
fn deletable_files(record: &Record) -> Vec<&Path> {
    let stem = file_stem(&[record.time.clone(), record.level.clone()]);
    let named_files =
        [(&record.screenshot, "png"), (&record.html, "html"), (&record.timeline, "log")];

    let mut files = Vec::new();
    for (path, extension) in named_files {
        if let Some(path) = path
            && has_name(path, &stem, extension)
            && is_regular_file(path)
        {
            files.push(path.as_path());
        }
    }
    files
}

/// Returns whether the file's name begins with `stem` and has the given extension.
fn has_name(path: &Path, stem: &str, extension: &str) -> bool {
    let Some(name) = path.file_name().and_then(OsStr::to_str) else { return false };
    name.starts_with(stem) && path.extension() == Some(OsStr::new(extension))
}

/// Returns whether `path` is an existing file, and not a symbolic link to one.
fn is_regular_file(path: &Path) -> bool {
    path.symlink_metadata().is_ok_and(|metadata| metadata.is_file())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::records::save_new;

    #[test]
    fn only_old_files_that_the_bot_wrote_and_a_record_names_are_deleted() {
        let folder = tempfile::tempdir().unwrap();
        let save = |time: &str, level: &str, extension| {
            save_new(folder.path(), &[time.into(), level.into()], extension, b"").unwrap()
        };
        let game = |time: &str| Record {
            time: time.into(),
            level: "daily".into(),
            screenshot: Some(save(time, "daily", "png")),
            timeline: Some(save(time, "daily", "log")),
            ..Record::default()
        };
        let mut old = game("2026-01-01T00:00:00Z");
        old.html = Some(save("my", "notes", "html"));
        let new = game("2026-01-03T00:00:00Z");
        let in_no_record = save(&old.time, "weekly", "png");
        let results = folder.path().join("results.jsonl");
        fs::write(&results, [old.line(), new.line()].concat()).unwrap();

        // The old game's screenshot and step log are deleted. Its page has a name of the user's.
        let oldest = "2026-01-02T00:00:00Z".parse().unwrap();
        assert_eq!(prune(&results, oldest).unwrap(), 2);
        assert_eq!(prune(&results, oldest).unwrap(), 0, "nothing is left to delete");
        let kept = [old.html, new.screenshot, new.timeline, Some(in_no_record)];
        assert!(kept.iter().flatten().all(|path| path.is_file()));
    }
}
