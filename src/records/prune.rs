//! Deleting the pictures, pages and timelines of old games.

use std::fs;
use std::path::Path;

use jiff::Timestamp;

use super::error::ResultsError;
use super::screenshots::file_stem;
use super::{Record, reader};

/// Deletes the files of the games that ended before `oldest`, and returns how many. Records stay.
pub fn prune(results: &Path, oldest: Timestamp) -> Result<usize, ResultsError> {
    let mut deleted = 0;
    reader::read(results, |record| {
        if record.timestamp().is_none_or(|time| time >= oldest) {
            return;
        }
        for path in own_files(&record) {
            match fs::remove_file(path) {
                Ok(()) => deleted += 1,
                Err(error) => tracing::warn!("cannot delete {}: {error}", path.display()),
            }
        }
    })?;
    Ok(deleted)
}

/// The record's files that exist under the names that the bot gives them. Anybody can edit a
/// record, so its word alone is not enough.
fn own_files(record: &Record) -> impl Iterator<Item = &Path> {
    let stem = file_stem(&[record.time.clone(), record.level.clone()]);
    let files = [(&record.screenshot, "png"), (&record.html, "html"), (&record.timeline, "log")];
    files.into_iter().filter_map(move |(path, extension)| {
        let path = path.as_deref()?;
        let is_ours = path.file_name()?.to_str()?.starts_with(&stem)
            && path.extension()? == extension
            && path.symlink_metadata().is_ok_and(|file| file.is_file());
        is_ours.then_some(path)
    })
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
        let old =
            Record { html: Some(save("my", "notes", "html")), ..game("2026-01-01T00:00:00Z") };
        let new = game("2026-01-03T00:00:00Z");
        let unnamed = save(&old.time, "weekly", "png");
        let results = folder.path().join("results.jsonl");
        fs::write(&results, [old.line(), new.line()].concat()).unwrap();

        let oldest = "2026-01-02T00:00:00Z".parse().unwrap();
        assert_eq!([(); 2].map(|()| prune(&results, oldest).unwrap()), [2, 0]);
        let kept = [old.html, new.screenshot, new.timeline, Some(unnamed)];
        assert!(kept.iter().flatten().all(|path| path.is_file()));
    }
}
