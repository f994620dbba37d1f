//! Finding and owning a WebDriver, and sessions in which every command has a deadline.

mod capabilities;
mod driver;
mod endpoint;
mod error;
pub mod find;
mod launch;
mod options;
mod session;

pub use error::BrowserError;
pub use options::{Browser, BrowserOptions, WindowSize};
pub use session::Session;
