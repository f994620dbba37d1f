//! Searches this machine for installed browsers, their drivers and a display.
//!
//! A *driver* (chromedriver or geckodriver) is the program through which the bot controls a
//! browser. A *snap* is a program in Ubuntu's sandboxed package format.

use std::env;
use std::path::{Path, PathBuf};

use super::Browser;
use crate::files::read_limited;

/// A file larger than this is not taken for a launcher script.
const MAX_SCRIPT_BYTES: usize = 16 * 1024;

/// Guesses the browser from the file name of a browser or a driver.
pub(super) fn family_of(path: &Path) -> Option<Browser> {
    let name = path.file_name()?.to_string_lossy().to_lowercase();
    if name.contains("gecko") || name.contains("firefox") {
        Some(Browser::Firefox)
    } else if name.contains("chrom") {
        Some(Browser::Chrome)
    } else {
        None
    }
}

/// Returns every installed executable of this browser. Those on the `PATH` come first.
pub(super) fn browsers(browser: Browser) -> Vec<PathBuf> {
    executables_at(browser_places(browser))
}

/// Returns the executables that exist at `places`. A bare name is looked up on the `PATH`.
fn executables_at(places: Vec<PathBuf>) -> Vec<PathBuf> {
    let mut executables = Vec::new();
    for place in places {
        if let Ok(found) = which::which_all(place) {
            executables.extend(found);
        }
    }
    executables
}

/// Returns the browser's usual command names, followed by its usual paths on Windows and macOS.
fn browser_places(browser: Browser) -> Vec<PathBuf> {
    let (names, application_paths): (&[&str], &[&str]) = match browser {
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

    let mut places: Vec<PathBuf> = names.iter().map(PathBuf::from).collect();
    for folder in application_folders() {
        places.extend(application_paths.iter().map(|path| folder.join(path)));
    }
    places
}

/// Returns the folders in which Windows and macOS install applications.
fn application_folders() -> Vec<PathBuf> {
    let mut folders = Vec::new();
    for variable in ["ProgramFiles", "ProgramFiles(x86)", "LOCALAPPDATA"] {
        if let Some(folder) = env::var_os(variable) {
            folders.push(folder.into());
        }
    }
    folders.push("/Applications".into());
    if let Some(home) = dirs::home_dir() {
        folders.push(home.join("Applications"));
    }
    folders
}

/// Returns every installed driver that could start the browser at `browser_path`. Those on the
/// `PATH` come first.
pub(super) fn drivers(browser: Browser, browser_path: &Path) -> Vec<PathBuf> {
    let name = browser.driver_name();
    let snap_driver = match browser {
        Browser::Chrome => "/snap/bin/chromium.chromedriver",
        Browser::Firefox => "/snap/bin/firefox.geckodriver",
    };
    let mut places = vec![name.into(), browser_path.with_file_name(name), snap_driver.into()];
    if let Some(home) = dirs::home_dir() {
        places.extend([".cargo/bin", ".local/bin"].map(|folder| home.join(folder).join(name)));
    }

    // Either both programs are snaps, or neither is. A snap's driver can start only the snap's
    // browser, and that browser hangs under any other driver.
    let mut drivers = executables_at(places);
    drivers.retain(|driver| is_snap(driver) == is_snap(browser_path));
    drivers
}

/// Returns whether a program is a snap, or a link or a script that starts a snap.
pub(super) fn is_snap(program: &Path) -> bool {
    program.starts_with("/snap")
        || program.canonicalize().is_ok_and(|target| target.ends_with("bin/snap"))
        || is_script_that_starts_a_snap(program)
}

fn is_script_that_starts_a_snap(program: &Path) -> bool {
    let script = std::fs::File::open(program).and_then(|file| read_limited(file, MAX_SCRIPT_BYTES));
    script.is_ok_and(|script| String::from_utf8_lossy(&script).contains("/snap/bin/"))
}

/// Returns whether there is a display on which a window could open.
pub fn has_display() -> bool {
    let is_set = |name| env::var_os(name).is_some_and(|value| !value.is_empty());
    if cfg!(any(windows, target_os = "macos")) {
        !is_set("SSH_CONNECTION")
    } else {
        is_set("DISPLAY") || is_set("WAYLAND_DISPLAY")
    }
}
