//! HTTP clients, and the names by which our servers may be reached.

use http::{HeaderMap, header};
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

/// The name in a request's `Host`, if a stranger could own it.
///
/// A site can make its own name lead to this machine, and its pages may then read what a server here
/// answers. That is DNS rebinding. It needs a name in the public DNS, so an address in digits is
/// safe, and so is a name without a dot, such as `localhost` or that of a container.
pub fn foreign_name(headers: &HeaderMap) -> Option<String> {
    let host = String::from_utf8_lossy(headers.get(header::HOST)?.as_bytes());
    let Ok(url) = Url::parse(&format!("http://{host}")) else { return Some(host.into()) };
    url.domain().filter(|name| name.contains('.')).map(String::from)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_name_with_a_dot_is_foreign() {
        for (host, name) in [
            ("localhost:8080", None),
            ("server:8080", None),
            ("192.168.1.2:8080", None),
            ("[::1]:8080", None),
            ("Home.Example:8443", Some("home.example")),
            ("127.0.0.1.stranger.example", Some("127.0.0.1.stranger.example")),
            ("stranger.", Some("stranger.")),
            ("no host", Some("no host")),
        ] {
            let headers = HeaderMap::from_iter([(header::HOST, host.parse().unwrap())]);
            assert_eq!(foreign_name(&headers).as_deref(), name);
        }
    }
}
