//! Classifies why a browser could not load a page, from the code on the browser's own error page.

use std::fmt;

/// The cause of a failed load. The user gets different advice for each kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LoadFailureKind {
    /// The certificate is not trusted, has expired, or is for another name.
    Certificate,
    /// The TLS handshake failed, for example because the server speaks plain HTTP.
    SecureConnection,
    /// The DNS lookup failed.
    UnknownHost,
    /// The browser could not connect through its proxy.
    Proxy,
    /// Nothing listens at the address.
    ConnectionRefused,
    /// The address has a port that browsers refuse to connect to, such as 25 or 6000.
    UnsafePort,
    /// An administrator's browser policy blocks the address.
    Policy,
    Other,
}

/// For each kind, the substrings that identify it in an error code of Chrome or Firefox. If a code
/// matches several rows, the first row wins.
const CODES: [(LoadFailureKind, &[&str]); 7] = [
    (LoadFailureKind::Proxy, &["PROXY", "TUNNEL", "proxy"]),
    (LoadFailureKind::Certificate, &["ERR_CERT", "nssBadCert"]),
    (LoadFailureKind::SecureConnection, &["ERR_SSL", "nssFailure"]),
    (LoadFailureKind::UnknownHost, &["ERR_NAME_", "DNS_PROBE", "dnsNotFound"]),
    (LoadFailureKind::ConnectionRefused, &["ERR_CONNECTION_REFUSED", "connectionFailure"]),
    (LoadFailureKind::UnsafePort, &["ERR_UNSAFE_PORT", "deniedPortAccess"]),
    (LoadFailureKind::Policy, &["ERR_BLOCKED_BY_ADMINISTRATOR", "blockedByPolicy"]),
];

/// The reason why a page did not load.
#[derive(Clone, Debug)]
pub struct LoadFailure {
    pub kind: LoadFailureKind,
    /// The browser's error code, or a description if the browser showed no error page.
    reason: String,
}

impl LoadFailure {
    /// Classifies a browser's error code, such as `ERR_NAME_NOT_RESOLVED`.
    pub fn of_code(code: String) -> Self {
        for (kind, substrings) in CODES {
            if substrings.iter().any(|substring| code.contains(substring)) {
                return Self { kind, reason: code };
            }
        }
        Self::other(code)
    }

    /// Creates a failure that is of no known kind.
    pub fn other(reason: impl Into<String>) -> Self {
        Self { kind: LoadFailureKind::Other, reason: reason.into() }
    }
}

impl fmt::Display for LoadFailure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let reason = &self.reason;
        match self.kind {
            LoadFailureKind::Certificate => {
                write!(f, "the browser does not trust its certificate ({reason})")
            }
            _ => f.write_str(reason),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::LoadFailureKind::*;
    use super::*;

    #[test]
    fn the_codes_of_both_browsers_are_classified_alike() {
        for (kind, chrome, firefox) in [
            (Certificate, "ERR_CERT_DATE_INVALID", "nssBadCert: SEC_ERROR_EXPIRED_CERTIFICATE"),
            (Certificate, "ERR_CERT_COMMON_NAME_INVALID", "nssBadCert: SSL_ERROR_BAD_CERT_DOMAIN"),
            (
                SecureConnection,
                "ERR_SSL_PROTOCOL_ERROR",
                "nssFailure2: SSL_ERROR_NO_CYPHER_OVERLAP",
            ),
            (UnknownHost, "ERR_NAME_NOT_RESOLVED", "dnsNotFound"),
            (Proxy, "ERR_PROXY_CONNECTION_FAILED", "proxyConnectFailure"),
            (ConnectionRefused, "ERR_CONNECTION_REFUSED", "connectionFailure"),
            (Other, "ERR_CONNECTION_RESET", "netReset"),
        ] {
            assert_eq!(LoadFailure::of_code(chrome.into()).kind, kind, "{chrome}");
            assert_eq!(LoadFailure::of_code(firefox.into()).kind, kind, "{firefox}");
        }
    }
}
