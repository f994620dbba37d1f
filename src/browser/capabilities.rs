//! What is asked of each browser when a session opens.

use std::path::Path;
use std::time::Duration;

use fantoccini::wd::Capabilities;
use serde_json::{Value, json};

use super::refusal::{Reason, Refusal};
use super::{Browser, BrowserError, confinement};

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

    /// The error for a driver that has refused this. The driver's answer decides which error it is.
    /// `browser_said` is only quoted, because a browser prints much that has nothing to do with it.
    pub fn error(&self, cause: Refusal, browser_said: Option<String>) -> BrowserError {
        let Self { browser, headless, sandbox, .. } = *self;
        match cause.reason {
            Reason::DriverTooOld => BrowserError::WrongDriver {
                words: "chromedriver is too old".into(),
                cause: cause.into(),
            },
            Reason::VersionMismatch => BrowserError::VersionMismatch { browser, cause },
            Reason::NoSuchBrowser => BrowserError::WrongBrowser { browser, cause },
            _ => {
                let cause = cause.words;
                BrowserError::BrowserFailed { browser, headless, sandbox, cause, browser_said }
            }
        }
    }

    fn chrome(&self) -> Value {
        let mut features = vec![
            // On macOS a Chrome that is killed would leave a large copy of itself.
            "MacAppCodeSignClone",
            // The address bar's suggestions would get a process of their own, even with no window.
            "WebUIOmniboxPopup",
            "WebUIOmniboxAimPopup",
        ];
        features.extend(confinement::CHROME_DISABLED_FEATURES);
        let disable_features = format!("--disable-features={}", features.join(","));
        let mut args = vec![
            "--disable-background-networking",
            "--disable-component-update",
            "--disable-sync",
            "--disable-dev-shm-usage",
            "--disable-search-engine-choice-screen",
            "--disable-smooth-scrolling",
            // Pages kept for the Back button only cost memory here.
            "--disable-back-forward-cache",
            &disable_features,
        ];
        args.extend(confinement::CHROME_ARGUMENTS);
        if self.headless {
            args.extend(["--headless=new", "--disable-gpu"]);
        }
        if !self.sandbox {
            args.push("--no-sandbox");
        }
        json!({
            "args": args,
            // The driver turns the popup blocker off, unless it is told not to.
            "excludeSwitches": ["disable-popup-blocking"],
            "prefs": confinement::chrome_preferences(),
            "localState": confinement::chrome_local_state(),
        })
    }

    fn firefox(&self) -> Value {
        let mut prefs = confinement::firefox_preferences();
        prefs["general.smoothScroll"] = json!(false);
        // Pages kept for the Back button only cost memory here.
        prefs["browser.sessionhistory.max_total_viewers"] = json!(0);
        // The driver turns the popup blocker off, and this turns it on again.
        prefs["dom.disable_open_during_load"] = json!(true);
        let args = if self.headless { vec!["-headless"] } else { vec![] };
        json!({ "args": args, "prefs": prefs })
    }
}

/// Whether a Chrome started by this process could use its sandbox.
pub fn can_sandbox() -> bool {
    #[cfg(unix)]
    return !rustix::process::geteuid().is_root();
    #[cfg(not(unix))]
    true
}
