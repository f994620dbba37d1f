//! Carries fantoccini's requests to a driver or grid.
//!
//! Left to itself, fantoccini sends a login still percent-encoded, sends none when it closes a
//! session, and loses the words of a refusal that is not JSON.

use std::io;
use std::sync::{Arc, Mutex};

use http::{Method, Request, Response, StatusCode};
use http_body_util::{BodyExt, Full};
use hyper::body::{Bytes, Incoming};
use hyper::server::conn::http1;
use hyper_util::client::legacy::connect::Connect;
use hyper_util::rt::TokioIo;
use serde_json::json;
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
    /// The latest refusal of a session, of which fantoccini would keep only the words.
    refusal: Arc<Mutex<Option<Refusal>>>,
}

impl Relay {
    pub fn new(url: Url) -> reqwest::Result<Self> {
        let client = web::client(&url, |builder| match (web::is_loopback(&url), url.scheme()) {
            (false, _) => builder,
            // Loading the certificates would slow the start of every browser.
            (true, "http") => builder.no_proxy().tls_certs_only([]),
            (true, _) => builder.no_proxy(),
        })?;
        Ok(Self { client, url, refusal: Arc::default() })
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

    pub fn take_refusal(&self) -> Option<Refusal> {
        self.refusal.lock().expect("no holder panics").take()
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

    /// A failure on the way comes back as WebDriver's own error for a lost or refused session.
    async fn forward(self, request: Request<Incoming>) -> Result<Response<Full<Bytes>>, Cause> {
        let (head, body) = request.into_parts();
        let path = head.uri.path().trim_start_matches('/');
        let sent = self.send(head.method, path, body.collect().await?.to_bytes()).await;
        let (status, body) = sent.unwrap_or_else(|error| {
            let kind = if path == "session" { "session not created" } else { "invalid session id" };
            let answer = json!({ "value": { "error": kind, "message": root_cause(&*error) } });
            *self.refusal.lock().expect("no holder panics") =
                error.downcast().ok().map(|refusal| *refusal);
            (StatusCode::INTERNAL_SERVER_ERROR, answer.to_string().into())
        });
        let response =
            Response::builder().status(status).header("content-type", "application/json");
        Ok(response.body(Full::new(body))?)
    }
}
