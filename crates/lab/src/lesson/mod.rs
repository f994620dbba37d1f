//! The lesson: the solver's real trace, turned into scenes, and the one player that shows them.

mod choose;
mod hunt;
mod introduction;
mod log;
mod preprocessing;
mod primer;
mod race;
mod request;
mod scene;
mod step;
mod story;
mod talk;
mod wolf;

pub use choose::{FIRST_ID, choose_board, find_thesis_win};
pub use request::HuntRequest;
pub use scene::{FaultMark, Phase, READ, Scene, Wolf};
pub use story::{Depth, Story};
pub use talk::{TIME_LIMIT, Talk, check_size};

pub const PLAYER_SCRIPT: &str = concat!(
    include_str!("assets/board.js"),
    include_str!("assets/charts.js"),
    include_str!("assets/lane.js"),
    include_str!("assets/player.js"),
);
/// What the page of the lesson needs beside the player.
const LESSON_SCRIPT: &str = concat!(
    include_str!("assets/landscape.js"),
    include_str!("assets/pulls.js"),
    include_str!("assets/method.js"),
    include_str!("assets/primer.js"),
    include_str!("assets/race.js"),
    include_str!("assets/editor.js"),
    include_str!("assets/page.js"),
);
pub const PLAYER_HTML: &str = concat!(
    "<style>",
    include_str!("assets/player.css"),
    "</style>",
    include_str!("assets/player.html")
);
