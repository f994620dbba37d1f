//! The hidden file beside the results file in which a bot keeps its state.
//!
//! The bot holds the file's lock for as long as it lives. The file is padded and written in place,
//! so that it can still tell of a disk that is full.

use std::fs::{self, File};
use std::io;
use std::path::PathBuf;
use std::time::Duration;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::Store;
use crate::files::{open_or_create, read_limited, write_at};
use crate::lock::{WriterLock, is_at};

/// How many characters of a fault's message are stored. It may quote a page of any length.
pub const MAX_STORED_MESSAGE: usize = 600;
/// The room that the file keeps for the state to grow in, once the disk has none.
const SPARE_BYTES: usize = 8 << 10;
const BLOCK_BYTES: usize = 4 << 10;
const MAX_SIZE: usize = 1 << 20;
/// A reader can meet a write, and a bot that starts can meet a reader's test of the lock.
const TRIES: usize = 5;
const MOMENT: Duration = Duration::from_millis(20);

pub struct StateFile {
    store: Store,
    pub name: String,
    lock: Option<WriterLock<Box<File>>>,
}

impl StateFile {
    pub fn new(store: &Store, name: String) -> Self {
        Self { store: store.clone(), name, lock: None }
    }

    pub fn path(&self) -> PathBuf {
        self.store.hidden(&self.name, "status")
    }

    /// Locks the file that is at the path now. It gives [`io::ErrorKind::WouldBlock`] if another
    /// bot has it.
    pub fn take(&mut self) -> io::Result<&File> {
        let path = self.path();
        if !self.lock.as_ref().is_some_and(|lock| is_at(lock.file(), &path)) {
            let file = open_or_create(&path)?;
            let lock = retry(|| WriterLock::try_take(Box::new(file.try_clone()?)))?;
            // One that has been moved away must not tell of a dead bot.
            self.lock.replace(lock).map(|moved| moved.file().set_len(0));
        }
        Ok(self.lock.as_ref().expect("it has been taken").file())
    }

    /// Whether a live bot has it.
    pub fn is_taken(&self) -> bool {
        let locked = File::open(self.path()).and_then(|file| WriterLock::try_take(&file).map(drop));
        locked.is_err_and(|error| error.kind() == io::ErrorKind::WouldBlock)
    }

    /// `None` if it is empty. One that cannot be read gets a warning too.
    pub fn read<T: DeserializeOwned>(&self) -> Option<T> {
        let path = self.path();
        let state =
            retry(|| match File::open(&path).and_then(|file| read_limited(file, MAX_SIZE)) {
                Err(_) if !path.exists() => Ok(None),
                Ok(json) if json.trim_ascii().is_empty() => Ok(None),
                json => Ok(serde_json::from_slice(&json?)?),
            });
        state.unwrap_or_else(|error| {
            tracing::warn!("cannot read {}, so that state is lost: {error}", path.display());
            None
        })
    }

    pub fn write(&mut self, state: &impl Serialize) -> io::Result<()> {
        let file = self.take()?;
        let mut json = serde_json::to_vec(state)?;
        let length = file.metadata()?.len() as usize;
        let wanted = (json.len() + SPARE_BYTES).next_multiple_of(BLOCK_BYTES).max(length);
        // The file grows first, so that a write which does not fit leaves the old state whole.
        match write_at(file, length as u64, &vec![b' '; wanted - length]) {
            Ok(()) => json.resize(wanted, b' '),
            Err(_) if json.len() <= length => json.resize(length, b' '),
            Err(error) => return Err(error),
        }
        write_at(file, 0, &json)
    }

    /// Returns once what was written would outlast a power cut.
    pub fn sync(&self) -> io::Result<()> {
        self.lock.iter().try_for_each(|lock| lock.file().sync_data())
    }

    /// Makes this file, which no bot has, the state that `other` is to have.
    pub fn move_to(self, other: &Self) -> io::Result<()> {
        fs::rename(self.path(), other.path())
    }

    /// Does nothing if another bot has it.
    pub fn remove(mut self) {
        let _ = self.take().map(drop).and_then(|()| fs::remove_file(self.path()));
    }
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::files::LARGEST_WRITE;

    #[test]
    fn a_state_of_any_size_has_room_to_grow_on_a_full_disk() {
        let folder = tempfile::tempdir().unwrap();
        let mut file = StateFile::new(&Store::new(&folder.path().join("results")), "bot".into());
        let state = |bytes| "x".repeat(bytes);
        file.write(&state(20_000)).unwrap();
        LARGEST_WRITE.set(Some(0));
        file.write(&state(28_000)).unwrap();
        file.write(&state(40_000)).unwrap_err();
        LARGEST_WRITE.set(None);
        assert_eq!(file.read(), Some(state(28_000)));
    }
}
