//! Runs games: a single game, a batch, or a schedule that plays a batch in each period.
//!
//! The user's options are checked and become a [`Plan`], which never changes. From the plan and
//! from what has happened so far, the [`agenda`] decides what is played and when. The coordinator
//! (`coordinator.rs`) is the loop that carries out those decisions. Start reading with the opening
//! comments of those two modules.
//!
//! The coordinator hands each attempt at a game to one of the `--jobs` workers (`worker.rs`,
//! `worker_pool.rs`), each of which has its own browser. When an attempt ends, `judge.rs` and
//! `retry.rs` decide whether the game gets another. When a game is over, the bookkeeper
//! (`bookkeeper.rs`) has it written to disk.
//!
//! Two traits let `play`, the demo and `collect` share all of this. An [`AttemptRunner`] is what a
//! worker does in the browser: it plays the puzzle (`player.rs`), or only reads the board
//! (`collect.rs`). A `ResultSink` is what is saved: a record (`recorder.rs`), or the board
//! (`collect.rs`). The library's entry points are [`Batch`] and [`play()`].

pub mod agenda;
mod attempt_runner;
mod backoff;
mod batch;
mod bookkeeper;
pub mod collect;
mod coordinator;
mod error;
mod explanation;
mod failure;
mod game_in_progress;
mod history;
mod judge;
mod locks;
mod options;
mod plan;
mod player;
mod recorder;
mod result_sink;
mod retry;
mod single;
mod site_check;
mod stop;
mod when;
mod worker;
mod worker_pool;

pub use attempt_runner::{AttemptRunner, ManagedBrowser, RealBrowser};
pub use backoff::Backoff;
pub use batch::Batch;
pub use bookkeeper::EventListener;
pub use error::{ErrorKind, PlayError, RunError};
pub use failure::Failure;
pub use history::History;
pub use options::{BatchOptions, Count, Site};
pub use plan::{Plan, PlanError, RunKind, Target};
pub use player::GamePlayer;
pub use single::{PlayOptions, play};
pub use site_check::SiteCheck;
pub use stop::StopHandle;
pub use when::When;
