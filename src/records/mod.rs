//! What is kept of games: records, the results file, screenshots and summaries.

mod batch_name;
pub mod journal;
pub mod pending;
#[cfg(feature = "cli")]
pub mod prune;
pub mod reader;
mod record;
pub mod results;
mod screenshots;
mod stream;
pub mod summary;

pub use batch_name::BatchName;
pub use record::{Outcome, Record, Timings};
pub use screenshots::{KeepScreenshots, save_new};
