//! What is asked of each browser when a session opens.

use std::path::Path;
use std::time::Duration;

use fantoccini::wd::Capabilities;
use serde_json::{Value, json};

use super::refusal::{Reason, Refusal};
use super::{Browser, BrowserError};

pub struct SessionConfig<'a> {
    pub browser: Browser,
    pub binary: Option<&'a Path>,
    pub headless: bool,
    /// Chrome refuses to start with its sandbox as root, and in most containers.
    pub sandbox: bool,
    pub timeout: Duration,
}

impl SessionConfig<'_> {
    pub fn capabilities(&self) -> Capabilities {
        let (name, key, mut options) = match self.browser {
            Browser::Chrome => ("chrome", "goog:chromeOptions", self.chrome()),
            Browser::Firefox => ("firefox", "moz:firefoxOptions", self.firefox()),
        };
        if let Some(binary) = self.binary {
            options["binary"] = json!(binary.to_string_lossy());
        }
        let timeouts =
            json!({ "pageLoad": self.timeout.as_millis(), "script": self.timeout.as_millis() });
        Capabilities::from_iter([
            ("browserName".into(), json!(name)),
            // Adverts can hold the load event back for a minute.
            ("pageLoadStrategy".into(), json!("eager")),
            ("unhandledPromptBehavior".into(), json!("dismiss")),
            ("timeouts".into(), timeouts),
            (key.into(), options),
        ])
    }

    /// The error for a driver that has refused this.
    pub fn error(&self, cause: Refusal) -> BrowserError {
        let Self { browser, headless, sandbox, .. } = *self;
        match cause.reason {
            Reason::DriverTooOld => BrowserError::WrongDriver {
                words: "chromedriver is too old".into(),
                cause: cause.into(),
            },
            Reason::VersionMismatch => BrowserError::VersionMismatch { browser, cause },
            Reason::NoSuchBrowser => BrowserError::WrongBrowser { browser, cause },
            _ => BrowserError::BrowserFailed { browser, headless, sandbox, cause },
        }
    }

    fn chrome(&self) -> Value {
        let mut args = vec![
            "--disable-background-networking",
            "--disable-component-update",
            "--disable-sync",
            "--disable-dev-shm-usage",
            "--disable-search-engine-choice-screen",
            "--disable-smooth-scrolling",
            // Pages kept for the Back button only cost memory here.
            "--disable-back-forward-cache",
            // On macOS a Chrome that is killed would leave a large copy of itself.
            "--disable-features=MacAppCodeSignClone",
        ];
        if self.headless {
            args.extend(["--headless=new", "--disable-gpu"]);
        }
        if !self.sandbox {
            args.push("--no-sandbox");
        }
        // The driver turns the popup blocker off, unless it is told not to.
        json!({ "args": args, "excludeSwitches": ["disable-popup-blocking"] })
    }

    fn firefox(&self) -> Value {
        json!({
            "args": if self.headless { vec!["-headless"] } else { vec![] },
            "prefs": {
                "general.smoothScroll": false,
                "browser.sessionhistory.max_total_viewers": 0,
                // The popup blocker.
                "dom.disable_open_during_load": true,
            },
        })
    }
}

/// Whether a Chrome started by this process could use its sandbox.
pub fn can_sandbox() -> bool {
    #[cfg(unix)]
    return !rustix::process::geteuid().is_root();
    #[cfg(not(unix))]
    true
}
