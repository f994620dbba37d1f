//! The built-in practice site: a Light Up game with the markup and behaviour of the real one.

mod page;
mod puzzles;
mod quirk;
mod server;
mod trouble;

pub use page::own_label;
pub use quirk::Quirk;
pub use server::{PlayerEvent, PracticeSite, Setup};
