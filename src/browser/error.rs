//! The errors of finding, starting and using a browser.
//!
//! A *driver* (chromedriver or geckodriver) is the program through which the bot controls a
//! browser. An *endpoint* is the address of a driver or of a Selenium Grid, and a *session* is one
//! open browser there. In several variants, `doing` names the interrupted action, such as
//! "clicking".

use std::error::Error;
use std::path::PathBuf;
use std::time::Duration;

use fantoccini::error::{CmdError, ErrorStatus, WebDriver};

use super::Browser;
use super::refusal::Refusal;

/// An underlying error of any type.
pub type Cause = Box<dyn Error + Send + Sync>;

/// Why a browser could not be opened, or why a command to it failed.
#[derive(Debug, thiserror::Error)]
pub enum BrowserError {
    #[error("{0} was not found")]
    NoBrowser(Browser),
    /// No usable driver is installed, as `problem` explains, and downloading one failed too.
    #[error("{browser} is installed, but {problem}, and none could be fetched: {fetch_error}")]
    NoDriver { browser: Browser, problem: String, fetch_error: String },
    /// The start failed, and the driver's version is known to be wrong, as `mismatch` explains.
    #[error("{mismatch}: {cause}")]
    WrongDriver { mismatch: String, cause: Cause },
    #[error("cannot make a temporary folder in {}: {cause}", path.display())]
    NoTempFolder { path: PathBuf, cause: std::io::Error },
    #[error("{endpoint} refused the login: {words}")]
    LoginRefused { endpoint: String, words: String },
    /// The driver does not accept the host name by which the bot reached it.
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
    /// geckodriver serves one session at a time, and its current session did not end in time.
    #[error("{endpoint} did not become ready: it still has a session")]
    NotReady { endpoint: String },
    /// The request timed out in a grid's queue. `has_browser` is true if the grid offers the
    /// requested browser and was merely busy.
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
        /// Whether the browser was started without a window. The advice depends on this.
        headless: bool,
        /// Whether Chrome was started with its sandbox. The advice depends on this.
        sandbox: bool,
        cause: String,
        /// The browser's own output, if it printed any.
        browser_said: Option<String>,
    },
    #[error("the browser hung for {} s while {doing}", waited.as_secs())]
    Hung { doing: &'static str, waited: Duration },
    #[error("the browser was lost while {doing}: {}", root_cause(&**cause))]
    Lost { doing: &'static str, cause: Cause },

    /// One command failed, for example because the page navigated while it ran. The session can
    /// still be used.
    #[error("the browser failed while {doing}: {}", root_cause(&**cause))]
    Command { doing: &'static str, cause: Cause },
}

impl BrowserError {
    /// Converts fantoccini's error for a command. It becomes `Command` if the driver reported an
    /// error that leaves the session usable, and `Lost` in every other case.
    pub(super) fn from_command(doing: &'static str, error: CmdError) -> Self {
        // `CmdError::source` does not return the inner error, so the first three arms take it out.
        match error {
            CmdError::Standard(error) if ends_session(&error.error, &error.message) => {
                Self::Lost { doing, cause: error.into() }
            }
            CmdError::Standard(error) => Self::Command { doing, cause: error.into() },
            CmdError::FailedC(error) => Self::Lost { doing, cause: error.into() },
            other => Self::Lost { doing, cause: other.into() },
        }
    }

    /// Returns whether the browser or its driver crashed, hung or is unavailable for now. In these
    /// cases, opening a new browser may work.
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

    /// Returns whether only one command failed, so that the session can still be used.
    pub fn is_command(&self) -> bool {
        matches!(self, Self::Command { .. })
    }

    /// Returns whether the driver timed out while it waited for a page.
    pub fn is_page_timeout(&self) -> bool {
        let Self::Command { cause, .. } = self else { return false };
        cause.downcast_ref::<WebDriver>().is_some_and(|error| error.error == ErrorStatus::Timeout)
    }
}

/// Formats the browser's output as the end of an error message. Without output, this is empty.
fn quote(browser_said: Option<&str>) -> String {
    browser_said.map(|words| format!(". The browser said: {words}")).unwrap_or_default()
}

/// Returns whether a WebDriver error means that the session is gone.
fn ends_session(status: &ErrorStatus, message: &str) -> bool {
    match status {
        ErrorStatus::InvalidSessionId | ErrorStatus::NoSuchWindow => true,
        // Both drivers also report a dead browser as an "unknown error".
        ErrorStatus::UnknownError => describes_dead_browser(message),
        _ => false,
    }
}

fn describes_dead_browser(message: &str) -> bool {
    const DEAD_BROWSER_PHRASES: [&str; 6] =
        ["crash", "disconnected", "not reachable", "session", "marionette", "connection refused"];
    let line = first_line(message).to_lowercase();
    // The error for a page that failed to load can contain the same phrases.
    let is_load_failure = line.contains("net::") || line.contains("error page");
    !is_load_failure && DEAD_BROWSER_PHRASES.iter().any(|phrase| line.contains(phrase))
}

fn first_line(text: &str) -> &str {
    text.lines().next().unwrap_or_default().trim()
}

/// Returns the first line of the innermost error in a chain. That error has the useful detail,
/// such as "connection refused".
pub fn root_cause(error: &(dyn Error + 'static)) -> String {
    let mut root = error;
    while let Some(source) = root.source() {
        root = source;
    }
    first_line(&root.to_string()).to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_crash_ends_the_session_but_a_failed_page_load_does_not() {
        let ends = |message| ends_session(&ErrorStatus::UnknownError, message);
        assert!(ends("tab crashed\n  (Session info: chrome=156)"));
        assert!(ends("Failed to decode response from marionette"));
        assert!(!ends("net::ERR_INTERNET_DISCONNECTED\n  (Session info: chrome=156)"));
        assert!(!ends("Reached error page: about:neterror?e=connectionFailure"));
    }
}
