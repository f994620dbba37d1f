//! The hidden `.status` file beside the results file, in which a bot keeps its state as JSON.
//!
//! The bot holds the file's lock for as long as it runs, so other processes can see whether it is
//! alive. The JSON is padded with spaces and overwritten in place. That way the state can still be
//! written, and can report the problem, when the disk is full.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::Store;
use crate::files::{open_or_create, read_limited, write_at};
use crate::lock::{WriterLock, is_at};

/// The most characters of an error message that are stored. A limit is needed because a message may
/// quote a web page of any length.
pub const MAX_STORED_MESSAGE: usize = 600;
/// The padding after the JSON, into which the state can grow when the disk is full.
const SPARE_BYTES: usize = 8 << 10;
/// The file's length is rounded up to a multiple of this size, which is a typical disk block.
const BLOCK_BYTES: usize = 4 << 10;
/// A file that is larger than this is not read.
const MAX_FILE_BYTES: usize = 1 << 20;
/// How many times [`retry`] runs an operation before it returns the error.
const MAX_TRIES: usize = 5;
const RETRY_DELAY: Duration = Duration::from_millis(20);

/// The state file of one bot. The file need not exist, and is not locked until [`Self::take`].
pub struct StateFile {
    store: Store,
    /// The part of the file's name that identifies the bot, such as `schedule-2cc2dea5`.
    pub name: String,
    /// The open file and its lock, once this process has taken it.
    lock: Option<WriterLock<Box<File>>>,
}

impl StateFile {
    pub fn new(store: &Store, name: String) -> Self {
        Self { store: store.clone(), name, lock: None }
    }

    pub fn path(&self) -> PathBuf {
        self.store.hidden_path(&self.name, "status")
    }

    /// Locks and returns the file that is at the path now, creating it if it is missing. Fails with
    /// [`io::ErrorKind::WouldBlock`] if another bot holds the lock.
    pub fn take(&mut self) -> io::Result<&File> {
        let path = self.path();
        let holds_current_file = self.lock.as_ref().is_some_and(|lock| is_at(lock.file(), &path));
        if !holds_current_file {
            let file = open_or_create(&path)?;
            let lock = retry(|| WriterLock::try_take(Box::new(file.try_clone()?)))?;
            if let Some(old_lock) = self.lock.replace(lock) {
                // The file that was held before has been moved away. It is emptied, because a state
                // without a lock would look like that of a bot that has died.
                let _ = old_lock.file().set_len(0);
            }
        }
        Ok(self.lock.as_ref().expect("the lock has been taken").file())
    }

    /// Returns whether a running bot holds the file's lock.
    pub fn is_taken(&self) -> bool {
        let Ok(file) = File::open(self.path()) else { return false };
        WriterLock::try_take(&file).is_err_and(|error| error.kind() == io::ErrorKind::WouldBlock)
    }

    /// Reads the state. Returns `None` if the file is missing, empty or unreadable, and logs a
    /// warning if it is unreadable.
    pub fn read<T: DeserializeOwned>(&self) -> Option<T> {
        let path = self.path();
        match retry(|| read_json(&path)) {
            Ok(state) => state,
            Err(error) => {
                tracing::warn!("cannot read {}, so that state is lost: {error}", path.display());
                None
            }
        }
    }

    /// Overwrites the file with `state`, taking the lock first if necessary.
    pub fn write(&mut self, state: &impl Serialize) -> io::Result<()> {
        let file = self.take()?;
        let mut json = serde_json::to_vec(state)?;
        let old_length = file.metadata()?.len() as usize;
        let padded_length = (json.len() + SPARE_BYTES).next_multiple_of(BLOCK_BYTES);
        let wanted_length = padded_length.max(old_length);

        // The file is extended before it is overwritten, so that a full disk leaves the old state
        // intact. If the file cannot grow, the new state may still fit in the old padding.
        let extension = vec![b' '; wanted_length - old_length];
        let new_length = match write_at(file, old_length as u64, &extension) {
            Ok(()) => wanted_length,
            Err(_) if json.len() <= old_length => old_length,
            Err(error) => return Err(error),
        };

        json.resize(new_length, b' ');
        write_at(file, 0, &json)
    }

    /// Flushes the file to disk, so that the state survives a power cut.
    pub fn sync(&self) -> io::Result<()> {
        match &self.lock {
            Some(lock) => lock.file().sync_data(),
            None => Ok(()),
        }
    }

    /// Renames this file to the path of `other`. No running bot may be holding this file.
    pub fn move_to(self, other: &Self) -> io::Result<()> {
        fs::rename(self.path(), other.path())
    }

    /// Deletes the file, unless another bot holds its lock.
    pub fn remove(mut self) {
        if self.take().is_ok() {
            let _ = fs::remove_file(self.path());
        }
    }
}

/// Parses the JSON file at `path`. Returns `None` if the file is missing or blank.
fn read_json<T: DeserializeOwned>(path: &Path) -> io::Result<Option<T>> {
    let json = match File::open(path).and_then(|file| read_limited(file, MAX_FILE_BYTES)) {
        Ok(json) => json,
        Err(error) => return if path.exists() { Err(error) } else { Ok(None) },
    };
    if json.trim_ascii().is_empty() {
        return Ok(None);
    }
    Ok(serde_json::from_slice(&json)?)
}

/// Runs `operation`, and retries it a few times if it fails.
///
/// Brief failures are normal. A reader can see a half-written state, and a bot that is starting can
/// find the lock held for an instant by another process's [`StateFile::is_taken`].
fn retry<T>(mut operation: impl FnMut() -> io::Result<T>) -> io::Result<T> {
    for _ in 1..MAX_TRIES {
        if let Ok(value) = operation() {
            return Ok(value);
        }
        std::thread::sleep(RETRY_DELAY);
    }
    operation()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::files::SIMULATED_FREE_SPACE;

    #[test]
    fn on_a_full_disk_the_state_can_grow_into_the_padding_and_no_further() {
        let folder = tempfile::tempdir().unwrap();
        let mut file = StateFile::new(&Store::new(&folder.path().join("results")), "bot".into());
        let first_state = "x".repeat(20_000);
        let within_padding = "x".repeat(28_000);
        let beyond_padding = "x".repeat(40_000);
        file.write(&first_state).unwrap();

        // A limit of 0 simulates a full disk, on which no file can grow.
        SIMULATED_FREE_SPACE.set(Some(0));
        file.write(&within_padding).unwrap();
        file.write(&beyond_padding).unwrap_err();
        SIMULATED_FREE_SPACE.set(None);

        assert_eq!(file.read(), Some(within_padding));
    }
}
