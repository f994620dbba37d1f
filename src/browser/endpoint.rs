//! Talks to a WebDriver server outside of a session: checks its status, and begins and ends a
//! session.
//!
//! The server is either a driver (chromedriver or geckodriver) or a Selenium Grid. A *session* is
//! one open browser on that server.

use std::fmt;
use std::net::{IpAddr, UdpSocket};
use std::time::Duration;

use fantoccini::wd::Capabilities;
use fantoccini::{Client, ClientBuilder};
use serde_json::{Value, json};
use tokio::time::{Instant, sleep, timeout};
use url::Url;

use super::BrowserError;
use super::error::{Cause, root_cause};
use super::refusal::{Reason, Refusal};
use super::relay::Relay;

/// How long failed status requests are retried. The server may have been started a moment ago.
const LISTEN_TIMEOUT: Duration = Duration::from_secs(2);
/// The wait for a busy geckodriver lasts this many times the timeout of an ordinary command.
const BUSY_TIMEOUT_FACTOR: u32 = 4;
const POLL_INTERVAL: Duration = Duration::from_millis(250);
const STATUS_TIMEOUT: Duration = Duration::from_secs(10);
const CLOSE_TIMEOUT: Duration = Duration::from_secs(5);

/// A WebDriver server at a known address.
pub struct Endpoint {
    relay: Relay,
}

impl Endpoint {
    /// Prepares to use the server at `url`, and sends nothing yet.
    pub fn new(mut url: Url) -> Result<Self, BrowserError> {
        // The user may have pasted the address of a grid's web console, which is under `/ui/`.
        let path = url.path().trim_end_matches("/index.html").trim_end_matches('/');
        let base_path = path.strip_suffix("/ui").unwrap_or(path);
        // Without a final slash, joining a command to `/wd/hub` would replace the `hub`.
        url.set_path(&format!("{base_path}/"));

        let relay = Relay::new(url).map_err(|error| BrowserError::Certificates(error.into()))?;
        Ok(Self { relay })
    }

    /// Waits until the server can take a request for a session, and returns its status.
    ///
    /// A busy grid counts as ready, because it queues requests. geckodriver has no queue and serves
    /// one session at a time, so this waits for its current session to end.
    pub async fn wait_until_ready(&self, command_timeout: Duration) -> Result<Value, BrowserError> {
        let start = Instant::now();
        let mut has_logged_wait = false;
        loop {
            match self.status().await {
                // geckodriver is busy with another session.
                Ok(status) if status["message"] == "Session already started" => {
                    if start.elapsed() > BUSY_TIMEOUT_FACTOR * command_timeout {
                        return Err(BrowserError::NotReady { endpoint: self.to_string() });
                    }
                    if !has_logged_wait {
                        tracing::info!("Waiting for {self} to end its session");
                        has_logged_wait = true;
                    }
                }
                Ok(status) => return Ok(status),
                Err(cause) => {
                    if let Some(refusal) = cause.downcast_ref::<Refusal>()
                        && let Some(error) = self.access_error(refusal)
                    {
                        return Err(error);
                    }
                    if start.elapsed() > LISTEN_TIMEOUT {
                        return Err(BrowserError::NoAnswer { endpoint: self.to_string(), cause });
                    }
                }
            }
            sleep(POLL_INTERVAL).await;
        }
    }

    /// Returns an error if the server rejected the login or the host name, which no retry would
    /// fix. Returns `None` for any other refusal.
    pub fn access_error(&self, refusal: &Refusal) -> Option<BrowserError> {
        let endpoint = self.to_string();
        let words = refusal.message.clone();
        match refusal.reason {
            Reason::Login => Some(BrowserError::LoginRefused { endpoint, words }),
            Reason::HostName => Some(BrowserError::HostRefused { endpoint, words }),
            _ => None,
        }
    }

    /// Requests `/status`, and returns the `value` object of the response.
    pub async fn status(&self) -> Result<Value, Cause> {
        let request = self.relay.send(http::Method::GET, "status", Default::default());
        let Ok(response) = timeout(STATUS_TIMEOUT, request).await else {
            return Err("/status timed out".into());
        };
        let (code, body) = response?;
        let json: Value = serde_json::from_slice(&body)?;
        let status = &json["value"];

        // A grid with no free slot may answer 503, and its status is still valid.
        let is_busy = status["ready"] == false;
        if status.is_object() && (code.is_success() || is_busy) {
            return Ok(status.clone());
        }
        let message = status["message"].as_str().unwrap_or("no WebDriver status");
        Err(Refusal::with_status(code, message).into())
    }

    /// Asks the server to open a browser. On success, call [`Self::attach_client`] to use it.
    /// Dropping the future withdraws the request.
    pub async fn request_session(
        &self,
        capabilities: Capabilities,
        time_limit: Duration,
    ) -> Result<(), Refusal> {
        let request =
            json!({ "capabilities": { "alwaysMatch": capabilities, "firstMatch": [{}] } });
        let Ok(result) = timeout(time_limit, self.relay.begin_session(request)).await else {
            return Err(Refusal::new(format!("no answer in {} s", time_limit.as_secs())));
        };
        result.map_err(|error| match error.downcast::<Refusal>() {
            Ok(refusal) => *refusal,
            Err(other) => Refusal::new(root_cause(&*other)),
        })
    }

    /// Returns a client for the session that [`Self::request_session`] opened. If that fails, the
    /// session is ended.
    pub async fn attach_client(&self) -> Result<Client, BrowserError> {
        let client = ClientBuilder::new(self.relay.connector()).connect(Relay::ADDRESS).await;
        if client.is_err() {
            self.end_session().await;
        }
        client.map_err(|error| BrowserError::Lost { doing: "starting", cause: error.into() })
    }

    /// Closes the browser, even if another command is still hanging. Errors are ignored.
    pub async fn end_session(&self) {
        let _ = timeout(CLOSE_TIMEOUT, self.relay.end_session()).await;
    }

    /// Returns this machine's IP address on the network that leads to the server.
    pub fn own_address(&self) -> Option<IpAddr> {
        let server_addresses = self.relay.url.socket_addrs(|| None).ok()?;
        // Connecting a UDP socket sends nothing. It only makes the system choose a route.
        let socket = UdpSocket::bind("0.0.0.0:0").ok()?;
        socket.connect(server_addresses.as_slice()).ok()?;
        Some(socket.local_addr().ok()?.ip())
    }
}

/// Shows the server's address without the user name and the password.
impl fmt::Display for Endpoint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let url = &self.relay.url;
        write!(f, "{}{}", url.origin().ascii_serialization(), url.path())
    }
}

#[cfg(test)]
mod tests {
    use super::Endpoint;

    fn displayed(url: &str) -> String {
        Endpoint::new(url.parse().unwrap()).unwrap().to_string()
    }

    #[test]
    fn the_base_path_is_kept_and_the_login_is_hidden() {
        let shown = displayed("http://me:secret@localhost:4444/wd/hub");
        assert_eq!(shown, "http://localhost:4444/wd/hub/");
    }

    #[test]
    fn the_address_of_a_grids_console_leads_to_the_grid() {
        for console in ["ui", "ui/", "ui/#/sessions", "ui/index.html#/"] {
            let shown = displayed(&format!("http://localhost:4444/{console}"));
            assert_eq!(shown, "http://localhost:4444/");
        }
    }
}
