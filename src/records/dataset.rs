//! The file of plain grids that `collect` adds to.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::Path;
use std::time::SystemTime;

use lightup_core::formats::{Entry, MAX_BYTES, ParseError, Symbols};
use lightup_core::{Board, Level};

use super::journal::{Journal, Locked};
use crate::files::{Output, WriteError, read_limited};
use crate::input::read_entries;
use crate::site::Selectors;

/// A file of plain grids, and the boards in it.
pub struct Dataset {
    journal: Journal,
    boards: HashSet<Board>,
    /// The file as this run last left it. A large file is slow to parse, so it is checked again
    /// only when somebody else has changed it.
    last_written: Option<Stamp>,
}

/// Why a grid cannot be added to a file.
#[derive(Debug, thiserror::Error)]
#[error("{0}, so nothing is added to it")]
pub struct NotADataset(ParseError);

/// What changes whenever a file is written to.
#[derive(PartialEq)]
struct Stamp {
    length: u64,
    modified: SystemTime,
}

impl Dataset {
    pub fn open(path: &Path) -> Result<Self, WriteError> {
        let open = || {
            let mut boards = HashSet::new();
            if path.is_file() {
                boards = known_boards(&read_limited(File::open(path)?, MAX_BYTES)?)?;
            }
            Ok(Self { journal: Journal::open(path)?, boards, last_written: None })
        };
        open().map_err(Output::Product.error(path))
    }

    pub fn contains(&self, board: &Board) -> bool {
        self.boards.contains(board)
    }

    /// How many distinct boards have the size of `level`.
    pub fn count(&self, level: Level) -> u64 {
        let fits = |board: &&Board| (board.width(), board.height()) == level.size().dimensions();
        self.boards.iter().filter(fits).count() as u64
    }

    /// Adds a board, if the file is one of plain grids at this moment.
    pub fn add(&mut self, board: &Board) -> Result<(), WriteError> {
        let path = self.journal.path().to_owned();
        let added = self.journal.add(board.to_string().as_bytes(), |file| {
            if self.last_written != Some(Stamp::of(&path)?) {
                known_boards(&file.read_all(MAX_BYTES)?)?;
            }
            end_with_blank_line(file)
        });
        added.map_err(Output::Product.error(&path))?;
        self.last_written = Stamp::of(&path).ok();
        self.boards.insert(board.clone());
        Ok(())
    }
}

impl Stamp {
    fn of(path: &Path) -> io::Result<Self> {
        let metadata = fs::metadata(path)?;
        Ok(Self { length: metadata.len(), modified: metadata.modified()? })
    }
}

impl From<NotADataset> for io::Error {
    fn from(error: NotADataset) -> Self {
        Self::new(ErrorKind::InvalidData, error)
    }
}

/// A blank line goes between boards.
fn end_with_blank_line(file: &Locked<'_>) -> io::Result<()> {
    match file.tail(2)?[..] {
        [] | [b'\n', b'\n'] => Ok(()),
        [.., b'\n'] => file.append(b"\n"),
        _ => file.append(b"\n\n"),
    }
}

/// The boards in a file, which must be plain grids, and stay so when another is added.
fn known_boards(bytes: &[u8]) -> Result<HashSet<Board>, NotADataset> {
    if bytes.trim_ascii().is_empty() {
        return Ok(HashSet::new());
    }
    let read = |bytes: &[u8]| read_entries(bytes, &Symbols::default(), &Selectors::default());
    let entries = read(bytes).map_err(NotADataset)?;
    let is_plain = |entry: &Entry| entry.is_plain_grid;
    let can_grow = read(&[bytes, b"\n\n...\n...\n"].concat())
        .is_ok_and(|longer| longer.len() == entries.len() + 1 && longer.iter().all(is_plain));
    let boards: Result<HashSet<Board>, ParseError> =
        entries.into_iter().map(Entry::into_board).collect();
    let boards = boards.map_err(NotADataset)?;
    if !can_grow || bytes.contains(&0) {
        return Err(NotADataset(ParseError::new("it is not a text file of plain grids in UTF-8")));
    }
    Ok(boards)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_that_is_rewritten_in_another_form_during_a_run_is_left_alone() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let board: Board = "2x2:c1".parse().unwrap();
        let mut dataset = Dataset::open(file.path()).unwrap();
        dataset.add(&board).unwrap();

        for other_form in [&b"[[[6,6],[6,1]]]"[..], b"2x2:c1\n", b"\xFF\xFE.\0.\0\n\0.\x001\0"] {
            fs::write(&file, other_form).unwrap();
            let error = dataset.add(&board).unwrap_err();
            assert!(error.to_string().contains("nothing is added"), "{error}");
            assert_eq!(fs::read(&file).unwrap(), other_form);
        }

        fs::write(&file, "# mine\n.#\n..").unwrap();
        dataset.add(&board).unwrap();
        assert_eq!(fs::read_to_string(&file).unwrap(), "# mine\n.#\n..\n\n..\n.1\n");
    }
}
