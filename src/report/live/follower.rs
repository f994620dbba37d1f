//! Keeps the live page's overview up to date with the results file, much as `tail -f` follows a
//! log.
//!
//! If the file has only grown, just the new lines are read. After any other change, the whole file
//! is read again.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;
use std::time::SystemTime;

use crate::lock::is_at;
use crate::records::reader;
use crate::report::overview::Overview;

/// How many bytes at the end of the file are remembered, to detect an edit.
const TAIL_BYTES: u64 = 1024;

/// An overview of a results file, and a note of how much of the file it covers.
#[derive(Default)]
pub struct Follower {
    overview: Overview,
    last_read: Option<Snapshot>,
}

/// The results file as it was when it was last read.
struct Snapshot {
    /// The open file, which shows whether the path has since been given to a different file.
    file: File,
    length: u64,
    modified: SystemTime,
    /// The last bytes of the file. If these have changed, the file was edited and not just appended
    /// to.
    tail: Vec<u8>,
}

/// What has happened to the results file since it was last read.
enum Change {
    Unchanged,
    /// Lines were appended, starting at this offset.
    AppendedAt(u64),
    /// The file was edited or replaced, or has never been read.
    Rewritten,
}

impl Follower {
    /// Brings the overview up to date with the file at `path`, and returns it. A missing file
    /// counts as empty. If the file cannot be read, the overview holds the error.
    pub fn update(&mut self, path: &Path) -> &Overview {
        if let Err(error) = self.try_update(path) {
            let is_missing = error.kind() == io::ErrorKind::NotFound;
            self.overview =
                if is_missing { Overview::default() } else { Overview::of_error(&error) };
            self.last_read = None;
        }
        &self.overview
    }

    fn try_update(&mut self, path: &Path) -> io::Result<()> {
        let mut file = File::open(path)?;
        let metadata = file.metadata()?;
        let length = metadata.len();
        let modified = metadata.modified()?;

        let read = match self.detect_change(path, &file, length, modified)? {
            Change::Unchanged => return Ok(()),
            Change::AppendedAt(offset) => {
                file.seek(SeekFrom::Start(offset))?;
                let new_lines = (&file).take(length - offset);
                reader::read_added(new_lines, |record| self.overview.add(record, |_| {}))
            }
            Change::Rewritten => {
                file.rewind()?;
                self.overview = Overview::default();
                reader::read_whole((&file).take(length), |record| self.overview.add(record, |_| {}))
            }
        };
        match read {
            Ok(bad_lines) => self.overview.unreadable += bad_lines.count,
            Err(error) => self.overview = Overview::of_error(&error),
        }

        // A snapshot is taken even after an error, so that a broken file is not parsed at every
        // visit.
        let tail = read_tail(&file, length)?;
        self.last_read = Some(Snapshot { file, length, modified, tail });
        Ok(())
    }

    /// Compares `file`, which was just opened at `path`, with the snapshot from the last read.
    fn detect_change(
        &self,
        path: &Path,
        file: &File,
        length: u64,
        modified: SystemTime,
    ) -> io::Result<Change> {
        let Some(old) = &self.last_read else { return Ok(Change::Rewritten) };
        if !is_at(&old.file, path) {
            return Ok(Change::Rewritten);
        }
        if length == old.length && modified == old.modified {
            return Ok(Change::Unchanged);
        }

        // Reading can continue where it stopped only if it found records and ended on a whole line.
        let can_continue = self.overview.records > 0 && old.tail.ends_with(b"\n");
        if can_continue && length > old.length && read_tail(file, old.length)? == old.tail {
            Ok(Change::AppendedAt(old.length))
        } else {
            Ok(Change::Rewritten)
        }
    }
}

/// Reads up to [`TAIL_BYTES`] bytes that come just before the offset `end`.
fn read_tail(mut file: &File, end: u64) -> io::Result<Vec<u8>> {
    let length = end.min(TAIL_BYTES);
    let mut bytes = vec![0; length as usize];
    file.seek(SeekFrom::Start(end - length))?;
    file.read_exact(&mut bytes)?;
    Ok(bytes)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn appended_lines_are_read_alone_and_an_edited_file_is_read_again() {
        let won = "{\"format\":1,\"level\":\"daily\",\"outcome\":\"won\"}\n";
        let lost = won.replace("won", "rejected");
        let file = tempfile::NamedTempFile::new().unwrap();
        let mut follower = Follower::default();
        let mut score_after_writing = |text: String| {
            std::fs::write(&file, text).unwrap();
            let total = follower.update(file.path()).summary.total().tally;
            format!("won {} of {}", total.wins, total.games)
        };
        assert_eq!(score_after_writing(won.repeat(50)), "won 50 of 50");

        // A loss is appended, and the first win is spoiled without changing its length. That win
        // still counts, which proves that only the new line was read.
        let spoiled = won.replace("won", "???");
        assert_eq!(score_after_writing(spoiled + &won.repeat(49) + &lost), "won 50 of 51");

        // The file shrinks and ends in half a line, and then that line is completed.
        assert_eq!(score_after_writing(won.to_owned() + &won[..9]), "won 1 of 1");
        assert_eq!(score_after_writing(won.repeat(2)), "won 2 of 2");

        // The file grows but has different contents, and then it is emptied.
        assert_eq!(score_after_writing(lost.repeat(3)), "won 0 of 3");
        assert_eq!(score_after_writing(String::new()), "won 0 of 0");
    }

    #[test]
    fn the_overview_of_a_broken_file_has_an_error_until_the_file_is_repaired() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("results.jsonl");
        let won = r#"{"format":1,"level":"daily","outcome":"won"}"#;
        let mut follower = Follower::default();
        assert_eq!(follower.update(&path).error, None, "a missing file is not an error");

        for (text, cause) in [
            (format!("[{won},\n"), "list is damaged or cut off"),
            ("level,outcome\ndaily,won\n".into(), "line 1 is not valid JSON"),
        ] {
            std::fs::write(&path, text).unwrap();
            let overview = follower.update(&path);
            assert!(overview.error.as_ref().unwrap().contains(cause), "{:?}", overview.error);
            assert_eq!(overview.records, 0);
        }

        std::fs::write(&path, format!("[{won}]\n{won}\n")).unwrap();
        let overview = follower.update(&path);
        assert_eq!(overview.error, None);
        assert_eq!(overview.records, 2);
    }
}
