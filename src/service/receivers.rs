//! Sends HTTP requests to the *receivers*: the services at the user's `--notify` and `--ping`
//! addresses.
//!
//! Those addresses are secrets, because anyone who knows one can post to it. No error from this
//! file contains any part of them.

use std::error::Error;
use std::time::Duration;

use reqwest::redirect::Policy;
use reqwest::{Client, RequestBuilder, Response, StatusCode, header};
use url::Url;

use super::answer::{Answer, without_secrets};
use super::channel::Channel;
use super::message::Message;
use crate::browser::root_cause;
use crate::web;

const REQUEST_TIMEOUT: Duration = Duration::from_secs(15);
const MAX_REDIRECTS: usize = 5;

/// The destinations of a run's messages and pings. Tests replace the real ones with a simulation.
pub trait Receivers {
    /// Returns whether there is an address to send messages to.
    fn takes_messages(&self) -> bool;

    /// Sends a message. An error says why it was not delivered.
    async fn notify(&self, message: &Message) -> Result<(), String>;

    /// Tells the monitoring service that the bot is alive. An error says why that failed.
    async fn ping(&self) -> Result<(), String>;
}

/// The real receivers. If an address is not set, sending to it does nothing and succeeds.
pub struct WebReceivers {
    pub notify: Option<Channel>,
    pub ping: Option<Url>,
}

impl Receivers for WebReceivers {
    fn takes_messages(&self) -> bool {
        self.notify.is_some()
    }

    async fn notify(&self, message: &Message) -> Result<(), String> {
        let Some(channel) = &self.notify else { return Ok(()) };
        send_message(channel, message).await
    }

    async fn ping(&self) -> Result<(), String> {
        let Some(url) = &self.ping else { return Ok(()) };
        send_ping(url).await
    }
}

/// Posts `message` to the channel. An error says why it was not delivered.
pub async fn send_message(channel: &Channel, message: &Message) -> Result<(), String> {
    send(channel.url.clone(), |client, url| channel.request(client, url, message)).await
}

/// Sends a GET request to `url`. An error says why it was not accepted.
pub async fn send_ping(url: &Url) -> Result<(), String> {
    send(url.clone(), |client, url| client.get(url)).await
}

/// Sends the request that `build_request` makes, and checks that the receiver has accepted it.
///
/// Redirects are followed here, by sending the whole request again. An HTTP client would turn a
/// redirected POST into a GET, whose success would hide that the message was lost.
async fn send(
    mut url: Url,
    build_request: impl Fn(&Client, Url) -> RequestBuilder,
) -> Result<(), String> {
    let mut tried = Vec::new();
    for _ in 0..=MAX_REDIRECTS {
        tried.push(url.clone());
        let client = client_for(&url).map_err(|error| describe(&error, &tried))?;
        let response = build_request(&client, url.clone()).send().await;
        let response = response.map_err(|error| describe(&error, &tried))?;
        if !response.status().is_redirection() {
            return Answer::read(response).await.verdict(&tried);
        }

        let Some(target) = safe_redirect_target(&response, &url) else {
            let status = response.status().as_u16();
            return Err(format!(
                "it redirects, with status {status}, to an address that may be a sign-in page or \
                 is not encrypted. Give the final address of the receiver instead"
            ));
        };
        url = target;
    }
    Err("it redirects too many times".into())
}

/// Returns a client that follows no redirects, and bypasses any proxy for a loopback address.
fn client_for(url: &Url) -> reqwest::Result<Client> {
    web::client(url, |builder| {
        let builder = builder.timeout(REQUEST_TIMEOUT).redirect(Policy::none());
        if web::is_loopback(url) { builder.no_proxy() } else { builder }
    })
}

/// Returns the address that `response` redirects to, or `None` if the redirect must not be
/// followed.
fn safe_redirect_target(response: &Response, old: &Url) -> Option<Url> {
    let location = response.headers().get(header::LOCATION)?.to_str().ok()?;
    let mut new = old.join(location).ok()?;

    let receiver_has_moved = match response.status() {
        StatusCode::MOVED_PERMANENTLY | StatusCode::PERMANENT_REDIRECT => true,
        // A temporary redirect often leads to a sign-in page. It is trusted only if the path still
        // ends with the same segment, which is usually the topic or the token.
        StatusCode::FOUND | StatusCode::TEMPORARY_REDIRECT => {
            last_path_segment(&new) == last_path_segment(old)
        }
        _ => false,
    };
    let loses_encryption = old.scheme() != "http" && new.scheme() != "https";
    if !receiver_has_moved || loses_encryption {
        return None;
    }

    // The login is passed on only to the same host.
    if new.host() == old.host() {
        new.set_username(old.username()).ok()?;
        new.set_password(old.password()).ok()?;
    }
    Some(new)
}

fn last_path_segment(url: &Url) -> Option<&str> {
    url.path_segments()?.rfind(|segment| !segment.is_empty())
}

/// Describes a failed request for the user, without any part of the addresses that were `tried`.
fn describe(error: &reqwest::Error, tried: &[Url]) -> String {
    // Only the innermost cause is used, because the outer errors quote the address.
    let cause = error.source().map(root_cause).unwrap_or_default();
    if error.is_timeout() {
        "it does not answer in time".into()
    } else if cause.contains("UnknownIssuer") {
        "its certificate is from an unknown certificate authority. Add that authority to the \
         system's, or name its file in SSL_CERT_FILE"
            .into()
    } else {
        format!("it cannot be reached: {}", without_secrets(&cause, tried))
    }
}
