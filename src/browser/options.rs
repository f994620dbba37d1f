//! Which browser to use, and how.

use std::fmt;
use std::path::PathBuf;
use std::str::FromStr;
use std::time::Duration;

use url::Url;

/// A family of browsers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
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

impl fmt::Display for Browser {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Chrome => "Chrome",
            Self::Firefox => "Firefox",
        })
    }
}

/// The size of a window, in CSS pixels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WindowSize {
    Pixels(u32, u32),
    /// As large as the screen.
    Screen,
}

impl FromStr for WindowSize {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let side = |text: &str| text.trim().parse().ok().filter(|side| (500..=8000).contains(side));
        let size = text.split_once(['x', 'X']).and_then(|(w, h)| side(w).zip(side(h)));
        size.map(|(width, height)| Self::Pixels(width, height))
            .ok_or("give a width and a height of 500 to 8000 pixels, such as 1280x720")
    }
}

/// How to get a browser.
#[derive(Clone, Debug)]
pub struct BrowserOptions {
    /// `None` takes whichever is there.
    pub browser: Option<Browser>,
    /// A running driver or grid. `None` starts a driver.
    pub webdriver: Option<Url>,
    pub browser_path: Option<PathBuf>,
    pub driver_path: Option<PathBuf>,
    pub headless: bool,
    /// Whether Chrome may keep its sandbox.
    pub sandbox: bool,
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
            headless: !super::find::has_display(),
            sandbox: true,
            window: WindowSize::Pixels(1280, 960),
            timeout: Duration::from_secs(30),
        }
    }
}
