//! Runs of games: one game, a batch, or a batch in each period of a schedule.
//!
//! The options become a [`Plan`]. The [`agenda`] decides from that what is played and when, and the
//! coordinator carries it out with a crew of workers, each of which keeps a browser. A job turns
//! their finished games into files: records for `play`, and boards for `collect`.

pub mod agenda;
mod attempt_runner;
mod backoff;
mod batch;
mod bookkeeper;
mod claims;
pub mod collect;
mod coordinator;
mod error;
mod explanation;
mod failure;
mod game_in_progress;
mod history;
mod judge;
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
