//! Everything that the bot knows about puzzle-light-up.com: its addresses, its markup, and how to
//! read and click its pages. docs/site.md describes the site's behaviour.
//!
//! A game needs only the [`GamePage`] trait: open a puzzle, read it, place the lamps, press the
//! site's Done button and read the verdict. [`Tab`] implements that trait with a real browser. Its
//! methods are spread over several files by topic: `navigation` opens puzzles, `clicks` places
//! lamps, `answer` reads the verdict, `screenshot` and `layout` take the screenshot, `describe`
//! writes error messages, and `checkup` serves `doctor --site`.
//!
//! `Tab` works by calling JavaScript in the page, mainly the methods in `page.js`. The board itself
//! is parsed in Rust from the page's HTML, by `page`. Both sides find elements with the CSS
//! selectors in `selectors`, which the user can override if the site changes.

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
pub use tab::{Tab, step_log_entry};
