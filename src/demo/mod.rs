//! The demo: the solver's real trace, turned into scenes, and the one player that shows them.

mod animation;
mod choose;
mod hunt;
mod introduction;
mod log;
mod options;
mod preprocessing;
mod presenter;
mod scene;
mod server;
mod show;
mod step;
mod story;
mod talk;
mod wolf;

pub use choose::{FIRST_ID, choose_board};
pub use options::{DemoOptions, Speed};
pub use presenter::Presenter;
pub use scene::{FaultMark, Phase, Scene};
pub use server::serve;
pub use story::Story;
pub use talk::{TIME_LIMIT, Talk, check_size};

const PLAYER_SCRIPT: &str = concat!(
    include_str!("assets/board.js"),
    include_str!("assets/charts.js"),
    include_str!("assets/lane.js"),
    include_str!("assets/player.js"),
);
/// What the page of the lesson needs beside the player.
const LESSON_SCRIPT: &str = concat!(
    include_str!("assets/landscape.js"),
    include_str!("assets/method.js"),
    include_str!("assets/race.js"),
    include_str!("assets/editor.js"),
    include_str!("assets/page.js"),
);
const PLAYER_HTML: &str = concat!(
    "<style>",
    include_str!("assets/player.css"),
    "</style>",
    include_str!("assets/player.html")
);
