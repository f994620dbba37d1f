//! The address of a driver or grid, and the handshake with it.

use std::sync::Arc;
use std::time::Duration;
use std::{fmt, io};

use fantoccini::error::NewSessionError;
use fantoccini::wd::Capabilities;
use fantoccini::{Client, ClientBuilder};
use http_body_util::{BodyExt, Empty, Limited};
use hyper_rustls::builderstates::WantsSchemes;
use hyper_rustls::{HttpsConnector, HttpsConnectorBuilder};
use hyper_util::client::legacy::{Client as HttpClient, connect::HttpConnector};
use hyper_util::rt::TokioExecutor;
use serde_json::Value;
use tokio::time::{Instant, sleep, timeout};
use url::Url;

use super::BrowserError;
use super::error::{Cause, root_cause};

/// How long a driver may refuse connections: it may have been started a moment ago.
const LISTEN_DEADLINE: Duration = Duration::from_secs(2);
/// How many of the usual timeouts a grid that answers may take to get a free node.
const READY_TIMEOUTS: u32 = 4;
const STATUS_DEADLINE: Duration = Duration::from_secs(10);

pub struct Endpoint {
    url: Url,
    connector: HttpsConnector<HttpConnector>,
}

impl Endpoint {
    pub fn new(mut url: Url) -> Result<Self, BrowserError> {
        // Commands are joined to the address, which would drop the `hub` of `/wd/hub`.
        if !url.path().ends_with('/') {
            url.set_path(&format!("{}/", url.path()));
        }
        let builder = tls(url.scheme() == "https").map_err(BrowserError::Certificates)?;
        let mut tcp = HttpConnector::new();
        tcp.enforce_http(false);
        tcp.set_nodelay(true);
        Ok(Self { url, connector: builder.https_or_http().enable_http1().wrap_connector(tcp) })
    }

    /// Waits until `/status` says that a session can be had, and returns what it said.
    pub async fn ready(&self, timeout: Duration) -> Result<Value, BrowserError> {
        let start = Instant::now();
        let mut told = false;
        loop {
            match self.status().await {
                Ok(status) if status["ready"] != false => return Ok(status),
                Ok(status) => {
                    let why = status["message"]
                        .as_str()
                        .unwrap_or("no reason given")
                        .trim_end_matches('.');
                    if start.elapsed() > READY_TIMEOUTS * timeout {
                        let (endpoint, reason) = (self.to_string(), why.into());
                        return Err(BrowserError::NotReady { endpoint, reason });
                    }
                    if !std::mem::replace(&mut told, true) {
                        tracing::info!("Waiting for {self} to be ready ({why})");
                    }
                }
                Err(source) if start.elapsed() > LISTEN_DEADLINE => {
                    return Err(BrowserError::NoAnswer { endpoint: self.to_string(), source });
                }
                Err(_) => {}
            }
            sleep(Duration::from_millis(250)).await;
        }
    }

    async fn status(&self) -> Result<Value, Cause> {
        let mut request = http::Request::get(format!("{self}status"));
        if !self.url.username().is_empty() {
            use base64::prelude::{BASE64_STANDARD, Engine};
            let login =
                format!("{}:{}", self.url.username(), self.url.password().unwrap_or_default());
            request =
                request.header("Authorization", format!("Basic {}", BASE64_STANDARD.encode(login)));
        }
        let request = request.body(Empty::<&[u8]>::new())?;
        let client = HttpClient::builder(TokioExecutor::new()).build(self.connector.clone());
        let exchange = async {
            let response = client.request(request).await?;
            let code = response.status();
            let body = Limited::new(response.into_body(), 8 << 20).collect().await;
            let body = body?.to_bytes();
            match serde_json::from_slice::<Value>(&body) {
                Ok(mut json) if code.is_success() && json["value"].is_object() => {
                    Ok(json["value"].take())
                }
                _ => Err(format!("/status gave {code}, and no WebDriver status").into()),
            }
        };
        timeout(STATUS_DEADLINE, exchange).await.map_err(|_| "/status timed out")?
    }

    /// Opens a session. A refusal comes back in the driver's own words.
    pub async fn connect(
        &self,
        capabilities: Capabilities,
        deadline: Duration,
    ) -> Result<Client, String> {
        let mut builder = ClientBuilder::new(self.connector.clone());
        let connected =
            timeout(deadline, builder.capabilities(capabilities).connect(self.url.as_str())).await;
        let connected = connected.map_err(|_| format!("no answer in {} s", deadline.as_secs()))?;
        connected.map_err(|error| {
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
            lines.join(" ").trim_end_matches('.').to_owned()
        })
    }
}

/// Certificates are loaded only when needed: plain HTTP must work on a machine with none.
fn tls(needed: bool) -> io::Result<HttpsConnectorBuilder<WantsSchemes>> {
    #[allow(
        deprecated,
        reason = "the other provider takes minutes to build, for one hop to a grid"
    )]
    let provider = Arc::new(rustls::crypto::ring::default_provider());
    if needed {
        return HttpsConnectorBuilder::new().with_provider_and_native_roots(provider);
    }
    let trusts_nobody = rustls::ClientConfig::builder_with_provider(provider)
        .with_safe_default_protocol_versions()
        .map_err(io::Error::other)?
        .with_root_certificates(rustls::RootCertStore::empty())
        .with_no_client_auth();
    Ok(HttpsConnectorBuilder::new().with_tls_config(trusts_nobody))
}

/// The address without its credentials.
impl fmt::Display for Endpoint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.url.origin().ascii_serialization(), self.url.path())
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
