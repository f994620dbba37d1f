//! HTTP clients, for drivers, grids and downloads.

use reqwest::{Client, ClientBuilder};
use url::{Host, Url};

/// A client for `url`, which obeys the proxy variables and the system's proxy settings.
pub fn client(
    url: &Url,
    configure: impl Fn(ClientBuilder) -> ClientBuilder,
) -> reqwest::Result<Client> {
    // The other provider takes minutes to build. A program that has set its own keeps it.
    #[allow(deprecated, reason = "see above")]
    let _ = rustls::crypto::ring::default_provider().install_default();
    let builder = || configure(Client::builder());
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
