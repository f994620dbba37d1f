//! The errors of reading and writing the results file, which holds the records of all games.

use std::io;
use std::path::PathBuf;

use crate::files::WriteError;

/// The reason why a results file cannot be used.
#[derive(Debug, thiserror::Error)]
pub enum ResultsError {
    #[error(transparent)]
    Write(#[from] WriteError),
    #[error("cannot read {}: {cause}", path.display())]
    Read { path: PathBuf, cause: io::Error },
    #[error(
        "the file system of {} has no locks, without which two bots could mix their records or \
         play one puzzle twice: {cause}", path.display()
    )]
    NoLocks { path: PathBuf, cause: io::Error },
}
