//! Runs of games: one game, a batch, or a batch in each period of a schedule.
//!
//! The options become a [`Plan`]. The [`agenda`] decides from that what is played and when, and the
//! coordinator carries it out with a crew of workers, each of which keeps a browser. A job turns
//! their finished games into files: records for `play`, and boards for `collect`.

pub mod agenda;
mod batch;
mod claims;
pub mod collect;
mod coordinator;
mod crew;
mod desk;
mod error;
mod explanation;
mod failure;
mod history;
mod job;
mod judge;
mod ladder;
mod options;
mod plan;
mod player;
mod recorder;
mod retry;
mod single;
mod site_check;
mod slot;
mod stop;
mod task;
mod when;
mod worker;

pub use batch::Batch;
pub use desk::Observer;
pub use error::{ErrorKind, PlayError, RunError};
pub use failure::Failure;
pub use history::History;
pub use ladder::Ladder;
pub use options::{BatchOptions, Count, Site};
pub use plan::{Plan, PlanError, RunKind, Target};
pub use player::Player;
pub use single::{PlayOptions, play};
pub use site_check::SiteCheck;
pub use stop::StopHandle;
pub use when::When;
pub use worker::{BrowserWindow, Window, Worker};
