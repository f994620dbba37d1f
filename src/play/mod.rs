//! One game on one page.

mod attempt;
mod choose;
mod error;
mod evidence;
mod game;

pub use attempt::{Attempt, Ending};
pub use choose::Request;
pub use error::GameError;
pub use evidence::keep_evidence;
pub use game::{Game, in_background};
