//! The addresses at which the owner is told. They are secrets, and appear in no message.

use std::error::Error;
use std::time::Duration;

use reqwest::redirect::Policy;
use reqwest::{Client, RequestBuilder, Response, header};
use url::Url;

use super::answer::{Answer, without_secrets};
use super::channel::Channel;
use super::message::Message;
use crate::browser::root_cause;
use crate::web;

const DEADLINE: Duration = Duration::from_secs(15);
const MAX_REDIRECTS: usize = 5;

/// An error says why the receiver did not take it.
pub trait Receivers {
    fn takes_messages(&self) -> bool;

    async fn notify(&self, message: &Message) -> Result<(), String>;

    async fn ping(&self) -> Result<(), String>;
}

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

pub async fn send_message(channel: &Channel, message: &Message) -> Result<(), String> {
    send(channel.url.clone(), |client, url| channel.request(client, url, message)).await
}

pub async fn send_ping(url: &Url) -> Result<(), String> {
    send(url.clone(), |client, url| client.get(url)).await
}

/// Sends the whole request again to wherever the receiver has moved, so only an answer to it counts.
async fn send(
    mut url: Url,
    request: impl Fn(&Client, Url) -> RequestBuilder,
) -> Result<(), String> {
    let mut tried = Vec::new();
    for _ in 0..=MAX_REDIRECTS {
        tried.push(url.clone());
        let client = web::client(&url, |builder| {
            let builder = builder.timeout(DEADLINE).redirect(Policy::none());
            if web::is_loopback(&url) { builder.no_proxy() } else { builder }
        });
        let client = client.map_err(|error| describe(&error, &tried))?;
        let answer = request(&client, url.clone()).send().await;
        let answer = answer.map_err(|error| describe(&error, &tried))?;
        if !answer.status().is_redirection() {
            return Answer::read(answer).await.verdict(&tried);
        }
        let status = answer.status().as_u16();
        url = new_address(&answer, &url).ok_or(format!(
            "it redirects, with status {status}, to what may be a sign-in page or is not \
             encrypted. Give the address that takes the request itself"
        ))?;
    }
    Err("it redirects without end".into())
}

/// A temporary redirect is taken for a move only if the path ends as before.
fn new_address(answer: &Response, old: &Url) -> Option<Url> {
    let mut new = old.join(answer.headers().get(header::LOCATION)?.to_str().ok()?).ok()?;
    let ending = |url: &Url| url.path_segments()?.rfind(|part| !part.is_empty()).map(String::from);
    let has_moved = match answer.status().as_u16() {
        301 | 308 => true,
        302 | 307 => ending(&new) == ending(old),
        _ => false,
    };
    if new.host() == old.host() {
        new.set_username(old.username()).and(new.set_password(old.password())).ok()?;
    }
    (has_moved && (new.scheme() == "https" || old.scheme() == "http")).then_some(new)
}

/// Only the innermost cause is given, since the outer ones quote the address.
fn describe(error: &reqwest::Error, tried: &[Url]) -> String {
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
