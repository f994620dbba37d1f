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
        for (path, flag) in
            [(&options.browser_path, "--browser-path"), (&options.driver_path, "--driver-path")]
        {
            path.as_deref().map(|path| given(path, flag)).transpose()?;
        }
        Self::of(Browser::Chrome, options).or_else(|chrome| {
            Self::of(Browser::Firefox, options)
                .map_err(|firefox| BrowserError::Setup(format!("{chrome}\n{firefox}")))
        })
    }

    /// Finds one family's browser and driver.
    pub fn of(browser: Browser, options: &BrowserOptions) -> Result<Self, BrowserError> {
        let browser_path = match &options.browser_path {
            Some(path) => given(path, "--browser-path")?,
            None => locate(&browser_places(browser)).ok_or_else(|| {
                let advice = install_advice(browser);
                BrowserError::Setup(format!(
                    "{browser} was not found. {advice}, or name it with --browser-path."
                ))
            })?,
        };
        let driver_path = match &options.driver_path {
            Some(path) => given(path, "--driver-path")?,
            None => locate(&driver_places(browser, &browser_path)).ok_or_else(|| {
                BrowserError::Setup(format!(
                    "{browser} is installed, but {} was not found. {}, name it with --driver-path, \
                     or use a running one with --webdriver.",
                    browser.driver_name(),
                    install_advice(browser),
                ))
            })?,
        };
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

fn given(path: &Path, flag: &str) -> Result<PathBuf, BrowserError> {
    which::which(path).map_err(|_| {
        BrowserError::Setup(format!(
            "there is no program at {}. Correct {flag}, or leave it out.",
            path.display()
        ))
    })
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

/// How to install a browser and its driver on this kind of system.
pub fn install_advice(browser: Browser) -> &'static str {
    match (browser, env::consts::OS) {
        (Browser::Chrome, "macos") => {
            "Install both with `brew install --cask google-chrome chromedriver`"
        }
        (Browser::Chrome, "windows") => {
            "Install both with `winget install Google.Chrome Chromium.ChromeDriver`"
        }
        (Browser::Chrome, _) => {
            "Install Chromium and its driver (Debian: `sudo apt-get install chromium chromium-driver`)"
        }
        (Browser::Firefox, "macos") => "Install both with `brew install firefox geckodriver`",
        (Browser::Firefox, "windows") => {
            "Install both with `winget install Mozilla.Firefox Mozilla.GeckoDriver`"
        }
        (Browser::Firefox, _) => {
            "Install Firefox (Debian: `sudo apt-get install firefox-esr`) and `cargo install --locked geckodriver`"
        }
    }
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
