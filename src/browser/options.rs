//! Which browser to use, and how.

use std::path::PathBuf;
use std::time::Duration;

use strum::{Display, EnumMessage, VariantArray};
use url::Url;

/// A family of browsers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Display, EnumMessage, VariantArray)]
#[non_exhaustive]
pub enum Browser {
    /// Chrome or Chromium, through chromedriver.
    Chrome,
    /// Firefox, through geckodriver.
    Firefox,
}

impl Browser {
    /// Every family, the preferred one first.
    pub(crate) const ALL: [Self; 2] = [Self::Chrome, Self::Firefox];

    pub(crate) fn driver_name(self) -> &'static str {
        match self {
            Self::Chrome => "chromedriver",
            Self::Firefox => "geckodriver",
        }
    }
}

/// The size of a window, in CSS pixels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum WindowSize {
    /// A width and a height.
    Pixels(u32, u32),
    /// The full screen, without the browser's tabs and address bar.
    Screen,
}

type OnProgress = Box<dyn Fn(u64) + Send + Sync>;

/// How to get a browser. Start from [`BrowserOptions::default`] and change fields.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct BrowserOptions {
    /// `None` takes whichever is there.
    pub browser: Option<Browser>,
    /// A running driver or grid. `None` starts a driver.
    pub webdriver: Option<Url>,
    /// The browser's program, if it is not in a usual place.
    pub browser_path: Option<PathBuf>,
    /// The driver's program, if it is not in a usual place.
    pub driver_path: Option<PathBuf>,
    /// Whether a driver that is missing or stale must not be fetched.
    pub offline: bool,
    /// Where drivers are fetched from, in place of their makers' hosts.
    pub driver_mirror: Option<Url>,
    /// Starts to show a download of so many bytes, and gives what to tell of those that have come.
    pub(crate) progress: fn(Option<u64>) -> OnProgress,
    /// By default, whether there is no display.
    pub headless: bool,
    /// Whether a window stays open after the last game, until a person closes it.
    pub keep_open: bool,
    /// Whether Chrome may keep its sandbox.
    pub sandbox: bool,
    /// 1280x960 by default.
    pub window: WindowSize,
    /// The deadline of each command, and of each wait for the page.
    pub timeout: Duration,
}

impl Default for BrowserOptions {
    fn default() -> Self {
        Self {
            browser: None,
            webdriver: None,
            browser_path: None,
            driver_path: None,
            offline: false,
            driver_mirror: None,
            progress: |_| Box::new(|_| {}),
            headless: !super::find::has_display(),
            keep_open: false,
            sandbox: true,
            window: WindowSize::Pixels(1280, 960),
            timeout: Duration::from_secs(30),
        }
    }
}
