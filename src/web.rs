//! Shared HTTP code: builds the bot's HTTP clients, and protects its servers from DNS rebinding.

use http::{HeaderMap, header};
use reqwest::{Client, ClientBuilder};
use url::{Host, Url};

/// The `User-Agent` header. Discord requires it, and Cloudflare challenges requests without it.
const USER_AGENT: &str = concat!("lightup-bot/", env!("CARGO_PKG_VERSION"));

/// Builds a client for requests to `url`. The client obeys the proxy variables and the system's
/// proxy settings. `configure` can add or override settings.
pub fn client(
    url: &Url,
    configure: impl Fn(ClientBuilder) -> ClientBuilder,
) -> reqwest::Result<Client> {
    // Use ring for TLS, because rustls's default crypto provider takes minutes to compile. If the
    // program has already installed a provider, this call fails and that provider stays.
    #[allow(deprecated, reason = "see above")]
    let _ = rustls::crypto::ring::default_provider().install_default();

    let builder = || configure(Client::builder().user_agent(USER_AGENT));
    if url.scheme() == "https" {
        return builder().https_only(true).build();
    }
    // A plain HTTP address may redirect to HTTPS, so try to load the system's certificates. If the
    // machine has none, build a client without them, which still works for plain HTTP.
    builder().build().or_else(|_| builder().tls_certs_only([]).build())
}

/// Returns whether `url` names this machine, by a loopback address or as `localhost`.
pub fn is_loopback(url: &Url) -> bool {
    match url.host() {
        Some(Host::Ipv4(ip)) => ip.is_loopback(),
        Some(Host::Ipv6(ip)) => ip.is_loopback(),
        Some(Host::Domain(name)) => name == "localhost",
        None => false,
    }
}

/// Returns the name in a request's `Host` header if an attacker could own that name, or if the
/// header cannot be parsed. Returns `None` if the name is safe, or if there is no such header.
///
/// In a DNS rebinding attack, a website points its own domain name at this machine, so that its
/// pages can read the responses of a server here. The attack needs a name in the public DNS. So an
/// IP address is safe, and so is a name without a dot, such as `localhost` or a container's name.
pub fn foreign_name(headers: &HeaderMap) -> Option<String> {
    let host = String::from_utf8_lossy(headers.get(header::HOST)?.as_bytes());
    let Ok(url) = Url::parse(&format!("http://{host}")) else { return Some(host.into()) };
    url.domain().filter(|name| name.contains('.')).map(String::from)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_name_with_a_dot_or_a_malformed_host_is_foreign() {
        for (host, expected) in [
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
            assert_eq!(foreign_name(&headers).as_deref(), expected);
        }
    }
}
