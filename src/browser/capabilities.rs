//! Builds the *capabilities* for Chrome and Firefox. That is WebDriver's word for the settings in a
//! request for a new browser session.

use std::path::Path;
use std::time::Duration;

use fantoccini::wd::Capabilities;
use serde_json::{Value, json};

use super::refusal::{Reason, Refusal};
use super::{Browser, BrowserError, confinement};

/// The settings with which one browser is started.
pub struct SessionConfig<'a> {
    pub browser: Browser,
    /// The browser's executable. With `None`, the driver finds the browser itself.
    pub binary: Option<&'a Path>,
    pub headless: bool,
    /// Whether Chrome runs with its sandbox. With the sandbox on, Chrome refuses to start as root
    /// and in most containers.
    pub sandbox: bool,
    /// The driver's timeout for loading a page and for running a script.
    pub timeout: Duration,
}

impl SessionConfig<'_> {
    /// Returns these settings in the form that a WebDriver server expects.
    pub fn capabilities(&self) -> Capabilities {
        let (name, options_key, mut options) = match self.browser {
            Browser::Chrome => ("chrome", "goog:chromeOptions", self.chrome_options()),
            Browser::Firefox => ("firefox", "moz:firefoxOptions", self.firefox_options()),
        };
        if let Some(binary) = self.binary {
            options["binary"] = json!(binary.to_string_lossy());
        }
        let timeouts =
            json!({ "pageLoad": self.timeout.as_millis(), "script": self.timeout.as_millis() });
        Capabilities::from_iter([
            ("browserName".into(), json!(name)),
            // Wait only for the DOM, because adverts can delay the `load` event by a minute.
            ("pageLoadStrategy".into(), json!("eager")),
            ("unhandledPromptBehavior".into(), json!("dismiss")),
            ("timeouts".into(), timeouts),
            (options_key.into(), options),
        ])
    }

    /// Returns the error for a driver that has refused to start a browser with these settings.
    ///
    /// `browser_said` is the browser's own output. It is quoted in the error, but does not decide
    /// the kind of error, because a browser also prints many unrelated lines.
    pub fn error_for(&self, cause: Refusal, browser_said: Option<String>) -> BrowserError {
        let Self { browser, headless, sandbox, .. } = *self;
        match cause.reason {
            Reason::DriverTooOld => BrowserError::WrongDriver {
                mismatch: "chromedriver is too old".into(),
                cause: cause.into(),
            },
            Reason::VersionMismatch => BrowserError::VersionMismatch { browser, cause },
            Reason::NoSuchBrowser => BrowserError::WrongBrowser { browser, cause },
            _ => {
                let cause = cause.message;
                BrowserError::BrowserFailed { browser, headless, sandbox, cause, browser_said }
            }
        }
    }

    /// Returns Chrome's command-line arguments and preferences.
    fn chrome_options(&self) -> Value {
        let mut disabled_features = vec![
            // With this feature, a killed Chrome leaves a large copy of itself on macOS.
            "MacAppCodeSignClone",
            // These start an extra process for the address bar's suggestions, even when headless.
            "WebUIOmniboxPopup",
            "WebUIOmniboxAimPopup",
        ];
        disabled_features.extend(confinement::CHROME_DISABLED_FEATURES);
        let disable_features = format!("--disable-features={}", disabled_features.join(","));

        let mut args = vec![
            "--disable-background-networking",
            "--disable-component-update",
            "--disable-sync",
            "--disable-dev-shm-usage",
            "--disable-search-engine-choice-screen",
            "--disable-smooth-scrolling",
            // The bot never goes back, so caching pages for the Back button would waste memory.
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

    /// Returns Firefox's command-line arguments and preferences.
    fn firefox_options(&self) -> Value {
        let mut prefs = confinement::firefox_preferences();
        prefs["general.smoothScroll"] = json!(false);
        // The bot never goes back, so caching pages for the Back button would waste memory.
        prefs["browser.sessionhistory.max_total_viewers"] = json!(0);
        // The driver turns the popup blocker off, and this turns it on again.
        prefs["dom.disable_open_during_load"] = json!(true);
        let args = if self.headless { vec!["-headless"] } else { vec![] };
        json!({ "args": args, "prefs": prefs })
    }
}

/// Returns whether a Chrome started by this process can use its sandbox, which root cannot.
pub fn can_sandbox() -> bool {
    #[cfg(unix)]
    return !rustix::process::geteuid().is_root();
    #[cfg(not(unix))]
    true
}
