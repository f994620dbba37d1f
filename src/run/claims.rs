//! The locks that keep two runs on one results file from playing the same games.

use std::io;

use lightup_core::Level;
use tracing::info;

use super::{Count, Plan};
use crate::lock::LockFile;
use crate::records::Store;

#[derive(Default)]
pub struct Claims {
    /// A resume needs it alone. Batches that start anew share it.
    _batch: Option<LockFile>,
    /// Each is held until its level is over.
    pub dated: Vec<(Level, LockFile)>,
    /// The dated levels that another run was playing when this one began.
    pub contested: Vec<Level>,
}

impl Claims {
    /// Waits for the other runs. A resume without end would wait for ever for its like, and gets `None`.
    pub async fn take(store: &Store, plan: &Plan, levels: &[Level]) -> io::Result<Option<Self>> {
        let Plan { options, key, .. } = plan;
        let path = store.batch_lock(key);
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
            let lock = LockFile::take(&store.level_lock(key, level), tell).await?;
            claims.dated.push((level, lock));
        }
        Ok(Some(claims))
    }
}
