//! What is kept of games: records, the results file, screenshots and summaries.

mod batch_name;
mod error;
pub mod journal;
pub mod pending;
pub mod prune;
pub mod reader;
mod record;
pub mod results;
mod screenshots;
pub mod summary;

pub use batch_name::BatchName;
pub use error::ResultsError;
pub use record::{Outcome, Record, Timings};
pub use screenshots::{KeepScreenshots, save_new};
