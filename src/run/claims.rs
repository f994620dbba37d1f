//! The locks that keep two runs on one results file from playing the same games.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};
use std::io;
use std::path::{Path, PathBuf};

use lightup_core::Level;
use tracing::info;

use super::{BatchOptions, Count, Plan};
use crate::lock::LockFile;

#[derive(Default)]
pub struct Claims {
    /// A resume needs it alone. Batches that start anew share it.
    _batch: Option<LockFile>,
    /// Each is held until the record of that level's puzzle is written.
    pub dated: Vec<(Level, LockFile)>,
    /// The dated levels that another run was playing when this one began.
    pub contested: Vec<Level>,
}

impl Claims {
    /// Waits for the other runs. `results` is the file's real path. A resume without end would
    /// wait for ever for its like, and gets `None`.
    pub async fn take(results: &Path, plan: &Plan) -> io::Result<Option<Self>> {
        let options = &plan.options;
        let BatchOptions { site, levels, .. } = options;
        let path = lock_path(results, plan.fingerprint());
        let batch = if !options.resume {
            LockFile::try_share(&path)?
        } else if options.count == Count::Forever {
            let Some(lock) = LockFile::try_take(&path)? else { return Ok(None) };
            Some(lock)
        } else {
            let tell = || info!("Another run is playing this batch. Waiting for it to end.");
            Some(LockFile::take(&path, tell).await?)
        };

        let mut claims = Self { _batch: batch, ..Self::default() };
        // Every run takes them in the same order, so none waits for one that waits for it.
        for level in Level::all().filter(|level| level.is_dated() && levels.contains(level)) {
            let tell = || {
                info!("Another run is to play the {level}. Waiting until it has.");
                claims.contested.push(level);
            };
            let lock = LockFile::take(&lock_path(results, (site.name(), level)), tell).await?;
            claims.dated.push((level, lock));
        }
        Ok(Some(claims))
    }
}

fn lock_path(results: &Path, subject: impl Hash) -> PathBuf {
    let name = results.file_name().unwrap_or_default().to_string_lossy();
    let hash = BuildHasherDefault::<DefaultHasher>::default().hash_one(subject) as u32;
    results.with_file_name(format!(".{name}.{hash:08x}.lock"))
}
