//! Classifies the error messages of WebDriver servers: chromedriver, geckodriver and Selenium Grid.
//!
//! These servers say why they failed only in free text. This file matches that text against known
//! phrases, so that the rest of the bot can work with a [`Reason`]. Never pass a browser's log
//! through it, because a log may contain any of these phrases by chance.

use http::StatusCode;

/// A server's refusal to start, to answer a request or to open a browser.
#[derive(Debug, thiserror::Error)]
#[error("{message}")]
pub struct Refusal {
    pub reason: Reason,
    /// The text to show to the user, which usually quotes the server.
    pub message: String,
}

/// The cause of a [`Refusal`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reason {
    /// The user name or the password is wrong or missing.
    Login,
    /// The driver does not accept the host name by which the bot reached it.
    HostName,
    /// The request timed out in a grid's queue.
    QueueTimeout,
    /// Another program is using the port that the driver was told to listen on.
    PortTaken,
    /// chromedriver is older than Chrome.
    DriverTooOld,
    /// The versions of the driver and the browser do not match in some other way.
    VersionMismatch,
    /// The server does not offer the requested browser.
    NoSuchBrowser,
    /// Chrome exited at once. It does so, for example, when it runs as root with its sandbox on.
    BrowserExited,
    Other,
}

/// The phrases that identify each reason. If a message matches several rows, the first row wins.
const PHRASES: [(Reason, &[&str]); 6] = [
    (Reason::QueueTimeout, &["session request timed out", "Timed out creating session"]),
    (Reason::HostName, &["Host header"]),
    (Reason::PortTaken, &["port not available", "Address in use", "Address already in use"]),
    (Reason::VersionMismatch, &["only supports", "Unsupported version"]),
    (Reason::NoSuchBrowser, &["No matching capabilities", "matching set of capabilities"]),
    (Reason::BrowserExited, &["exited", "DevToolsActivePort", "user data"]),
];

/// The phrases that a grid puts in front of a driver's own message.
const GRID_OPENINGS: [&str; 3] =
    ["Could not start a new session.", "Stopping driver service:", "Response code 500. Message:"];
/// The headings of the details that a grid appends to a driver's own message.
const GRID_ENDINGS: [&str; 4] = ["Host info:", "Build info:", "System info:", "Driver info:"];
/// How many lines of a driver's message are kept.
const QUOTED_LINES: usize = 3;

impl Refusal {
    /// Classifies a message by the phrases in it.
    pub fn new(message: impl Into<String>) -> Self {
        let message = message.into();
        Self { reason: classify(&message), message }
    }

    /// Classifies the error message for a session that could not be created. This keeps only the
    /// first lines of the driver's own message, without the text that a grid wraps around it.
    pub fn of_session(mut message: &str) -> Self {
        for ending in GRID_ENDINGS {
            if let Some((before, _)) = message.split_once(ending) {
                message = before;
            }
        }
        for opening in GRID_OPENINGS {
            if let Some((_, after)) = message.rsplit_once(opening) {
                message = after;
            }
        }
        let lines: Vec<&str> = message.trim().lines().take(QUOTED_LINES).map(str::trim).collect();
        Self::new(lines.join(" ").trim_end_matches('.'))
    }

    /// Classifies an HTTP response by its status and its text, which may be empty.
    pub fn with_status(status: StatusCode, text: &str) -> Self {
        let mut refusal = Self::new(format!("{status}: {text}").trim_end_matches(": "));
        if status == StatusCode::UNAUTHORIZED {
            refusal.reason = Reason::Login;
        }
        refusal
    }
}

fn classify(message: &str) -> Reason {
    if let Some(supported) = number_after("only supports Chrome version ", message)
        && let Some(installed) = number_after("browser version is ", message)
        && supported < installed
    {
        return Reason::DriverTooOld;
    }
    for (reason, phrases) in PHRASES {
        if phrases.iter().any(|phrase| message.contains(phrase)) {
            return reason;
        }
    }
    Reason::Other
}

/// Returns the whole number that directly follows `phrase` in `message`.
fn number_after(phrase: &str, message: &str) -> Option<u32> {
    let (_, rest) = message.split_once(phrase)?;
    let digits: String = rest.chars().take_while(char::is_ascii_digit).collect();
    digits.parse().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_message_is_classified_by_a_whole_phrase_and_not_by_one_word() {
        for (message, reason) in [
            ("session not created: No matching capabilities found", Reason::NoSuchBrowser),
            ("Unable to find a matching set of capabilities", Reason::NoSuchBrowser),
            ("no chrome binary at /opt/matching/chrome", Reason::Other),
            ("Could not start a new session. New session request timed out", Reason::QueueTimeout),
            ("Could not start a new session. Timed out creating session", Reason::QueueTimeout),
        ] {
            assert_eq!(Refusal::of_session(message).reason, reason, "{message}");
        }
    }
}
