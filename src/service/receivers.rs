//! The addresses at which the owner is told. They are secrets, and appear in no message.

use std::time::Duration;

use reqwest::Method;
use url::Url;

use crate::web;

const DEADLINE: Duration = Duration::from_secs(15);

/// An error says why the receiver did not take it.
pub trait Receivers {
    fn takes_messages(&self) -> bool;

    async fn notify(&self, message: &str) -> Result<(), String>;

    async fn ping(&self) -> Result<(), String>;
}

pub struct WebReceivers {
    pub notify: Option<Url>,
    pub ping: Option<Url>,
}

impl Receivers for WebReceivers {
    fn takes_messages(&self) -> bool {
        self.notify.is_some()
    }

    async fn notify(&self, message: &str) -> Result<(), String> {
        let Some(url) = &self.notify else { return Ok(()) };
        send(Method::POST, url, Some(message)).await.map_err(describe)
    }

    async fn ping(&self) -> Result<(), String> {
        let Some(url) = &self.ping else { return Ok(()) };
        send(Method::GET, url, None).await.map_err(describe)
    }
}

async fn send(method: Method, url: &Url, text: Option<&str>) -> reqwest::Result<()> {
    let client = web::client(url, |builder| {
        // After a redirect, the Referer header would give the address away.
        let builder = builder.timeout(DEADLINE).referer(false);
        if web::is_loopback(url) { builder.no_proxy() } else { builder }
    })?;
    let mut request = client.request(method, url.clone());
    if let Some(text) = text {
        request = request
            .header("Content-Type", "text/plain; charset=utf-8")
            .header("Title", "lightup-bot")
            .body(text.to_owned());
    }
    request.send().await?.error_for_status().map(drop)
}

/// The library's own words may hold the address or its host.
fn describe(error: reqwest::Error) -> String {
    match error.status() {
        Some(status) => format!("it answers with status {}", status.as_u16()),
        None if error.is_timeout() => "it does not answer in time".into(),
        None => "it cannot be reached".into(),
    }
}
