//! What can go wrong with a browser, sorted by what a caller should do about it.

use std::error::Error;

use fantoccini::error::{CmdError, ErrorStatus};

#[derive(Debug, thiserror::Error)]
pub enum BrowserError {
    /// Something must be installed or changed. Trying again will not help.
    #[error("{0}")]
    Setup(String),
    /// The browser or its driver crashed, hung or is out of reach. A new one may do.
    #[error("{0}")]
    Lost(String),
    /// One command failed, as when the page navigates under it. The session is still good.
    #[error("{0}")]
    Command(String),
}

impl BrowserError {
    /// Sorts the failure of a command. `doing` completes "while ...".
    pub(super) fn from_command(doing: &str, error: CmdError) -> Self {
        let cause = match &error {
            CmdError::Standard(error) => {
                let cause = first_line(&error.message);
                if !ends_session(&error.error, &error.message) {
                    return Self::Command(format!("the browser failed while {doing}: {cause}"));
                }
                cause.to_owned()
            }
            CmdError::FailedC(error) => root_cause(error),
            other => first_line(&other.to_string()).to_owned(),
        };
        Self::Lost(format!("the browser was lost while {doing}: {cause}"))
    }
}

fn ends_session(status: &ErrorStatus, message: &str) -> bool {
    // Both drivers report a dead browser as an "unknown error" too, in these words.
    const SIGNS: [&str; 6] =
        ["crash", "disconnected", "not reachable", "session", "marionette", "connection refused"];
    let cause = first_line(message).to_lowercase();
    match status {
        ErrorStatus::InvalidSessionId | ErrorStatus::NoSuchWindow => true,
        _ if cause.contains("net::") || cause.contains("error page") => false,
        ErrorStatus::UnknownError => SIGNS.iter().any(|sign| cause.contains(sign)),
        _ => false,
    }
}

fn first_line(text: &str) -> &str {
    text.lines().next().unwrap_or_default().trim()
}

/// The innermost error, which is the one that says "connection refused".
pub(super) fn root_cause(error: &(dyn Error + 'static)) -> String {
    std::iter::successors(Some(error), |&error| error.source()).last().unwrap_or(error).to_string()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_dead_site_is_not_a_dead_browser() {
        let ends = |message| ends_session(&ErrorStatus::UnknownError, message);
        assert!(ends("tab crashed\n  (Session info: chrome=156)"));
        assert!(ends("Failed to decode response from marionette"));
        assert!(!ends("net::ERR_INTERNET_DISCONNECTED\n  (Session info: chrome=156)"));
        assert!(!ends("Reached error page: about:neterror?e=connectionFailure"));
    }
}
