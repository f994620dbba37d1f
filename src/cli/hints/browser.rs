//! Hints for errors of the browser and its driver. A hint is the advice that follows an error
//! message.
//!
//! The *driver* is the program through which the bot controls a browser: chromedriver or
//! geckodriver. A *grid* is a Selenium server that provides browsers on several machines, which are
//! its *nodes*.

use crate::browser::{Browser, BrowserError};

/// Returns the hint for an error of the browser or its driver, or `None` if there is no useful
/// advice.
pub fn for_browser(error: &BrowserError) -> Option<String> {
    match error {
        BrowserError::NoBrowser(browser) => Some(format!(
            "{}, or give its path with --browser-path.",
            how_to_install_browser(*browser)
        )),
        BrowserError::NoDriver { browser, .. } => Some(format!(
            "{}, give a driver's path with --driver-path, or download one from another host with \
             --driver-mirror.",
            how_to_install_driver(*browser)
        )),
        _ => fixed_hint(error).map(String::from),
    }
}

/// Returns the hint for an error whose advice is a fixed text, or `None` if it has no such hint.
fn fixed_hint(error: &BrowserError) -> Option<&'static str> {
    use BrowserError::*;
    let hint = match error {
        VersionMismatch { .. } | WrongDriver { .. } => {
            "Update the driver, or leave out --driver-path and --webdriver so that the bot \
             downloads the right one."
        }
        NoTempFolder { .. } => "Create that folder, or set TMPDIR to another.",
        LoginRefused { .. } => "Check the user and the password in --webdriver.",
        HostRefused { .. } => {
            "Start geckodriver with --allow-hosts NAME, or chromedriver with --allowed-origins."
        }
        BadBrowserPath(_) => "Correct --browser-path, or leave it out.",
        BadDriverPath(_) => "Correct --driver-path, or leave it out.",
        NoDisplay => "Use --headless, or set DISPLAY.",
        DriverFailed { .. } => "Reinstall the driver, or name another with --driver-path.",
        NotReady { .. } => {
            "geckodriver serves one session at a time. Lower --jobs, or restart geckodriver."
        }
        WrongBrowser { .. } => "Use --browser to choose the browser that this driver supports.",
        NoSlot { has_browser: true, .. } => "Add nodes to the grid, or lower --jobs.",
        NoSlot { .. } => "Add a node, or name a browser that the grid has with --browser.",
        NoAnswer { .. } => {
            "Start a driver at that address, or leave out --webdriver so that the bot starts its \
             own."
        }
        ForbiddenByPolicy(_) => {
            "Play in Firefox with --browser firefox, or ask this machine's administrator about the \
             policy RemoteDebuggingAllowed."
        }
        BrowserFailed { browser_said: Some(log), .. } if log.contains("shared object") => {
            "Install that library, or install the browser from your system's packages."
        }
        BrowserFailed { headless: false, .. } => "If there is no display, use --headless.",
        BrowserFailed { browser: Browser::Chrome, sandbox: true, .. } => {
            "In a container, use --no-sandbox."
        }
        BrowserFailed { .. } => "Run `lightup-bot doctor` to check the installation.",
        // `for_browser` builds the hints for these two.
        NoBrowser(_) | NoDriver { .. } => return None,
        Certificates(_) | Stopped | Hung { .. } | Lost { .. } | Command { .. } => return None,
    };
    Some(hint)
}

/// Returns the start of a sentence that says how to install `browser` on this operating system.
fn how_to_install_browser(browser: Browser) -> &'static str {
    match (browser, std::env::consts::OS) {
        (Browser::Chrome, "macos") => "Install it with `brew install --cask google-chrome`",
        (Browser::Chrome, "windows") => "Install it with `winget install Google.Chrome`",
        (Browser::Chrome, _) => {
            "Install Chromium (Debian: `sudo apt-get install chromium chromium-driver`)"
        }
        (Browser::Firefox, "macos") => "Install it with `brew install --cask firefox`",
        (Browser::Firefox, "windows") => "Install it with `winget install Mozilla.Firefox`",
        (Browser::Firefox, _) => "Install Firefox (Debian: `sudo apt-get install firefox-esr`)",
    }
}

/// Returns the start of a sentence that says how to install the driver for `browser`.
fn how_to_install_driver(browser: Browser) -> &'static str {
    match browser {
        Browser::Chrome => {
            "Install chromedriver from Chrome for Testing (Debian: `sudo apt-get install chromium-driver`)"
        }
        Browser::Firefox => "Install the driver with `cargo install --locked geckodriver`",
    }
}
