//! The flags that name the *receivers*, which are the web services that the bot reports to.
//!
//! The bot posts a *notice* to the `--notify` address when something needs the user's attention. It
//! sends a *ping* to the `--ping` address regularly while all is well. Both addresses are secrets,
//! so each can also be read from a file, and no error message quotes them.

use std::fs::File;
use std::path::{Path, PathBuf};

use anyhow::{Context, Error, Result, ensure};
use lightup_core::text::decode;
use url::Url;

use super::address::{public_address, receiver_address};
use super::parsers::{Secret, choice};
use crate::files::read_limited;
use crate::service::{Channel, NotifyFormat, WebReceivers};

/// The size limit of a file that holds an address.
const MAX_FILE_BYTES: usize = 1 << 20;

/// The flags for notices and pings, which `play` and `doctor` share.
#[derive(clap::Args)]
#[command(next_help_heading = "Notices and pings")]
pub struct ReceiverArgs {
    /// Post a notice to this address when trouble begins or ends, and when a batch ends. It can be
    /// an ntfy topic or the webhook of a chat service
    #[arg(long, value_name = "URL", value_parser = Secret(receiver_address))]
    notify: Option<Url>,
    /// Read the address for --notify from this file, such as a Docker secret
    #[arg(long, value_name = "FILE", conflicts_with = "notify", value_parser = Secret(secret_file))]
    notify_file: Option<PathBuf>,
    /// The message format that the --notify address expects
    #[arg(long, value_name = "NAME", ignore_case = true, value_parser = choice::<NotifyFormat>(), default_value_t)]
    notify_format: NotifyFormat,
    /// Send a GET request to this address every 30 to 40 seconds while all is well, so that a
    /// monitoring service can alert you when the requests stop
    #[arg(long, value_name = "URL", value_parser = Secret(receiver_address))]
    ping: Option<Url>,
    /// Read the address for --ping from this file
    #[arg(long, value_name = "FILE", conflicts_with = "ping", value_parser = Secret(secret_file))]
    ping_file: Option<PathBuf>,
    /// The address at which you open the live page of --listen, such as through a proxy. The bot
    /// then accepts requests for that host name, and each notice links to the address
    #[arg(long, value_name = "URL", value_parser = Secret(public_address))]
    pub public_url: Option<Url>,
}

impl ReceiverArgs {
    /// Returns the receivers of both notices and pings. Fails if either is not valid.
    pub fn receivers(&self) -> Result<WebReceivers> {
        Ok(WebReceivers { notify: self.notify()?, ping: self.ping()? })
    }

    /// Returns where notices go and in which format, or `None` if the user wants no notices.
    pub fn notify(&self) -> Result<Option<Channel>> {
        let Some(url) = address_or_file(&self.notify, &self.notify_file, "--notify-file")? else {
            return Ok(None);
        };
        let channel = Channel::new(url, self.notify_format, self.public_url.clone());
        channel.map(Some).map_err(Error::msg)
    }

    /// Returns the address to ping, or `None` if the user wants no pings.
    pub fn ping(&self) -> Result<Option<Url>> {
        address_or_file(&self.ping, &self.ping_file, "--ping-file")
    }
}

/// Parses the path of a file that holds a secret address. If the user gives the address itself by
/// mistake, it is refused here, because a later "file not found" error would print it.
fn secret_file(text: &str) -> Result<PathBuf, &'static str> {
    if text.contains("://") {
        return Err("that is an address; give the path of a file that holds it");
    }
    Ok(text.into())
}

/// Returns the address that `file` holds if a file is named, and otherwise `address`. `file_flag`
/// is the flag that named the file, for the error message.
fn address_or_file(
    address: &Option<Url>,
    file: &Option<PathBuf>,
    file_flag: &str,
) -> Result<Option<Url>> {
    let Some(path) = file else { return Ok(address.clone()) };
    let url = read_address(path).with_context(|| {
        let path = path.display();
        format!(
            "cannot read an address from {path}; give {file_flag} a readable file that holds one"
        )
    })?;
    Ok(Some(url))
}

/// Reads a file that holds one address and nothing else.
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
