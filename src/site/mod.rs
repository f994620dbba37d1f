//! What the bot knows of puzzle-light-up.com: its addresses, its markup, and how to act on its pages.

mod address;
mod answer;
mod checkup;
mod clicks;
mod describe;
mod error;
mod game_page;
mod layout;
mod load_failure;
mod navigation;
mod page;
pub mod saved_page;
mod screenshot;
pub mod selectors;
mod step;
mod tab;

pub use address::{Address, LIVE_SITE, parse_id};
pub use checkup::Finding;
pub use clicks::Input;
pub use error::SiteError;
pub use game_page::{
    Answer, BeforeLastClick, GamePage, Placed, Puzzle, PuzzleKey, PuzzleName, Verdict,
};
pub use load_failure::{LoadFailure, LoadFailureKind};
pub use page::MarkupError;
pub use selectors::Selectors;
pub use step::GameStep;
pub use tab::{Tab, timeline_entry};
