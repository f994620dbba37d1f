//! What a resume goes on with, and the lock that keeps two runs from both doing so.

use std::collections::{HashMap, HashSet};
use std::fs::{self, TryLockError};
use std::io;
use std::path::Path;
use std::time::Duration;

use tracing::info;

use super::{BatchOptions, Count};
use crate::records::journal::Journal;
use crate::records::results::ResultsError;
use crate::records::summary::Summary;
use crate::records::{BatchName, Outcome, Record, reader};
use crate::site::Level;

/// What the results file already holds for a batch.
#[derive(Default)]
pub struct Earlier {
    /// The newest batch with the same site, levels, ID and solver settings.
    pub name: Option<BatchName>,
    /// Its games of ordinary levels, without those that ended in an error.
    pub games: Summary,
    /// For each dated level, the dates and the boards that any batch has won on this site.
    pub won: HashMap<Level, HashSet<String>>,
}

impl Earlier {
    pub fn read(path: &Path, options: &BatchOptions) -> Result<Self, ResultsError> {
        let wanted = BatchName::new(&options.levels, options.id);
        let (site, flags) = (options.site.name(), options.solver.flags());
        let name_of = |record: &Record| {
            let name = BatchName::parse(&record.batch)?;
            // Release 0.1.0 wrote no version, and no ID in the name.
            let id =
                if record.version.is_none() { options.id.and(record.puzzle_id) } else { name.id };
            let is_same_solver = record.seed == options.solver.seed && record.solver_flags == flags;
            (name.levels == wanted.levels && id == options.id && is_same_solver).then_some(name)
        };

        let (mut earlier, mut batches) = (Self::default(), HashMap::<_, Summary>::new());
        let bad_lines = reader::read(path, |record| {
            let Some(level) = record.level.parse::<Level>().ok().filter(|_| record.site == site)
            else {
                return;
            };
            if let Some(name) = name_of(&record) {
                earlier.name = Some(name);
                if !level.is_dated() && record.outcome != Outcome::Error {
                    batches.entry(name).or_default().add(&record);
                }
            }
            if level.is_dated() && record.outcome == Outcome::Won {
                earlier.won.entry(level).or_default().extend(record.date.or(record.board));
            }
        });
        bad_lines?.warn(path);
        match earlier.name.and_then(|name| Some((name, batches.remove(&name)?))) {
            Some((name, games)) => {
                info!("Resuming after game {} of batch {name}.", games.total().games);
                earlier.games = games;
            }
            None if options.levels.iter().all(|level| level.is_dated()) => {}
            None => info!("{} holds no games of such a batch, so it starts anew.", path.display()),
        }
        Ok(earlier)
    }
}

/// Held while a batch runs. A resume needs it alone; batches that start anew share it.
pub struct BatchLock(Journal);

impl BatchLock {
    /// A resume waits until no like batch runs. One without end would wait for ever, and gets `None`.
    pub async fn take(results: &Path, options: &BatchOptions) -> io::Result<Option<Self>> {
        let name = results.file_name().unwrap_or_default().to_string_lossy();
        let path = results.with_file_name(format!(".{name}.{:08x}.lock", fingerprint(options)));
        for round in 0_u64.. {
            let lock = Journal::open(&path)?;
            match if options.resume {
                lock.file().try_lock()
            } else {
                lock.file().try_lock_shared()
            } {
                // The last holder removes the file, perhaps just after it was opened here.
                Ok(()) if !lock.is_current() => continue,
                Err(TryLockError::Error(error)) => return Err(error),
                Err(TryLockError::WouldBlock) if options.resume => {}
                _ => return Ok(Some(Self(lock))),
            }
            if options.count == Count::Forever {
                break;
            } else if round == 0 {
                info!("Another run is playing this batch. Waiting for it to end.");
            }
            tokio::time::sleep(Duration::from_millis(250)).await;
        }
        Ok(None)
    }
}

impl Drop for BatchLock {
    fn drop(&mut self) {
        let _ = self.0.file().unlock();
        if self.0.file().try_lock().is_ok() && self.0.is_current() {
            let _ = fs::remove_file(self.0.path());
        }
    }
}

/// The same for all runs that would resume the same batch.
fn fingerprint(options: &BatchOptions) -> u32 {
    use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
    let BatchOptions { site, levels, id, solver, .. } = options;
    let batch = (site.name(), BatchName::new(levels, *id).levels, id, solver.seed, solver.flags());
    BuildHasherDefault::<DefaultHasher>::default().hash_one(batch) as u32
}
