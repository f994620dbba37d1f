//! Why a driver or a grid said no. They tell that only in words, which are sorted here and
//! nowhere else. A browser's log is never sorted here: it may hold any of these phrases by chance.

use http::StatusCode;

#[derive(Debug, thiserror::Error)]
#[error("{words}")]
pub struct Refusal {
    pub reason: Reason,
    pub words: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reason {
    Login,
    /// The driver does not answer to the host name by which it was reached.
    HostName,
    /// A grid's queue has given up on the request.
    QueueTimeout,
    PortTaken,
    DriverTooOld,
    VersionMismatch,
    NoSuchBrowser,
    /// Chrome exited at once, as it does with its sandbox for root.
    BrowserExited,
    Other,
}

/// The first row with one of its phrases in the words counts.
const PHRASES: [(Reason, &[&str]); 6] = [
    (Reason::QueueTimeout, &["session request timed out", "Timed out creating session"]),
    (Reason::HostName, &["Host header"]),
    (Reason::PortTaken, &["port not available", "Address in use", "Address already in use"]),
    (Reason::VersionMismatch, &["only supports", "Unsupported version"]),
    (Reason::NoSuchBrowser, &["No matching capabilities", "matching set of capabilities"]),
    (Reason::BrowserExited, &["exited", "DevToolsActivePort", "user data"]),
];

/// What a grid puts before a driver's words, and after them.
const GRID_OPENINGS: [&str; 3] =
    ["Could not start a new session.", "Stopping driver service:", "Response code 500. Message:"];
const GRID_ENDINGS: [&str; 4] = ["Host info:", "Build info:", "System info:", "Driver info:"];

impl Refusal {
    /// The refusal of a session, in the first lines of the driver's own words.
    pub fn of_session(mut message: &str) -> Self {
        for ending in GRID_ENDINGS {
            message = message.split(ending).next().unwrap_or_default();
        }
        for opening in GRID_OPENINGS {
            message = message.rsplit(opening).next().unwrap_or_default();
        }
        let lines: Vec<&str> = message.trim().lines().take(3).map(str::trim).collect();
        Self::new(lines.join(" ").trim_end_matches('.'))
    }

    pub fn new(words: impl Into<String>) -> Self {
        let words = words.into();
        let number_after = |phrase| -> Option<u32> {
            let (_, rest) = words.split_once(phrase)?;
            rest.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()
        };
        let driver = number_after("only supports Chrome version ");
        let browser = number_after("browser version is ");
        let reason = if driver.is_some() && driver < browser {
            Reason::DriverTooOld
        } else {
            let is_said = |phrases: &[&str]| phrases.iter().any(|phrase| words.contains(phrase));
            PHRASES.iter().find(|(_, phrases)| is_said(phrases)).map_or(Reason::Other, |row| row.0)
        };
        Self { reason, words }
    }

    /// A refusal that came as an HTTP status.
    pub fn with_status(status: StatusCode, words: &str) -> Self {
        let mut refusal = Self::new(format!("{status}: {words}").trim_end_matches(": "));
        if status == StatusCode::UNAUTHORIZED {
            refusal.reason = Reason::Login;
        }
        refusal
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_drivers_answer_is_sorted_by_its_whole_phrase() {
        for (answer, reason) in [
            ("session not created: No matching capabilities found", Reason::NoSuchBrowser),
            ("Unable to find a matching set of capabilities", Reason::NoSuchBrowser),
            ("no chrome binary at /opt/matching/chrome", Reason::Other),
            ("Could not start a new session. New session request timed out", Reason::QueueTimeout),
            ("Could not start a new session. Timed out creating session", Reason::QueueTimeout),
        ] {
            assert_eq!(Refusal::of_session(answer).reason, reason, "{answer}");
        }
    }
}
