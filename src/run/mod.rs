//! Runs of games: a coordinator hands them to workers, and one policy says when to retry or stop.

mod batch;
pub mod collect;
mod coordinator;
mod error;
mod options;
mod resume;
mod retry;
mod schedule;
mod single;
mod stop;
mod worker;

pub use batch::Batch;
pub use error::{ErrorKind, PlayError, RunError};
pub use options::{BatchOptions, Count, Site};
pub use single::{PlayOptions, play};
pub use stop::StopHandle;
