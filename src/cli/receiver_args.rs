//! The flags that say where the owner is told.

use std::fs::File;
use std::path::{Path, PathBuf};

use anyhow::{Context, Error, Result, ensure};
use lightup_core::text::decode;
use url::Url;

use super::address::{public_address, receiver_address};
use super::parsers::{Secret, choice};
use crate::files::read_limited;
use crate::service::{Channel, NotifyFormat, WebReceivers};

const MAX_FILE_BYTES: usize = 1 << 20;

#[derive(clap::Args)]
#[command(next_help_heading = "Telling the owner")]
pub struct ReceiverArgs {
    /// Post a message here when trouble begins or ends, and when a batch ends
    #[arg(long, value_name = "URL", value_parser = Secret(receiver_address))]
    notify: Option<Url>,
    /// Read the address for --notify from this file, such as a Docker secret
    #[arg(long, value_name = "FILE", conflicts_with = "notify", value_parser = Secret(secret_file))]
    notify_file: Option<PathBuf>,
    /// The form in which that address takes a message
    #[arg(long, value_name = "NAME", ignore_case = true, value_parser = choice::<NotifyFormat>(), default_value_t)]
    notify_format: NotifyFormat,
    /// Send a GET request here every 30 to 40 seconds while all is well
    #[arg(long, value_name = "URL", value_parser = Secret(receiver_address))]
    ping: Option<Url>,
    /// Read the address for --ping from this file
    #[arg(long, value_name = "FILE", conflicts_with = "ping", value_parser = Secret(secret_file))]
    ping_file: Option<PathBuf>,
    /// The address under which you open the page of --listen. Its name is let in, and each message links to it
    #[arg(long, value_name = "URL", value_parser = Secret(public_address))]
    pub public_url: Option<Url>,
}

impl ReceiverArgs {
    pub fn receivers(&self) -> Result<WebReceivers> {
        Ok(WebReceivers { notify: self.notify()?, ping: self.ping()? })
    }

    pub fn notify(&self) -> Result<Option<Channel>> {
        let Some(url) = given_or_read(&self.notify, &self.notify_file, "--notify-file")? else {
            return Ok(None);
        };
        let channel = Channel::new(url, self.notify_format, self.public_url.clone());
        channel.map(Some).map_err(Error::msg)
    }

    pub fn ping(&self) -> Result<Option<Url>> {
        given_or_read(&self.ping, &self.ping_file, "--ping-file")
    }
}

/// Errors name the file, so the secret itself must not be given in its place.
fn secret_file(text: &str) -> Result<PathBuf, &'static str> {
    if text.contains("://") {
        return Err("that is an address; give the path of a file that holds it");
    }
    Ok(text.into())
}

fn given_or_read(given: &Option<Url>, file: &Option<PathBuf>, flag: &str) -> Result<Option<Url>> {
    let Some(path) = file else { return Ok(given.clone()) };
    let url = read_address(path).with_context(|| {
        let path = path.display();
        format!("cannot read an address from {path}; give {flag} a readable file that holds one")
    })?;
    Ok(Some(url))
}

fn read_address(path: &Path) -> Result<Url> {
    let text = decode(&read_limited(File::open(path)?, MAX_FILE_BYTES)?)?;
    let text = text.trim();
    ensure!(!text.is_empty(), "it is empty");
    // A second line or a comment would otherwise become part of the address.
    ensure!(
        !text.contains(char::is_whitespace),
        "it holds more than one word; keep only the address, and write a space in it as %20"
    );
    receiver_address(text).map_err(Error::msg)
}
