//! Carries fantoccini's requests to a driver or grid.
//!
//! Left to itself, fantoccini sends a login still percent-encoded, sends none when it closes a
//! session, and loses the words of a refusal that is not JSON. It cannot withdraw its request for a
//! session, nor end one while a command hangs, so the relay does both itself.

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

#[derive(Clone)]
pub struct Relay {
    /// With its login, which reqwest decodes and sends.
    pub url: Url,
    client: reqwest::Client,
    /// The answer that granted the session, until that is ended.
    session: Arc<Mutex<Option<Value>>>,
}

impl Relay {
    pub fn new(url: Url) -> reqwest::Result<Self> {
        let client = web::client(&url, |builder| match (web::is_loopback(&url), url.scheme()) {
            (false, _) => builder,
            // Loading the certificates would slow the start of every browser.
            (true, "http") => builder.no_proxy().tls_certs_only([]),
            (true, _) => builder.no_proxy(),
        })?;
        Ok(Self { client, url, session: Arc::default() })
    }

    /// One request, to a path under the address. An answer that is not WebDriver's is a [`Refusal`].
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
        if status != StatusCode::UNAUTHORIZED && body.trim_ascii_start().starts_with(b"{") {
            return Ok((status, body));
        }
        let text = String::from_utf8_lossy(&body);
        let page = scraper::Html::parse_fragment(&text);
        let words: Vec<&str> =
            page.root_element().text().flat_map(str::split_whitespace).take(30).collect();
        Err(Refusal::with_status(status, &words.join(" ")).into())
    }

    /// Dropping the future hangs up.
    pub async fn begin_session(&self, request: Value) -> Result<(), Cause> {
        let (status, body) = self.send(Method::POST, "session", request.to_string().into()).await?;
        let answer: Value = serde_json::from_slice(&body)?;
        if !answer["value"]["sessionId"].is_string() {
            let words = answer["value"]["message"].as_str().unwrap_or(status.as_str());
            return Err(Refusal::of_session(words).into());
        }
        *self.session() = Some(answer);
        Ok(())
    }

    pub async fn end_session(&self) -> Result<(), Cause> {
        let Some(answer) = self.session().take() else { return Ok(()) };
        let path = format!("session/{}", answer["value"]["sessionId"].as_str().unwrap_or_default());
        self.send(Method::DELETE, &path, Bytes::new()).await.map(drop)
    }

    fn session(&self) -> MutexGuard<'_, Option<Value>> {
        self.session.lock().expect("no holder panics")
    }

    /// A connector for fantoccini, which is to be given [`Self::ADDRESS`].
    pub fn connector(&self) -> impl Connect + Clone + Send + Sync + Unpin + 'static {
        let relay = self.clone();
        tower::service_fn(move |_| Box::pin(relay.clone().connect()))
    }

    pub const ADDRESS: &str = "http://relay.invalid/";

    /// A private connection: no other program can use the login through it.
    async fn connect(self) -> io::Result<TokioIo<TcpStream>> {
        let listener = TcpListener::bind("127.0.0.1:0").await?;
        let near = TcpStream::connect(listener.local_addr()?).await?;
        let (far, peer) = listener.accept().await?;
        if peer != near.local_addr()? {
            return Err(io::Error::other("another program took the relay's port"));
        }
        near.set_nodelay(true)?;
        far.set_nodelay(true)?;
        let service = hyper::service::service_fn(move |request| self.clone().forward(request));
        tokio::spawn(http1::Builder::new().serve_connection(TokioIo::new(far), service));
        Ok(TokioIo::new(near))
    }

    /// A failure on the way comes back as WebDriver's own error for a lost session.
    async fn forward(self, request: Request<Incoming>) -> Result<Response<Full<Bytes>>, Cause> {
        let (head, body) = request.into_parts();
        let path = head.uri.path().trim_start_matches('/');
        let session = self.session().clone();
        let sent = match session {
            None => Err("the session has been ended".into()),
            Some(granted) if path == "session" => Ok((StatusCode::OK, granted.to_string().into())),
            Some(_) => self.send(head.method, path, body.collect().await?.to_bytes()).await,
        };
        let (status, body) = sent.unwrap_or_else(|error: Cause| {
            let message = root_cause(&*error);
            let answer = json!({ "value": { "error": "invalid session id", "message": message } });
            (StatusCode::INTERNAL_SERVER_ERROR, answer.to_string().into())
        });
        let response =
            Response::builder().status(status).header("content-type", "application/json");
        Ok(response.body(Full::new(body))?)
    }
}
