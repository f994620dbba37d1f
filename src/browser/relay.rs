//! A small proxy inside the bot, between fantoccini (the WebDriver client library) and the
//! WebDriver server, which is a driver or a Selenium Grid.
//!
//! The relay works around four limits of fantoccini:
//!
//! - fantoccini sends a login still percent-encoded, and sends none when it closes a session.
//! - It drops the text of an error response that is not JSON.
//! - It cannot withdraw its request for a session.
//! - It cannot end a session while another command hangs.
//!
//! So the relay begins and ends the session itself. When fantoccini later asks for a session, the
//! relay replays the server's response. All other requests are forwarded to the server.

use std::io;
use std::sync::{Arc, Mutex, MutexGuard};

use http::{Method, Request, Response, StatusCode};
use http_body_util::{BodyExt, Full};
use hyper::body::{Bytes, Incoming};
use hyper::server::conn::http1;
use hyper_util::client::legacy::connect::Connect;
use hyper_util::rt::TokioIo;
use serde_json::{Value, json};
use tokio::net::{TcpListener, TcpStream};
use url::Url;

use super::error::{Cause, root_cause};
use super::refusal::Refusal;
use crate::web;

/// How many words of a response that is not JSON are quoted in the error.
const QUOTED_WORDS: usize = 30;

/// The connection to one WebDriver server, for at most one session. Clones share that session.
#[derive(Clone)]
pub struct Relay {
    /// The server's address. It may contain a login, which reqwest decodes and sends.
    pub url: Url,
    client: reqwest::Client,
    /// The server's response that granted the session. `None` while no session is open.
    grant: Arc<Mutex<Option<Value>>>,
}

impl Relay {
    /// The address to give to fantoccini. It is a placeholder, because [`Self::connector`] always
    /// connects to the relay.
    pub const ADDRESS: &str = "http://relay.invalid/";

    pub fn new(url: Url) -> reqwest::Result<Self> {
        let client = web::client(&url, |mut builder| {
            if web::is_loopback(&url) {
                builder = builder.no_proxy();
                // Plain HTTP needs no certificates, and loading them would slow every start.
                if url.scheme() == "http" {
                    builder = builder.tls_certs_only([]);
                }
            }
            builder
        })?;
        Ok(Self { client, url, grant: Arc::default() })
    }

    /// Sends one request to `path` on the server, and returns the response's status and body.
    /// A rejected login, or a body that is not a JSON object, is returned as a [`Refusal`] error.
    pub async fn send(
        &self,
        method: Method,
        path: &str,
        body: Bytes,
    ) -> Result<(StatusCode, Bytes), Cause> {
        let request = self.client.request(method, self.url.join(path)?).body(body);
        let response =
            request.header("content-type", "application/json; charset=utf-8").send().await?;
        let status = response.status();
        let body = response.bytes().await?;

        let is_json_object = body.trim_ascii_start().starts_with(b"{");
        if status == StatusCode::UNAUTHORIZED || !is_json_object {
            return Err(Refusal::with_status(status, &first_words(&body)).into());
        }
        Ok((status, body))
    }

    /// Requests a session, and remembers the response. Dropping the future closes the connection,
    /// which withdraws the request.
    pub async fn begin_session(&self, request: Value) -> Result<(), Cause> {
        let (status, body) = self.send(Method::POST, "session", request.to_string().into()).await?;
        let response: Value = serde_json::from_slice(&body)?;
        if !response["value"]["sessionId"].is_string() {
            let message = response["value"]["message"].as_str().unwrap_or(status.as_str());
            return Err(Refusal::of_session(message).into());
        }
        *self.lock_grant() = Some(response);
        Ok(())
    }

    /// Tells the server to close the browser. Does nothing if no session is open.
    pub async fn end_session(&self) -> Result<(), Cause> {
        let Some(grant) = self.lock_grant().take() else { return Ok(()) };
        let id = grant["value"]["sessionId"].as_str().unwrap_or_default();
        self.send(Method::DELETE, &format!("session/{id}"), Bytes::new()).await?;
        Ok(())
    }

    fn lock_grant(&self) -> MutexGuard<'_, Option<Value>> {
        self.grant.lock().expect("no holder panics")
    }

    /// Returns a connector that makes fantoccini send all its requests to this relay.
    pub fn connector(&self) -> impl Connect + Clone + Send + Sync + Unpin + 'static {
        let relay = self.clone();
        tower::service_fn(move |_| Box::pin(relay.clone().connect()))
    }

    /// Opens a loopback connection to the relay, and returns fantoccini's end of it.
    ///
    /// The relay adds the user's login to requests, so no other program may reach it. The listener
    /// therefore accepts only this one connection, and is then closed.
    async fn connect(self) -> io::Result<TokioIo<TcpStream>> {
        let listener = TcpListener::bind("127.0.0.1:0").await?;
        let client_end = TcpStream::connect(listener.local_addr()?).await?;
        let (relay_end, peer) = listener.accept().await?;
        if peer != client_end.local_addr()? {
            return Err(io::Error::other("another program took the relay's port"));
        }
        client_end.set_nodelay(true)?;
        relay_end.set_nodelay(true)?;

        let service = hyper::service::service_fn(move |request| self.clone().forward(request));
        tokio::spawn(http1::Builder::new().serve_connection(TokioIo::new(relay_end), service));
        Ok(TokioIo::new(client_end))
    }

    /// Answers one request from fantoccini, normally by forwarding it to the server.
    async fn forward(self, request: Request<Incoming>) -> Result<Response<Full<Bytes>>, Cause> {
        let (head, body) = request.into_parts();
        let path = head.uri.path().trim_start_matches('/');
        let grant = self.lock_grant().clone();
        let result = match grant {
            None => Err("the session has been ended".into()),
            // fantoccini asks for a new session, and gets the one that is already open.
            Some(grant) if path == "session" => Ok((StatusCode::OK, grant.to_string().into())),
            Some(_) => self.send(head.method, path, body.collect().await?.to_bytes()).await,
        };

        let (status, body) = result.unwrap_or_else(lost_session_response);
        let response =
            Response::builder().status(status).header("content-type", "application/json");
        Ok(response.body(Full::new(body))?)
    }
}

/// Returns the first words of an error page, without its HTML tags.
fn first_words(body: &[u8]) -> String {
    let page = scraper::Html::parse_fragment(&String::from_utf8_lossy(body));
    let words = page.root_element().text().flat_map(str::split_whitespace);
    words.take(QUOTED_WORDS).collect::<Vec<_>>().join(" ")
}

/// Turns `error` into the WebDriver response for a lost session, which fantoccini understands.
fn lost_session_response(error: Cause) -> (StatusCode, Bytes) {
    let message = root_cause(&*error);
    let body = json!({ "value": { "error": "invalid session id", "message": message } });
    (StatusCode::INTERNAL_SERVER_ERROR, body.to_string().into())
}
