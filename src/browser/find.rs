//! Looking for installed browsers, their drivers and a display.

use std::env;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::{Browser, BrowserError, BrowserOptions};

/// A browser on this machine, with its driver.
#[derive(Clone, Debug)]
pub struct Installation {
    pub browser: Browser,
    pub browser_path: PathBuf,
    pub driver_path: PathBuf,
}

impl Installation {
    /// Finds the browser that `options` ask for, or else the first that has a driver.
    pub fn find(options: &BrowserOptions) -> Result<Self, BrowserError> {
        let named = options
            .driver_path
            .iter()
            .chain(&options.browser_path)
            .find_map(|path| family_of(path));
        if let Some(browser) = options.browser.or(named) {
            return Self::of(browser, options);
        }
        Self::of(Browser::Chrome, options).or_else(|chrome| {
            // The error is that of the browser which is installed, if one is.
            Self::of(Browser::Firefox, options).map_err(|firefox| match (chrome, firefox) {
                (BrowserError::NoBrowser(_), firefox @ BrowserError::NoDriver(_)) => firefox,
                (chrome, _) => chrome,
            })
        })
    }

    /// Finds one family's browser and driver.
    pub fn of(browser: Browser, options: &BrowserOptions) -> Result<Self, BrowserError> {
        let given = |path: &Option<PathBuf>, error: fn(PathBuf) -> BrowserError| {
            path.as_ref()
                .map(|path| which::which(path).map_err(|_| error(path.clone())))
                .transpose()
        };
        let driver_path = given(&options.driver_path, BrowserError::BadDriverPath)?;
        let browser_path = given(&options.browser_path, BrowserError::BadBrowserPath)?
            .or_else(|| locate(&browser_places(browser)))
            .ok_or(BrowserError::NoBrowser(browser))?;
        let driver_path = driver_path
            .or_else(|| locate(&driver_places(browser, &browser_path)))
            .ok_or(BrowserError::NoDriver(browser))?;
        Ok(Self { browser, browser_path, driver_path })
    }
}

fn family_of(path: &Path) -> Option<Browser> {
    let name = path.file_name()?.to_string_lossy().to_lowercase();
    if name.contains("gecko") || name.contains("firefox") {
        Some(Browser::Firefox)
    } else {
        name.contains("chrom").then_some(Browser::Chrome)
    }
}

/// The first of these names or paths that is a program.
fn locate(places: &[PathBuf]) -> Option<PathBuf> {
    places.iter().find_map(|place| which::which(place).ok())
}

fn browser_places(browser: Browser) -> Vec<PathBuf> {
    let (names, bundles): (&[&str], &[&str]) = match browser {
        Browser::Chrome => (
            &["chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome"],
            &[
                "Google Chrome.app/Contents/MacOS/Google Chrome",
                "Chromium.app/Contents/MacOS/Chromium",
                "Google/Chrome/Application/chrome.exe",
                "Chromium/Application/chrome.exe",
            ],
        ),
        Browser::Firefox => (
            &["firefox", "firefox-esr"],
            &["Firefox.app/Contents/MacOS/firefox", "Mozilla Firefox/firefox.exe"],
        ),
    };
    let windows = ["ProgramFiles", "ProgramFiles(x86)", "LOCALAPPDATA"]
        .map(|name| env::var_os(name).map(PathBuf::from));
    let macos =
        [Some("/Applications".into()), dirs::home_dir().map(|home| home.join("Applications"))];
    let roots = windows.into_iter().chain(macos).flatten();
    let bundled = roots.flat_map(|root| bundles.iter().map(move |bundle| root.join(bundle)));
    names.iter().map(PathBuf::from).chain(bundled).collect()
}

fn driver_places(browser: Browser, browser_path: &Path) -> Vec<PathBuf> {
    let name = browser.driver_name();
    // A snap's browser hangs under any driver but the snap's own, so that one comes first.
    let snap = match browser {
        Browser::Chrome => "/snap/bin/chromium.chromedriver",
        Browser::Firefox => "/snap/bin/firefox.geckodriver",
    };
    let mut places = vec![snap.into(), name.into(), browser_path.with_file_name(name)];
    if let Some(home) = dirs::home_dir() {
        places.extend([".cargo/bin", ".local/bin"].map(|folder| home.join(folder).join(name)));
    }
    places
}

/// The version that a program prints for `--version`, such as `156.0.8078.159`.
pub async fn version(program: &Path) -> Option<String> {
    let output = tokio::process::Command::new(program).arg("--version").kill_on_drop(true).output();
    let output = tokio::time::timeout(Duration::from_secs(10), output).await.ok()?.ok()?;
    String::from_utf8_lossy(&output.stdout)
        .split_whitespace()
        .find(|word| word.starts_with(|c: char| c.is_ascii_digit()) && word.contains('.'))
        .map(str::to_owned)
}

/// Whether a window could be shown.
pub fn has_display() -> bool {
    let set = |name| env::var_os(name).is_some_and(|value| !value.is_empty());
    if cfg!(any(windows, target_os = "macos")) {
        !set("SSH_CONNECTION")
    } else {
        set("DISPLAY") || set("WAYLAND_DISPLAY")
    }
}
