//! The lesson, which shows an audience how the Grey Wolf Optimizer solves Light Up. The command
//! `demo` serves it as a web page, `play --demo` draws a short version over a real game, and
//! `solve --watch` prints that version in the terminal.
//!
//! The optimizer keeps a *pack* of guesses, called *wolves*. A wolf's *fitness* counts its faults,
//! so lower is better, and scoring one wolf is an *evaluation*. The three best wolves are the
//! *leaders* (alpha, beta and delta), which the others move towards. In an *epoch*, every wolf
//! moves once. A *search* is one solver's work on one board with one seed.
//!
//! The lesson is made from real searches. `log` records the solver's trace, and `story` turns a
//! selection of it into a [`Story`], which is a list of [`Scene`]s. A [`Talk`] adds the board and
//! the settings to a story. The *player*, a script in `assets/player/`, receives a talk as JSON and
//! draws its scenes. `choose` and `defence` pick boards, settings and seeds that are worth
//! watching.
//!
//! `page` assembles the web page, which has four chapters. "Method" is computed entirely by its
//! scripts. The data for "Board" comes from `primer`, that for "Hunt" is a [`Talk`], and that for
//! "Race" comes from `race`.

mod cast;
mod choose;
mod defence;
mod epochs;
mod guesses;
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
mod search;
mod snapshot;
mod step;
mod story;
mod talk;
mod wolf;

pub use choose::{FIRST_ID, choose_board};
pub use defence::{Outlook, PickedSearch, Showing};
pub use page::{Delivery, PLAYER_HTML, PLAYER_SCRIPT, render_page};
pub use request::SearchRequest;
pub use scene::{FaultMark, Phase, READING_SECONDS, Scene};
pub use story::{Depth, Story};
pub use talk::{TIME_LIMIT, Talk, check_size};
