//! What the bot knows of puzzle-light-up.com: its levels, its markup, and how to act on its pages.

mod address;
mod checkup;
mod clicks;
mod error;
mod level;
mod navigation;
mod page;
pub mod saved_page;
mod screenshot;
mod selectors;
mod tab;

pub use address::{Address, parse_id};
pub use clicks::Input;
pub use error::SiteError;
pub use level::{LIVE_SITE, Level, LevelError, Size};
pub use navigation::{Puzzle, Verdict};
pub use tab::{Tab, timeline_entry};
