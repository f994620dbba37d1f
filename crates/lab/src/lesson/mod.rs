//! The lesson: the solver's real trace, turned into scenes, and the one player that shows them.
//!
//! A [`Talk`] is all that the player is given for one board. Its [`Story`] is made in two passes:
//! `log` records the solver's trace, and `hunt` turns a selection of that into [`Scene`]s.

mod cast;
mod choose;
mod defence;
mod epochs;
mod guesses;
mod hunt;
mod introduction;
mod log;
mod page;
mod preprocessing;
mod primer;
mod race;
mod repair;
mod request;
mod sample;
mod scene;
mod step;
mod story;
mod talk;
mod wolf;

pub use choose::{FIRST_ID, choose_board};
pub use defence::{Outlook, PickedRun, Showing};
pub use page::{PLAYER_HTML, PLAYER_SCRIPT, render_page};
pub use request::HuntRequest;
pub use scene::{FaultMark, Phase, READ, Scene};
pub use story::{Depth, Story};
pub use talk::{TIME_LIMIT, Talk, check_size};
