//! Finding, fetching and owning a WebDriver, and sessions in which every command has a deadline.

mod capabilities;
mod confinement;
mod driver;
mod endpoint;
mod error;
mod fetch;
pub mod find;
mod grid;
mod installation;
mod local;
mod options;
mod refusal;
mod relay;
mod remote;
mod scratch;
mod session;
mod version;

pub use error::{BrowserError, root_cause};
pub use installation::Installation;
pub use options::{Browser, BrowserOptions, WindowSize};
pub use scratch::Scratch;
pub use session::{Programs, Session};
