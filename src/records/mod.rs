//! Everything that the bot keeps on disk about its games.
//!
//! Each finished game becomes a [`Record`], which is one line of JSON in the *results file*.
//! Several runs may use that file at once, and any of them may be killed, so writing is careful.
//! `journal` appends whole entries under a lock, `results` repairs what a killed run has left, and
//! `pending` keeps a copy of a record until it is safely in the file. Reading is tolerant: `reader`
//! also accepts a file that the user has edited or converted. A [`Store`] knows the path of the
//! results file, and the names of the locks and state files that are kept beside it.
//!
//! The [`Ledger`] works out from the records which puzzles may still be played, and `summary`
//! counts and times the games. `screenshots` saves the files that belong to a game, and `prune`
//! deletes old ones. A [`Dataset`] is a separate file of boards, which the `collect` command
//! appends to.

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
pub use record::{Outcome, PuzzleSource, Record, Timings};
pub use refusal::Refusal;
pub use screenshots::{KeepScreenshots, save_new};
pub use state_file::{MAX_STORED_MESSAGE, StateFile};
pub use store::Store;
