//! What can go wrong with a browser.

use std::error::Error;
use std::path::PathBuf;
use std::time::Duration;

use fantoccini::error::{CmdError, ErrorStatus, WebDriver};

use super::Browser;
use super::refusal::Refusal;

pub type Cause = Box<dyn Error + Send + Sync>;

#[derive(Debug, thiserror::Error)]
pub enum BrowserError {
    #[error("{0} was not found")]
    NoBrowser(Browser),
    #[error("{browser} is installed, but {lack}, and none could be fetched: {why}")]
    NoDriver { browser: Browser, lack: String, why: String },
    #[error("{words}: {cause}")]
    WrongDriver { words: String, cause: Cause },
    #[error("cannot make a temporary folder in {}: {cause}", path.display())]
    NoTempFolder { path: PathBuf, cause: std::io::Error },
    #[error("{endpoint} refused the login: {words}")]
    LoginRefused { endpoint: String, words: String },
    #[error("{endpoint} refused the request: {words}")]
    HostRefused { endpoint: String, words: String },
    #[error("there is no program at {}", .0.display())]
    BadBrowserPath(PathBuf),
    #[error("there is no program at {}", .0.display())]
    BadDriverPath(PathBuf),
    #[error("there is no display for a window")]
    NoDisplay,
    #[error("{} did not start: {cause}", path.display())]
    DriverFailed { path: PathBuf, cause: Cause },
    #[error("a WebDriver over https needs the system's CA certificates: {}", root_cause(&**.0))]
    Certificates(Cause),
    #[error("{endpoint} did not become ready: it still has a session")]
    NotReady { endpoint: String },
    #[error("no slot came free in the queue of {endpoint}: {why}")]
    NoSlot { endpoint: String, why: String, has_browser: bool },
    #[error("the run was stopped before it had a browser")]
    Stopped,
    #[error("the versions of {browser} and {} do not match: {cause}", browser.driver_name())]
    VersionMismatch { browser: Browser, cause: Refusal },
    #[error("the driver has no {browser}: {cause}")]
    WrongBrowser { browser: Browser, cause: Refusal },
    #[error("a policy of this machine forbids programs to control Chrome. The browser said: {0}")]
    ForbiddenByPolicy(String),

    #[error("no WebDriver answers at {endpoint}: {}", root_cause(&**cause))]
    NoAnswer { endpoint: String, cause: Cause },
    #[error("{browser} did not start: {cause}{}", quote(browser_said.as_deref()))]
    BrowserFailed {
        browser: Browser,
        headless: bool,
        sandbox: bool,
        cause: String,
        browser_said: Option<String>,
    },
    #[error("the browser hung for {} s while {doing}", waited.as_secs())]
    Hung { doing: &'static str, waited: Duration },
    #[error("the browser was lost while {doing}: {}", root_cause(&**cause))]
    Lost { doing: &'static str, cause: Cause },

    /// One command failed, as when the page navigates under it. The session is still good.
    #[error("the browser failed while {doing}: {}", root_cause(&**cause))]
    Command { doing: &'static str, cause: Cause },
}

impl BrowserError {
    /// Sorts the failure of a command. `doing` completes "while ...".
    pub(super) fn from_command(doing: &'static str, error: CmdError) -> Self {
        // fantoccini's own `source` hides the inner errors, so they are taken out.
        match error {
            CmdError::Standard(error) if ends_session(&error.error, &error.message) => {
                Self::Lost { doing, cause: error.into() }
            }
            CmdError::Standard(error) => Self::Command { doing, cause: error.into() },
            CmdError::FailedC(error) => Self::Lost { doing, cause: error.into() },
            other => Self::Lost { doing, cause: other.into() },
        }
    }

    /// Whether the browser or its driver crashed, hung or is out of reach. A new one may work.
    pub fn is_lost(&self) -> bool {
        use BrowserError::{BrowserFailed, Hung, Lost, NoAnswer, NoSlot};
        matches!(
            self,
            NoAnswer { .. }
                | BrowserFailed { .. }
                | Hung { .. }
                | Lost { .. }
                | NoSlot { has_browser: true, .. }
        )
    }

    pub fn is_command(&self) -> bool {
        matches!(self, Self::Command { .. })
    }

    /// Whether the driver gave up waiting for a page.
    pub fn is_page_timeout(&self) -> bool {
        let Self::Command { cause, .. } = self else { return false };
        cause.downcast_ref::<WebDriver>().is_some_and(|error| error.error == ErrorStatus::Timeout)
    }
}

fn quote(browser_said: Option<&str>) -> String {
    browser_said.map(|words| format!(". The browser said: {words}")).unwrap_or_default()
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
pub fn root_cause(error: &(dyn Error + 'static)) -> String {
    let root = std::iter::successors(Some(error), |&error| error.source()).last().unwrap_or(error);
    first_line(&root.to_string()).to_owned()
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
