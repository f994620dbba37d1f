//! Playing: one game, a batch of games, and what is kept of them.

pub mod batch;
pub mod collect;
pub mod demo;
mod error;
mod game;
mod journal;
pub mod plan;
mod record;
pub mod results;
pub mod screenshots;
mod seat;
mod settings;
mod single;
mod stop;
pub mod summary;

pub use error::{Blame, GameError};
pub use game::Player;
pub use record::{Outcome, Record, Timings};
pub use settings::{Settings, Site};
pub use single::{PlayError, PlayOptions, play};
pub use stop::Stop;
