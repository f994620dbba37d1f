//! Why a browser could not load a page, by the code on its own error page.

use std::fmt;

/// The causes that need different advice.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LoadFailureKind {
    /// The certificate is not trusted, has expired, or is for another name.
    Certificate,
    /// No secure connection came about, as when the server speaks plain HTTP.
    SecureConnection,
    UnknownHost,
    Proxy,
    /// Nothing listens at the address.
    ConnectionRefused,
    /// Browsers do not connect to the ports of some other protocols, such as 25 and 6000.
    UnsafePort,
    /// A policy of the machine blocks the address.
    Policy,
    Other,
}

/// Parts of the codes of Chrome and Firefox. The first row with a part that the code has counts.
const CODES: [(LoadFailureKind, &[&str]); 7] = [
    (LoadFailureKind::Proxy, &["PROXY", "TUNNEL", "proxy"]),
    (LoadFailureKind::Certificate, &["ERR_CERT", "nssBadCert"]),
    (LoadFailureKind::SecureConnection, &["ERR_SSL", "nssFailure"]),
    (LoadFailureKind::UnknownHost, &["ERR_NAME_", "DNS_PROBE", "dnsNotFound"]),
    (LoadFailureKind::ConnectionRefused, &["ERR_CONNECTION_REFUSED", "connectionFailure"]),
    (LoadFailureKind::UnsafePort, &["ERR_UNSAFE_PORT", "deniedPortAccess"]),
    (LoadFailureKind::Policy, &["ERR_BLOCKED_BY_ADMINISTRATOR", "blockedByPolicy"]),
];

#[derive(Clone, Debug)]
pub struct LoadFailure {
    pub kind: LoadFailureKind,
    /// The browser's code, or the bot's own words if no error page came.
    reason: String,
}

impl LoadFailure {
    pub fn of_code(code: String) -> Self {
        let row = CODES.iter().find(|(_, parts)| parts.iter().any(|part| code.contains(part)));
        Self { kind: row.map_or(LoadFailureKind::Other, |(kind, _)| *kind), reason: code }
    }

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
    fn the_codes_of_both_browsers_are_sorted_alike() {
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
