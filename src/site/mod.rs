//! What the bot knows of puzzle-light-up.com: its levels, its markup, and how to act on its pages.

mod clicks;
mod error;
mod level;
mod page;
pub mod saved_page;
mod screenshot;
mod selectors;
mod tab;

pub use clicks::Input;
pub use error::SiteError;
pub use level::{LIVE_SITE, Level, LevelError, Size};
pub use tab::{Puzzle, Tab, Verdict};
