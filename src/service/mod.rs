//! Everything that lets a run go unattended: its state file, notices to the user, pings to a
//! monitoring service, and the deletion of old screenshots. Nothing here decides what is played.
//!
//! A [`Service`] wraps a run. Its `monitor` observes the run's events and keeps the bot's `state`
//! up to date in a file, which the next start continues from, and which [`Status`] reads for the
//! `status` command and the live page.
//!
//! A *notice* is something that `--notify` reports, such as trouble or the end of a batch. The
//! `outbox` decides which notices are due, and the `messenger` sends them. On the way, notices
//! become the text of a `message`, the `channel` formats that as a request for the user's chat or
//! push service, `receivers` sends the request, and `answer` decides whether it was accepted.

mod answer;
mod channel;
mod incidents;
mod legacy;
mod message;
mod messenger;
mod monitor;
mod notice;
mod outbox;
mod receivers;
mod runner;
mod startup;
mod state;
mod status;
mod status_text;
mod stored;

pub use channel::{Channel, NotifyFormat};
pub use message::{MAX_LINK_BYTES, Message};
pub use monitor::NotifyOn;
pub use notice::Notice;
#[cfg(test)]
pub use receivers::Receivers;
pub use receivers::{WebReceivers, send_message, send_ping};
pub use runner::{Service, ServiceOptions};
pub use status::{Condition, Status};
pub use status_text::StatusText;
