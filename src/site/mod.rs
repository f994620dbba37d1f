//! What the bot knows of puzzle-light-up.com: its levels, its markup, and how to act on its pages.

mod address;
#[cfg(feature = "cli")]
mod checkup;
mod clicks;
mod describe;
mod error;
mod game_page;
mod level;
mod navigation;
mod page;
pub mod saved_page;
mod screenshot;
pub mod selectors;
mod tab;

pub use address::Address;
#[cfg(feature = "cli")]
pub use address::parse_id;
#[cfg(feature = "cli")]
pub use checkup::Finding;
pub use clicks::Input;
pub use error::SiteError;
pub use game_page::{Answer, BeforeLastClick, GamePage, Placed, Puzzle, PuzzleKey, Verdict};
pub use level::{LIVE_SITE, Level, LevelError, Size};
#[cfg(any(test, feature = "cli"))]
pub use page::MarkupError;
pub use selectors::Selectors;
pub use tab::{Tab, timeline_entry};
