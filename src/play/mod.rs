//! Makes one attempt at one game: opens a puzzle, solves it, clicks the lamps, submits them with
//! the site's Done button, and reads the site's verdict.
//!
//! [`Game::play`] runs those steps from top to bottom. A [`Request`] says which puzzle to play, and
//! `choose` gets the site to show that puzzle. Each step records its result in an [`Attempt`], and
//! [`keep_evidence`] adds the screenshot afterwards. Whether a failed attempt is retried is decided
//! in `src/run`, not here.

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
