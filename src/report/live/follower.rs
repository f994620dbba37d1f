//! Keeps an overview up to date with a results file, by reading only what has been added to it.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;
use std::time::SystemTime;

use crate::lock::is_at;
use crate::records::reader;
use crate::report::overview::Overview;

#[derive(Default)]
pub struct Follower {
    overview: Overview,
    read: Option<ReadSoFar>,
}

struct ReadSoFar {
    file: File,
    length: u64,
    modified: SystemTime,
    /// The last bytes, by which a file that has only grown is told from one that was edited.
    tail: Vec<u8>,
}

impl Follower {
    /// A file that is missing has no games. For one that cannot be read, the overview says why.
    pub fn update(&mut self, path: &Path) -> &Overview {
        match self.try_update(path) {
            Ok(()) => {}
            Err(error) if error.kind() == io::ErrorKind::NotFound => *self = Self::default(),
            Err(error) => *self = Self { overview: Overview::of_error(&error), read: None },
        }
        &self.overview
    }

    fn try_update(&mut self, path: &Path) -> io::Result<()> {
        let mut file = File::open(path)?;
        let metadata = file.metadata()?;
        let length = metadata.len();
        let modified = metadata.modified()?;
        let start = match self.read.as_ref().filter(|read| is_at(&read.file, path)) {
            Some(read) if read.length == length && read.modified == modified => return Ok(()),
            Some(read)
                if self.overview.records > 0
                    && read.length < length
                    && read.tail.ends_with(b"\n")
                    && read.tail == tail(&file, read.length)? =>
            {
                read.length
            }
            _ => 0,
        };
        file.seek(SeekFrom::Start(start))?;
        let text = (&file).take(length - start);
        let bad_lines = if start == 0 {
            self.overview = Overview::default();
            reader::read_whole(text, |record| self.overview.add(record, |_| {}))
        } else {
            reader::read_added(text, |record| self.overview.add(record, |_| {}))
        };
        match bad_lines {
            Ok(bad_lines) => self.overview.unreadable += bad_lines.count,
            // A file with a fault counts as read too, or each visit would parse it again.
            Err(error) => self.overview = Overview::of_error(&error),
        }
        self.read = Some(ReadSoFar { tail: tail(&file, length)?, file, length, modified });
        Ok(())
    }
}

fn tail(mut file: &File, end: u64) -> io::Result<Vec<u8>> {
    let mut bytes = vec![0; end.min(1024) as usize];
    file.seek(SeekFrom::Start(end - bytes.len() as u64))?;
    file.read_exact(&mut bytes)?;
    Ok(bytes)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_reads_what_is_added_and_starts_again_after_an_edit() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let won = "{\"format\":1,\"level\":\"daily\",\"outcome\":\"won\"}\n";
        let lost = won.replace("won", "rejected");
        let mut follower = Follower::default();
        for (text, wins, games) in [
            (won.repeat(50), 50, 50),
            // The first line is not read again, so a change that keeps its length goes unseen.
            (won.replace("won", "???") + &won.repeat(49) + &lost, 50, 51),
            (won.to_owned() + &won[..9], 1, 1),
            (won.repeat(2), 2, 2),
            (lost.repeat(3), 0, 3),
            (String::new(), 0, 0),
        ] {
            std::fs::write(&file, text).unwrap();
            let total = follower.update(file.path()).summary.total().tally;
            assert_eq!((total.wins, total.games), (wins, games));
        }
    }

    #[test]
    fn a_file_that_cannot_be_read_says_why_until_it_is_mended() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("results.jsonl");
        let won = r#"{"format":1,"level":"daily","outcome":"won"}"#;
        let mut follower = Follower::default();
        assert_eq!(follower.update(&path).error, None);

        for (text, cause) in [
            (format!("[{won},\n"), "list is damaged or cut off"),
            ("level,outcome\ndaily,won\n".into(), "line 1 is not whole JSON"),
        ] {
            std::fs::write(&path, text).unwrap();
            let overview = follower.update(&path);
            assert!(overview.error.as_ref().unwrap().contains(cause), "{:?}", overview.error);
            assert_eq!(overview.records, 0);
        }

        std::fs::write(&path, format!("[{won}]\n{won}\n")).unwrap();
        let overview = follower.update(&path);
        assert_eq!((overview.records, &overview.error), (2, &None));
    }
}
