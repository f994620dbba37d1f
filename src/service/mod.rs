//! What goes on beside a run so that nobody need watch it: the status file, the notices to the
//! owner, the pings, and deleting old pictures.
//!
//! Nothing here decides what is played. The monitor observes the run's events and its health, and
//! keeps them in the bot's state, from which `status` reads. The outbox says what the owner is to be
//! told of that health, and the messenger sends it.

mod answer;
mod channel;
mod chores;
mod handover;
mod incidents;
mod legacy;
mod message;
mod messenger;
mod monitor;
mod notice;
mod outbox;
mod receivers;
mod state;
mod status;
mod status_text;
mod stored;

pub use channel::{Channel, NotifyFormat};
pub use chores::{Service, ServiceOptions};
pub use message::{MAX_LINK_BYTES, Message};
pub use monitor::NotifyOn;
pub use notice::Notice;
#[cfg(test)]
pub use receivers::Receivers;
pub use receivers::{WebReceivers, send_message, send_ping};
pub use status::{Condition, Status};
pub use status_text::StatusText;
