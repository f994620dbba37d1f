//! Runs of games: a coordinator hands them to workers, and one policy says when to retry or stop.

mod agenda;
mod batch;
mod claims;
pub mod collect;
mod coordinator;
mod error;
mod failure;
mod job;
mod judge;
mod ladder;
mod options;
mod plan;
mod player;
mod progress;
mod queue;
mod recorder;
mod resume;
mod retry;
#[cfg(test)]
pub mod simulation;
mod single;
mod slot;
mod stop;
mod task;
mod worker;

pub use batch::{Batch, RoundPart};
pub use error::{ErrorKind, PlayError, RunError};
pub use options::{BatchOptions, Count, Site};
pub use plan::{Plan, Target};
pub use player::Player;
pub use progress::{Finished, Progress};
pub use single::{PlayOptions, play};
pub use stop::StopHandle;
pub use worker::{BrowserWindow, Window, Worker};
