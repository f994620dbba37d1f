//! Looking for installed browsers, their drivers and a display.

use std::env;
use std::path::{Path, PathBuf};

use super::Browser;
use crate::files::read_limited;

/// The family that a browser's or a driver's name suggests.
pub(super) fn family_of(path: &Path) -> Option<Browser> {
    let name = path.file_name()?.to_string_lossy().to_lowercase();
    if name.contains("gecko") || name.contains("firefox") {
        Some(Browser::Firefox)
    } else {
        name.contains("chrom").then_some(Browser::Chrome)
    }
}

/// Every installed browser of this family, those on the `PATH` first.
pub(super) fn browsers(browser: Browser) -> Vec<PathBuf> {
    browser_places(browser).into_iter().flat_map(which::which_all).flatten().collect()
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

/// Every installed driver that could start this browser, those on the `PATH` first.
pub(super) fn drivers(browser: Browser, browser_path: &Path) -> Vec<PathBuf> {
    let name = browser.driver_name();
    let snap = match browser {
        Browser::Chrome => "/snap/bin/chromium.chromedriver",
        Browser::Firefox => "/snap/bin/firefox.geckodriver",
    };
    let mut places = vec![name.into(), browser_path.with_file_name(name), snap.into()];
    if let Some(home) = dirs::home_dir() {
        places.extend([".cargo/bin", ".local/bin"].map(|folder| home.join(folder).join(name)));
    }
    // A snap's driver starts only the snap's browser, which hangs under any other.
    let found = places.into_iter().flat_map(which::which_all).flatten();
    found.filter(|driver| is_snap(driver) == is_snap(browser_path)).collect()
}

/// Whether a program is a snap, or one of the scripts with which Ubuntu starts one.
pub(super) fn is_snap(program: &Path) -> bool {
    let script = std::fs::File::open(program).and_then(|file| read_limited(file, 16 << 10));
    program.starts_with("/snap")
        || program.canonicalize().is_ok_and(|real| real.ends_with("bin/snap"))
        || script.is_ok_and(|script| String::from_utf8_lossy(&script).contains("/snap/bin/"))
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
