//! The live demo: the solver's real trace, replayed over the page at a pace for people.

mod animation;
mod hunt;
mod log;
mod options;
mod scene;
mod show;
mod story;

use log::Log;
pub use options::{DemoOptions, Speed};
pub use scene::{Broken, Phase, Scene};
pub use show::Show;
pub use story::Story;
