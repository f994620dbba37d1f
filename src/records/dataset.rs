//! The file in which the `collect` command gathers boards.
//!
//! A dataset is a text file of *plain grids*: each board is written with one character for each
//! cell and one line for each row, and a blank line separates two boards. A file in any other
//! format is never appended to, because a grid at its end would corrupt it.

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

/// An open dataset file, and the boards that are known to be in it.
pub struct Dataset {
    journal: Journal,
    boards: HashSet<Board>,
    /// The file's stamp after this run's latest write. A large file is slow to parse, so its format
    /// is checked again only if the stamp shows that another program has changed it.
    last_written: Option<Stamp>,
}

/// The error for a file that is not a dataset of plain grids.
#[derive(Debug, thiserror::Error)]
#[error("{0}, so nothing is added to it")]
pub struct NotADataset(ParseError);

/// A file's length and modification time, which show whether the file has been changed.
#[derive(PartialEq)]
struct Stamp {
    length: u64,
    modified: SystemTime,
}

impl Dataset {
    /// Opens the dataset at `path` and reads its boards. A missing file is created.
    pub fn open(path: &Path) -> Result<Self, WriteError> {
        let boards = read_boards(path).map_err(Output::Product.error(path))?;
        let journal = Journal::open(path).map_err(Output::Product.error(path))?;
        Ok(Self { journal, boards, last_written: None })
    }

    pub fn contains(&self, board: &Board) -> bool {
        self.boards.contains(board)
    }

    /// Returns how many distinct boards have the width and height of `level`.
    pub fn count(&self, level: Level) -> u64 {
        let size = level.size().dimensions();
        self.boards.iter().filter(|board| (board.width(), board.height()) == size).count() as u64
    }

    /// Appends a board. Fails if another program has rewritten the file in a different format.
    pub fn add(&mut self, board: &Board) -> Result<(), WriteError> {
        let path = self.journal.path().to_owned();
        let added = self.journal.add(board.to_string().as_bytes(), |file| {
            let may_have_changed = self.last_written != Some(Stamp::of(&path)?);
            if may_have_changed {
                // The file is parsed only to check its format.
                parse_dataset(&file.read_all(MAX_BYTES)?)?;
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

/// Makes a file that is not empty end with a blank line, which separates it from the next board.
fn end_with_blank_line(file: &Locked<'_>) -> io::Result<()> {
    match file.tail(2)?[..] {
        [] | [b'\n', b'\n'] => Ok(()),
        [.., b'\n'] => file.append(b"\n"),
        _ => file.append(b"\n\n"),
    }
}

/// Returns the boards of the dataset at `path`. A missing file has no boards.
fn read_boards(path: &Path) -> io::Result<HashSet<Board>> {
    if !path.is_file() {
        return Ok(HashSet::new());
    }
    let bytes = read_limited(File::open(path)?, MAX_BYTES)?;
    Ok(parse_dataset(&bytes)?)
}

/// Parses the contents of a dataset. Fails unless another plain grid can be appended to them.
fn parse_dataset(bytes: &[u8]) -> Result<HashSet<Board>, NotADataset> {
    if bytes.trim_ascii().is_empty() {
        return Ok(HashSet::new());
    }

    let entries = parse_entries(bytes).map_err(NotADataset)?;
    let entry_count = entries.len();
    let mut boards = HashSet::new();
    for entry in entries {
        boards.insert(entry.into_board().map_err(NotADataset)?);
    }

    // A zero byte means that the file is binary or UTF-16.
    if bytes.contains(&0) || !can_take_another_grid(bytes, entry_count) {
        return Err(NotADataset(ParseError::new("it is not a text file of plain grids in UTF-8")));
    }
    Ok(boards)
}

/// Appends a sample grid to a copy of a file that has `entry_count` entries. Returns whether the
/// copy then parses as exactly one more entry, with every entry a plain grid.
fn can_take_another_grid(bytes: &[u8], entry_count: usize) -> bool {
    let with_sample = [bytes, b"\n\n...\n...\n"].concat();
    let Ok(entries) = parse_entries(&with_sample) else { return false };
    entries.len() == entry_count + 1 && entries.iter().all(|entry| entry.is_plain_grid)
}

/// Splits a file in any board format into entries, one for each board.
fn parse_entries(bytes: &[u8]) -> Result<Vec<Entry>, ParseError> {
    read_entries(bytes, &Symbols::default(), &Selectors::default())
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

        let json_array: &[u8] = b"[[[6,6],[6,1]]]";
        let game_id = b"2x2:c1\n";
        let utf16_grid = b"\xFF\xFE.\0.\0\n\0.\x001\0";
        for other_form in [json_array, game_id, utf16_grid] {
            fs::write(&file, other_form).unwrap();
            let error = dataset.add(&board).unwrap_err();
            assert!(error.to_string().contains("nothing is added"), "{error}");
            assert_eq!(fs::read(&file).unwrap(), other_form);
        }

        // Once the file holds plain grids again, the board is appended after a blank line.
        fs::write(&file, "# mine\n.#\n..").unwrap();
        dataset.add(&board).unwrap();
        assert_eq!(fs::read_to_string(&file).unwrap(), "# mine\n.#\n..\n\n..\n.1\n");
    }
}
