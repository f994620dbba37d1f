//! Playing unattended: rounds on a schedule, the state that `status` reads, and telling the owner.

mod handover;
mod messenger;
mod monitor;
mod notice;
mod receivers;
mod runner;
mod schedule;
#[cfg(test)]
mod simulation;
mod state;
mod status;
mod status_text;
mod trouble;

pub use monitor::Monitor;
pub use notice::{Notice, NotifyFormat};
pub use receivers::{Receivers, WebReceivers};
pub use runner::{NotifyOn, Service, ServiceOptions};
pub use schedule::Period;
pub use status::{Condition, Status};
