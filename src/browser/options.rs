//! The options that say which browser to use, where to get it, and how its window looks.
//!
//! A *driver* is the program through which the bot controls a browser. A *grid* is a Selenium Grid,
//! which offers the drivers of several machines at one address.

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
    /// Every family of browsers, in order of preference.
    pub(crate) const ALL: [Self; 2] = [Self::Chrome, Self::Firefox];

    /// Returns the name of the driver program for this browser.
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

/// A callback that receives the number of bytes downloaded so far.
type OnProgress = Box<dyn Fn(u64) + Send + Sync>;

/// How to get a browser. Start from [`BrowserOptions::default`] and change fields.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct BrowserOptions {
    /// The browser to use. With `None`, the bot uses whichever is available, and prefers Chrome.
    pub browser: Option<Browser>,
    /// The address of a running driver or grid. With `None`, the bot starts its own driver.
    pub webdriver: Option<Url>,
    /// The path of the browser's executable. With `None`, the bot searches the usual places.
    pub browser_path: Option<PathBuf>,
    /// The path of the driver's executable. With `None`, the bot searches the usual places.
    pub driver_path: Option<PathBuf>,
    /// If true, the bot never downloads a driver, even when no suitable one is installed.
    pub offline: bool,
    /// A mirror to download drivers from, instead of Google's and Mozilla's official addresses.
    pub driver_mirror: Option<Url>,
    /// Creates the progress display for one download. The argument is the file's size in bytes,
    /// if known. The download reports its progress to the returned callback.
    pub(crate) progress: fn(Option<u64>) -> OnProgress,
    /// Whether the browser runs without a window. The default is true if there is no display.
    pub headless: bool,
    /// Whether a window stays open after the last game, until a person closes it.
    pub keep_open: bool,
    /// Whether Chrome runs with its sandbox where it can. If false, it gets `--no-sandbox`.
    pub sandbox: bool,
    /// The size of the window. The default is 1280x960.
    pub window: WindowSize,
    /// The timeout for each browser command, and for each wait for the page.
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
