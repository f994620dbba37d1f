//! The results file, and all that is kept beside it: locks, states, refusals and pending records.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};

use lightup_core::Level;

use super::reader::{self, BadLines};
use super::results::ResultsFile;
use super::{BatchKey, Record, Refusal, ResultsError, StateFile};
use crate::files::{Output, read_limited};
use crate::lock::LockFile;

const MAX_REFUSAL_BYTES: usize = 1 << 20;

/// It holds only the path that the user gave. Each use follows that anew, so a folder that is
/// renamed or a link that is changed leaves nothing behind.
#[derive(Clone, Debug)]
pub struct Store(PathBuf);

impl Store {
    pub fn new(results: &Path) -> Self {
        Self(results.into())
    }

    pub fn path(&self) -> &Path {
        &self.0
    }

    /// Whether records could be added. It changes nothing.
    pub fn check(&self) -> Result<(), ResultsError> {
        ResultsFile::check(&self.0)?;
        let real_path = self.real_path();
        let folder = real_path.ancestors().find(|folder| folder.is_dir()).unwrap_or(Path::new("."));
        match tempfile::tempfile_in(folder).map(|file| file.try_lock()) {
            Ok(Err(TryLockError::Error(cause))) => {
                Err(ResultsError::NoLocks { path: self.0.clone(), cause })
            }
            _ => Ok(()),
        }
    }

    /// Calls `on_record` for each game of one site. A file that is not there has none.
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

    /// The latest refusal of the batch's site. A file that cannot be read has none, and the next
    /// run that knows of one writes it anew.
    pub fn refusal(&self, key: &BatchKey) -> Option<Refusal> {
        let file = File::open(self.refusal_path(key)).ok()?;
        serde_json::from_slice(&read_limited(file, MAX_REFUSAL_BYTES).ok()?).ok()
    }

    /// A failure stops nothing, since the refusal's record may still reach the results file.
    pub fn save_refusal(&self, key: &BatchKey, refusal: &Refusal) {
        let json = serde_json::json!(refusal).to_string();
        if let Err(error) = Output::Results.write(&self.refusal_path(key), json) {
            tracing::warn!("other runs may not learn whether the site has said no: {error}");
        }
    }

    fn refusal_path(&self, key: &BatchKey) -> PathBuf {
        self.hidden(&key.site_checksum(), "refusal")
    }

    /// Takes the batch for this run alone. It gives `None` if another run has it.
    pub fn lock_batch(&self, key: &BatchKey) -> io::Result<Option<LockFile>> {
        LockFile::try_take(&self.hidden(&key.to_string(), "lock"))
    }

    /// Keeps any resume from the batch. It gives `None` if one has it already.
    pub fn share_batch(&self, key: &BatchKey) -> io::Result<Option<LockFile>> {
        LockFile::try_share(&self.hidden(&key.to_string(), "lock"))
    }

    /// Takes a dated level of the batch's site. It gives `None` if another run has it.
    pub fn lock_level(&self, key: &BatchKey, level: Level) -> io::Result<Option<LockFile>> {
        LockFile::try_take(&self.hidden(&format!("{level}-{}", key.site_checksum()), "lock"))
    }

    /// Removes the lock files that killed runs have left.
    pub fn remove_stale_locks(&self) {
        for name in self.names(".", "lock") {
            drop(LockFile::try_take(&self.hidden(&name, "lock")));
        }
    }

    /// The state of each bot that has played here.
    pub fn state_files(&self) -> Vec<StateFile> {
        self.names(".", "status").into_iter().map(|name| StateFile::new(self, name)).collect()
    }

    pub(super) fn pending_path(&self, name: &str) -> PathBuf {
        self.real_path().with_added_extension(format!("{name}.pending"))
    }

    pub(super) fn pending_paths(&self) -> Vec<PathBuf> {
        self.names("", "pending").iter().map(|name| self.pending_path(name)).collect()
    }

    /// Such as `.results.jsonl.NAME.lock`.
    pub(super) fn hidden(&self, name: &str, ending: &str) -> PathBuf {
        let results = self.real_path();
        let file_name = results.file_name().unwrap_or_default().to_string_lossy();
        results.with_file_name(format!(".{file_name}.{name}.{ending}"))
    }

    /// The NAME of each file such as `{front}results.jsonl.NAME.{ending}`, in order.
    fn names(&self, front: &str, ending: &str) -> Vec<String> {
        let results = self.real_path();
        let prefix = format!("{front}{}.", results.file_name().unwrap_or_default().display());
        let entries = results.with_file_name(".").read_dir().into_iter().flatten().flatten();
        let name = |entry: fs::DirEntry| {
            let file_name = entry.file_name().to_string_lossy().into_owned();
            let (name, rest) = file_name.strip_prefix(&prefix)?.split_once('.')?;
            (rest == ending).then(|| name.to_owned())
        };
        let mut names: Vec<String> = entries.filter_map(name).collect();
        names.sort();
        names
    }

    /// The path without symbolic links. A link may lead to a file that is yet to be made.
    fn real_path(&self) -> PathBuf {
        let target = |_| fs::read_link(&self.0).map(|target| self.0.with_file_name(target));
        self.0.canonicalize().or_else(target).unwrap_or_else(|_| self.0.clone())
    }
}
