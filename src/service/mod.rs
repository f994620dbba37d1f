//! Playing unattended: rounds on a schedule, the state that `status` reads, and telling the owner.

mod messenger;
mod monitor;
mod receivers;
mod round;
mod runner;
#[cfg(test)]
mod simulation;
mod state;
mod state_file;
mod status;
mod trouble;

pub use monitor::Monitor;
pub use receivers::WebReceivers;
pub use runner::{Service, ServiceOptions};
pub use status::{Condition, Status};
