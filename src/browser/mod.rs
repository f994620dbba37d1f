//! Opens a browser and sends it commands. Nothing in this folder knows about Light Up.
//!
//! A program controls a browser through a *driver* (chromedriver or geckodriver), which is an HTTP
//! server that speaks the WebDriver protocol. Each browser that a driver opens is one *session*.
//! A *grid* (Selenium Grid) speaks the same protocol, and passes requests on to drivers on other
//! machines.
//!
//! The rest of the bot uses [`Session`], in which every command has a timeout. [`Session::open`]
//! gets its browser in one of two ways:
//!
//! - `local` starts a driver on this machine. `installation` chooses the browser and the driver
//!   with the help of `find`, `version` and `fetch`, and `driver` owns the driver's process.
//! - `remote` connects to a driver or grid that is already running. `grid` parses a grid's status.
//!
//! Either way, `endpoint` requests the session with the settings from `capabilities` and
//! `confinement`, and every WebDriver request goes through `relay`.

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
