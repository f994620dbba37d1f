//! Runs of games: a coordinator hands them to workers, and one policy says when to retry or stop.

mod batch;
mod claims;
#[cfg(feature = "cli")]
pub mod collect;
mod coordinator;
mod error;
mod failure;
mod options;
mod outage;
mod player;
mod progress;
mod recorder;
mod resume;
mod retry;
mod schedule;
#[cfg(test)]
pub mod simulation;
mod single;
mod slot;
mod stop;
mod task;
mod worker;

pub use batch::Batch;
pub use error::{ErrorKind, PlayError, RunError};
pub use options::{BatchOptions, Count, Site};
#[cfg(feature = "cli")]
pub use progress::{Finished, Progress};
pub use retry::Limits;
pub use single::{PlayOptions, play};
pub use stop::StopHandle;
pub use worker::BrowserWindow;
#[cfg(feature = "cli")]
pub use worker::Worker;
