//! One game in one browser.

mod attempt;
mod error;
mod game;

pub use attempt::{Attempt, Ending};
pub use error::GameError;
pub use game::{GameOptions, Request, play};
