//! The flags that say where the owner is told.

use anyhow::{Error, Result};
use url::Url;

use super::parsers::{Secret, choice, receiver_address};
use crate::service::{NotifyFormat, WebReceivers};

#[derive(clap::Args)]
#[command(next_help_heading = "Telling the owner")]
pub struct ReceiverArgs {
    /// Post a message here when trouble begins or ends, and when a batch ends
    #[arg(long, value_name = "URL", value_parser = Secret(receiver_address))]
    notify: Option<Url>,
    /// The form in which that address takes a message
    #[arg(long, value_name = "NAME", ignore_case = true, value_parser = choice::<NotifyFormat>(), default_value_t)]
    notify_format: NotifyFormat,
    /// Get this address while all is well, every 30 to 40 s
    #[arg(long, value_name = "URL", value_parser = Secret(receiver_address))]
    ping: Option<Url>,
}

impl ReceiverArgs {
    pub fn receivers(&self) -> Result<WebReceivers> {
        let format = self.notify.as_ref().map(|url| self.notify_format.resolve(url));
        let format = format.transpose().map_err(Error::msg)?;
        Ok(WebReceivers { notify: self.notify.clone().zip(format), ping: self.ping.clone() })
    }
}
