//! The address of a driver or grid, and the handshake with it.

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

/// How long a driver may refuse connections: it may have been started a moment ago.
const LISTEN_DEADLINE: Duration = Duration::from_secs(2);
/// How many of the usual timeouts geckodriver may take to end its one session.
const READY_TIMEOUTS: u32 = 4;
const STATUS_DEADLINE: Duration = Duration::from_secs(10);
const CLOSE_DEADLINE: Duration = Duration::from_secs(5);

pub struct Endpoint(Relay);

impl Endpoint {
    pub fn new(mut url: Url) -> Result<Self, BrowserError> {
        // Commands are joined to the address, which would drop the `hub` of `/wd/hub`. A grid's
        // console is at `/ui/`.
        let path = url.path().trim_end_matches("/index.html").trim_end_matches('/');
        url.set_path(&format!("{}/", path.strip_suffix("/ui").unwrap_or(path)));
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
                Ok(status) => return Ok(status),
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

    pub async fn status(&self) -> Result<Value, Cause> {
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

    /// A refusal comes back in the driver's own words. Dropping the future withdraws the request.
    pub async fn ask_for_session(
        &self,
        capabilities: Capabilities,
        deadline: Duration,
    ) -> Result<(), Refusal> {
        let request =
            json!({ "capabilities": { "alwaysMatch": capabilities, "firstMatch": [{}] } });
        let answer = timeout(deadline, self.0.begin_session(request)).await;
        let answer =
            answer.map_err(|_| Refusal::new(format!("no answer in {} s", deadline.as_secs())))?;
        answer.map_err(|error| match error.downcast() {
            Ok(refusal) => *refusal,
            Err(error) => Refusal::new(root_cause(&*error)),
        })
    }

    /// A client for the session that was granted.
    pub async fn attach(&self) -> Result<Client, BrowserError> {
        let client = ClientBuilder::new(self.0.connector()).connect(Relay::ADDRESS).await;
        if client.is_err() {
            self.end_session().await;
        }
        client.map_err(|error| BrowserError::Lost { doing: "starting", cause: error.into() })
    }

    /// It does not wait for the session's other commands.
    pub async fn end_session(&self) {
        let _ = timeout(CLOSE_DEADLINE, self.0.end_session()).await;
    }

    /// The address by which this machine reaches the endpoint. Nothing is sent to find it.
    pub fn own_address(&self) -> Option<IpAddr> {
        let socket = UdpSocket::bind("0.0.0.0:0").ok()?;
        socket.connect(&*self.0.url.socket_addrs(|| None).ok()?).ok()?;
        Some(socket.local_addr().ok()?.ip())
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
        for console in ["ui", "ui/", "ui/#/sessions", "ui/index.html#/"] {
            let url = format!("http://localhost:4444/{console}").parse().unwrap();
            assert_eq!(Endpoint::new(url).unwrap().to_string(), "http://localhost:4444/");
        }
    }
}
