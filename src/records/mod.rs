//! What is kept of games: records, the results file, screenshots, summaries and collected boards.

mod batch_name;
mod dataset;
mod error;
mod form;
mod journal;
mod ledger;
pub mod pending;
pub mod prune;
pub mod reader;
mod record;
mod refusal;
pub mod results;
mod screenshots;
mod state_file;
mod store;
pub mod summary;

pub use batch_name::{BatchKey, BatchName};
pub use dataset::{Dataset, NotADataset};
pub use error::ResultsError;
pub use form::WrongForm;
pub use ledger::Ledger;
pub use record::{Outcome, Record, Timings};
pub use refusal::Refusal;
pub use screenshots::{KeepScreenshots, save_new};
pub use state_file::{MAX_STORED_MESSAGE, StateFile};
pub use store::Store;
