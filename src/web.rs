//! HTTP clients, and the guard of the servers.

use axum::extract::{Request, State};
use axum::http::{StatusCode, header};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use reqwest::{Client, ClientBuilder};
use url::{Host, Url};

/// Discord requires one, and Cloudflare challenges a request that has none.
const USER_AGENT: &str = concat!("lightup-bot/", env!("CARGO_PKG_VERSION"));

/// A client for `url`, which obeys the proxy variables and the system's proxy settings.
pub fn client(
    url: &Url,
    configure: impl Fn(ClientBuilder) -> ClientBuilder,
) -> reqwest::Result<Client> {
    // The other provider takes minutes to build. A program that has set its own keeps it.
    #[allow(deprecated, reason = "see above")]
    let _ = rustls::crypto::ring::default_provider().install_default();
    let builder = || configure(Client::builder().user_agent(USER_AGENT));
    if url.scheme() == "https" {
        return builder().https_only(true).build();
    }
    // Plain HTTP may redirect to HTTPS, and must also work on a machine with no certificates.
    builder().build().or_else(|_| builder().tls_certs_only([]).build())
}

/// Whether `url` is on this machine, which a proxy could not reach.
pub fn is_loopback(url: &Url) -> bool {
    match url.host() {
        Some(Host::Ipv4(ip)) => ip.is_loopback(),
        Some(Host::Ipv6(ip)) => ip.is_loopback(),
        host => host == Some(Host::Domain("localhost")),
    }
}

/// Keeps other sites' pages from using the server, also by a name of theirs that leads here.
pub async fn refuse_strangers(
    State(is_open): State<bool>,
    request: Request,
    next: Next,
) -> Response {
    let headers = request.headers();
    let text = |name| headers.get(name).map(|value| value.to_str().unwrap_or_default());
    let host = text(header::HOST);
    let is_local =
        host.is_none_or(|host| format!("http://{host}").parse().is_ok_and(|url| is_loopback(&url)));
    let is_own_page = text(header::ORIGIN)
        .is_none_or(|origin| origin.split_once("://").is_some_and(|(_, from)| Some(from) == host));
    if (is_open || is_local) && is_own_page {
        return next.run(request).await;
    }
    let why = "This server answers only its own page. To let other machines in, give --host or --listen a host.";
    (StatusCode::FORBIDDEN, why).into_response()
}
