//! The hidden file beside the results file in which a bot keeps its state.
//!
//! The bot holds the file's lock for as long as it lives. The file is padded and written in place,
//! so that it can still tell of a disk that is full.

use std::fs::File;
use std::io::{self, Seek, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::state::State;
use crate::files::{open_or_create, read_limited};
use crate::lock::WriterLock;

const PADDED_SIZE: u64 = 8 << 10;
const MAX_SIZE: usize = 1 << 20;
/// A reader can meet a write, and a bot that starts can meet a reader's test of the lock.
const TRIES: usize = 5;
const MOMENT: Duration = Duration::from_millis(20);

pub struct StateFile(WriterLock<Box<File>>);

impl StateFile {
    /// Takes the file of this `name`. It gives [`io::ErrorKind::WouldBlock`] if another bot has it.
    pub fn open(results: &Path, name: &str) -> io::Result<(Self, State)> {
        let results = real_path(results);
        let path = results.with_file_name(format!("{}{name}.status", prefix(&results)));
        let lock = retry(|| WriterLock::try_take(Box::new(open_or_create(&path)?)))?;
        Ok((Self(lock), read(&path).unwrap_or_default()))
    }

    pub fn write(&self, state: &State) -> io::Result<()> {
        let mut file = self.0.file();
        let mut json = serde_json::to_vec(state)?;
        let size = file.metadata()?.len().max(PADDED_SIZE) as usize;
        json.resize(size.max(json.len()), b' ');
        file.rewind()?;
        file.write_all(&json)
    }

    /// Returns once what was written would outlast a power cut.
    pub fn sync(&self) -> io::Result<()> {
        self.0.file().sync_data()
    }

    /// The state of each bot that has played into `results`, and whether that bot is alive.
    pub fn read_all(results: &Path) -> Vec<(State, bool)> {
        let results = real_path(results);
        let prefix = prefix(&results);
        let entries = results.with_file_name(".").read_dir().into_iter().flatten().flatten();
        let read_entry = |entry: std::fs::DirEntry| {
            let file_name = entry.file_name().into_string().ok()?;
            let name = file_name.strip_prefix(&prefix)?.strip_suffix(".status")?;
            let path = Some(entry.path()).filter(|_| !name.contains('.'))?;
            let locked = WriterLock::try_take(&File::open(&path).ok()?).map(drop);
            let is_alive = locked.is_err_and(|error| error.kind() == io::ErrorKind::WouldBlock);
            Some((retry(|| read(&path)).ok()?, is_alive))
        };
        entries.filter_map(read_entry).collect()
    }
}

fn real_path(results: &Path) -> PathBuf {
    results.canonicalize().unwrap_or_else(|_| results.into())
}

fn prefix(results: &Path) -> String {
    format!(".{}.", results.file_name().unwrap_or_default().to_string_lossy())
}

fn read(path: &Path) -> io::Result<State> {
    Ok(serde_json::from_slice(&read_limited(File::open(path)?, MAX_SIZE)?)?)
}

fn retry<T>(mut access: impl FnMut() -> io::Result<T>) -> io::Result<T> {
    for _ in 1..TRIES {
        if let Ok(value) = access() {
            return Ok(value);
        }
        std::thread::sleep(MOMENT);
    }
    access()
}
