//! The address of a driver or grid, and the handshake with it.

use std::fmt;
use std::time::Duration;

use fantoccini::error::NewSessionError;
use fantoccini::wd::Capabilities;
use fantoccini::{Client, ClientBuilder};
use serde_json::Value;
use tokio::time::{Instant, sleep, timeout};
use url::Url;

use super::BrowserError;
use super::error::{Cause, root_cause};
use super::refusal::{Reason, Refusal};
use super::relay::Relay;

/// How long a driver may refuse connections: it may have been started a moment ago.
const LISTEN_DEADLINE: Duration = Duration::from_secs(2);
/// How many of the usual timeouts geckodriver may take to end its one session.
const READY_TIMEOUTS: u32 = 4;
const STATUS_DEADLINE: Duration = Duration::from_secs(10);

pub struct Endpoint(Relay);

impl Endpoint {
    pub fn new(mut url: Url) -> Result<Self, BrowserError> {
        // Commands are joined to the address, which would drop the `hub` of `/wd/hub`.
        if !url.path().ends_with('/') {
            url.set_path(&format!("{}/", url.path()));
        }
        Relay::new(url).map(Self).map_err(|error| BrowserError::Certificates(error.into()))
    }

    /// Waits until a session may be asked for, and returns what `/status` said. A busy grid serves
    /// only those who ask and wait in its queue, but geckodriver has no queue.
    pub async fn ready(&self, timeout: Duration) -> Result<Value, BrowserError> {
        let start = Instant::now();
        let mut told = false;
        loop {
            match self.status().await {
                Ok(status) if status["message"] == "Session already started" => {
                    if start.elapsed() > READY_TIMEOUTS * timeout {
                        return Err(BrowserError::NotReady { endpoint: self.to_string() });
                    }
                    if !std::mem::replace(&mut told, true) {
                        tracing::info!("Waiting for {self} to end its session");
                    }
                }
                Ok(status) => {
                    if status["ready"] == false {
                        let why = status["message"].as_str().unwrap_or("it is not ready");
                        tracing::info!(
                            "Waiting in the queue of {self} ({})",
                            why.trim_end_matches('.')
                        );
                    }
                    return Ok(status);
                }
                Err(cause) => {
                    let refusal = cause.downcast_ref();
                    if let Some(error) = refusal.and_then(|refusal| self.lasting_error(refusal)) {
                        return Err(error);
                    }
                    if start.elapsed() > LISTEN_DEADLINE {
                        return Err(BrowserError::NoAnswer { endpoint: self.to_string(), cause });
                    }
                }
            }
            sleep(Duration::from_millis(250)).await;
        }
    }

    /// The error, if asking again would not change this refusal.
    pub fn lasting_error(&self, refusal: &Refusal) -> Option<BrowserError> {
        let endpoint = self.to_string();
        let words = refusal.words.clone();
        match refusal.reason {
            Reason::Login => Some(BrowserError::LoginRefused { endpoint, words }),
            Reason::HostName => Some(BrowserError::HostRefused { endpoint, words }),
            _ => None,
        }
    }

    async fn status(&self) -> Result<Value, Cause> {
        let asked = self.0.send(http::Method::GET, "status", Default::default());
        let (code, body) =
            timeout(STATUS_DEADLINE, asked).await.map_err(|_| "/status timed out")??;
        let status = serde_json::from_slice::<Value>(&body)?.get_mut("value").map(Value::take);
        match status.unwrap_or_default() {
            // A grid with no free slot may answer 503.
            status if status.is_object() && (code.is_success() || status["ready"] == false) => {
                Ok(status)
            }
            other => {
                let words = other["message"].as_str().unwrap_or("no WebDriver status");
                Err(Refusal::with_status(code, words).into())
            }
        }
    }

    /// Opens a session. A refusal comes back in the driver's own words.
    pub async fn connect(
        &self,
        capabilities: Capabilities,
        deadline: Duration,
    ) -> Result<Client, Refusal> {
        let mut builder = ClientBuilder::new(self.0.connector());
        let connected =
            timeout(deadline, builder.capabilities(capabilities).connect(Relay::ADDRESS)).await;
        let connected = connected
            .map_err(|_| Refusal::new(format!("no answer in {} s", deadline.as_secs())))?;
        connected.map_err(|error| {
            if let Some(refusal) = self.0.take_refusal() {
                return refusal;
            }
            let words = match error {
                NewSessionError::SessionNotCreated(error) => error.message.into_owned(),
                NewSessionError::FailedC(error) => root_cause(&error),
                NewSessionError::NotW3C(Value::Object(mut error))
                    if error.contains_key("message") =>
                {
                    error["message"].take().as_str().unwrap_or_default().to_owned()
                }
                other => other.to_string(),
            };
            let lines: Vec<&str> = words.lines().take(3).map(str::trim).collect();
            Refusal::new(lines.join(" ").trim_end_matches('.'))
        })
    }
}

/// The address without its credentials.
impl fmt::Display for Endpoint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.0.url.origin().ascii_serialization(), self.0.url.path())
    }
}

#[cfg(test)]
mod tests {
    use super::Endpoint;

    #[test]
    fn keeps_the_base_path_and_hides_the_login() {
        let endpoint =
            Endpoint::new("http://me:secret@localhost:4444/wd/hub".parse().unwrap()).unwrap();
        assert_eq!(endpoint.to_string(), "http://localhost:4444/wd/hub/");
    }
}
