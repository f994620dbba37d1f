//! Finds the results file and the files that are kept beside it.
//!
//! For a results file called `results.jsonl`, the files beside it are:
//!
//! - `.results.jsonl.NAME.lock`, which keeps two runs from playing the same games;
//! - `.results.jsonl.NAME.status`, which holds the state of one bot;
//! - `.results.jsonl.NAME.refusal`, which holds a site's latest block or challenge;
//! - `results.jsonl.NAME.pending`, which holds a record that is not yet in the results file.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};

use lightup_core::Level;

use super::reader::{self, BadLines};
use super::results::ResultsFile;
use super::{BatchKey, Record, Refusal, ResultsError, StateFile};
use crate::files::{Output, read_limited};
use crate::lock::LockFile;

/// A refusal file that is larger than this is ignored.
const MAX_REFUSAL_BYTES: usize = 1 << 20;

/// The location of a results file and the files beside it.
///
/// A store holds only the path that the user gave, and resolves that path at each use. So it still
/// finds the right files after a folder is renamed or a symbolic link is changed.
#[derive(Clone, Debug)]
pub struct Store(PathBuf);

impl Store {
    pub fn new(results: &Path) -> Self {
        Self(results.into())
    }

    /// Returns the path of the results file, as the user gave it.
    pub fn path(&self) -> &Path {
        &self.0
    }

    /// Checks that records can be appended and that the file system supports locks. The check
    /// changes no file.
    pub fn check(&self) -> Result<(), ResultsError> {
        ResultsFile::check(&self.0)?;

        let real_path = self.real_path();
        let folder = real_path.ancestors().find(|folder| folder.is_dir()).unwrap_or(Path::new("."));
        if let Ok(trial_file) = tempfile::tempfile_in(folder)
            && let Err(TryLockError::Error(cause)) = trial_file.try_lock()
        {
            return Err(ResultsError::NoLocks { path: self.0.clone(), cause });
        }
        Ok(())
    }

    /// Calls `on_record` for each game that was played on `site`, and returns the lines that could
    /// not be read. A missing results file counts as empty.
    pub fn read_site(
        &self,
        site: &str,
        mut on_record: impl FnMut(Record),
    ) -> Result<BadLines, ResultsError> {
        if !self.0.is_file() {
            return Ok(BadLines::default());
        }
        reader::read(&self.0, |record| {
            if record.site == site {
                on_record(record);
            }
        })
    }

    /// Returns the latest refusal by the batch's site, or `None` if its file is missing or
    /// unreadable.
    pub fn refusal(&self, key: &BatchKey) -> Option<Refusal> {
        let file = File::open(self.refusal_path(key)).ok()?;
        let json = read_limited(file, MAX_REFUSAL_BYTES).ok()?;
        serde_json::from_slice(&json).ok()
    }

    /// Stores a refusal by the batch's site. A failure is only logged, because other runs can also
    /// learn of the refusal from the refused game's record.
    pub fn save_refusal(&self, key: &BatchKey, refusal: &Refusal) {
        let json = serde_json::json!(refusal).to_string();
        if let Err(error) = Output::Results.write(&self.refusal_path(key), json) {
            tracing::warn!(
                "other runs may not learn whether the site is blocking the bot: {error}"
            );
        }
    }

    fn refusal_path(&self, key: &BatchKey) -> PathBuf {
        self.hidden_path(&key.site_checksum(), "refusal")
    }

    /// Takes the batch's lock exclusively, as `--resume` must. Returns `None` if another run is
    /// playing a batch with the same key.
    pub fn lock_batch(&self, key: &BatchKey) -> io::Result<Option<LockFile>> {
        LockFile::try_take(&self.hidden_path(&key.to_string(), "lock"))
    }

    /// Takes the batch's lock shared, so that no other run can resume the batch while it is being
    /// played. Returns `None` if a run with `--resume` already holds the lock.
    pub fn share_batch(&self, key: &BatchKey) -> io::Result<Option<LockFile>> {
        LockFile::try_share(&self.hidden_path(&key.to_string(), "lock"))
    }

    /// Takes the lock for the daily, weekly or monthly `level` on the batch's site. Returns `None`
    /// if another run holds it.
    pub fn lock_level(&self, key: &BatchKey, level: Level) -> io::Result<Option<LockFile>> {
        let name = format!("{level}-{}", key.site_checksum());
        LockFile::try_take(&self.hidden_path(&name, "lock"))
    }

    /// Deletes the lock files that killed runs have left behind.
    pub fn remove_stale_locks(&self) {
        for name in self.hidden_names("lock") {
            // Taking the lock succeeds only if no run holds it, and dropping it deletes the file.
            drop(LockFile::try_take(&self.hidden_path(&name, "lock")));
        }
    }

    /// Returns the state file of each bot that has used this results file.
    pub fn state_files(&self) -> Vec<StateFile> {
        self.hidden_names("status").into_iter().map(|name| StateFile::new(self, name)).collect()
    }

    /// Returns the path `results.jsonl.{name}.pending`.
    pub(super) fn pending_path(&self, name: &str) -> PathBuf {
        self.real_path().with_added_extension(format!("{name}.pending"))
    }

    /// Returns the paths of all pending files that exist.
    pub(super) fn pending_paths(&self) -> Vec<PathBuf> {
        self.names("", "pending").iter().map(|name| self.pending_path(name)).collect()
    }

    /// Returns the path `.results.jsonl.{name}.{extension}`.
    pub(super) fn hidden_path(&self, name: &str, extension: &str) -> PathBuf {
        let results = self.real_path();
        let file_name = results.file_name().unwrap_or_default().to_string_lossy();
        results.with_file_name(format!(".{file_name}.{name}.{extension}"))
    }

    /// Returns the NAME of each existing file `.results.jsonl.NAME.{extension}`, sorted.
    fn hidden_names(&self, extension: &str) -> Vec<String> {
        self.names(".", extension)
    }

    /// Returns the NAME of each existing file `{prefix}results.jsonl.NAME.{extension}`, sorted.
    fn names(&self, prefix: &str, extension: &str) -> Vec<String> {
        let results = self.real_path();
        let before_name = format!("{prefix}{}.", results.file_name().unwrap_or_default().display());
        let folder = results.with_file_name(".");
        let Ok(entries) = folder.read_dir() else { return Vec::new() };

        let mut names = Vec::new();
        for entry in entries.flatten() {
            let file_name = entry.file_name().to_string_lossy().into_owned();
            if let Some(rest) = file_name.strip_prefix(&before_name)
                && let Some((name, found_extension)) = rest.split_once('.')
                && found_extension == extension
            {
                names.push(name.to_owned());
            }
        }
        names.sort();
        names
    }

    /// Returns the path of the results file with symbolic links resolved.
    fn real_path(&self) -> PathBuf {
        if let Ok(path) = self.0.canonicalize() {
            return path;
        }
        // The file does not exist yet, but the path may be a link to where it will be created.
        match fs::read_link(&self.0) {
            Ok(target) => self.0.with_file_name(target),
            Err(_) => self.0.clone(),
        }
    }
}
