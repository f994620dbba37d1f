//! Reads the versions of browsers and of their drivers (chromedriver and geckodriver), and decides
//! whether a driver's version is close enough to the one that the browser needs.

use std::fmt;
use std::path::Path;
use std::time::Duration;

use tokio::process::Command;

use super::Browser;

/// The version of geckodriver that the bot wants. It works with both current Firefox and Firefox
/// ESR, so it does not depend on the browser's version.
pub const GECKODRIVER: &str = "0.37.1";
/// How long a program may take to answer `--version`.
const VERSION_TIMEOUT: Duration = Duration::from_secs(10);

/// A version made of numbers and dots, such as `156.0.8078.159`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Version(Vec<u32>);

/// How well a driver's version suits a browser. The variants are ordered from best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fit {
    Good,
    /// The driver is one release older than wanted. It still works, and the user gets a warning.
    OneBehind,
    TooOld,
    TooNew,
}

impl Version {
    /// Parses two or more numbers separated by dots. Returns `None` for any other text.
    pub fn parse(text: &str) -> Option<Self> {
        let mut numbers = Vec::new();
        for part in text.split('.') {
            numbers.push(part.parse().ok()?);
        }
        if numbers.len() >= 2 { Some(Self(numbers)) } else { None }
    }

    /// Runs `program --version`, and returns the first version in its output. If there is none,
    /// the error is the last line that the program wrote to standard error.
    pub async fn of(program: &Path) -> Result<Self, String> {
        let running = Command::new(program).arg("--version").kill_on_drop(true).output();
        let output = match tokio::time::timeout(VERSION_TIMEOUT, running).await {
            Ok(Ok(output)) => output,
            Ok(Err(error)) => return Err(error.to_string()),
            Err(_) => return Err("it hung".into()),
        };

        for word in String::from_utf8_lossy(&output.stdout).split_whitespace() {
            // Firefox ESR prints a version such as `140.3.0esr`.
            if let Some(version) = Self::parse(word.trim_end_matches("esr")) {
                return Ok(version);
            }
        }
        let stderr = String::from_utf8_lossy(&output.stderr);
        Err(stderr.trim().lines().last().unwrap_or("it prints no version").into())
    }

    /// Returns a browser's version, by running it with `--version`.
    #[cfg(not(windows))]
    pub async fn of_browser(program: &Path) -> Result<Self, String> {
        Self::of(program).await
    }

    /// Reads a browser's version from the resources in its `.exe` file. On Windows, running Chrome
    /// with `--version` would open a window.
    #[cfg(windows)]
    pub async fn of_browser(program: &Path) -> Result<Self, String> {
        let bytes = pelite::FileMap::open(program).map_err(|error| error.to_string())?;
        let resources = pelite::PeFile::from_bytes(&bytes).and_then(|file| file.resources());
        let info = resources.ok().and_then(|resources| resources.version_info().ok()?.fixed());
        let version = info.ok_or("its file has no version")?.dwFileVersion;
        Ok(Self([version.Major, version.Minor, version.Patch, version.Build].map(u32::from).into()))
    }

    /// Returns the number that decides compatibility: 156 for Chrome 156.0, and 37 for
    /// geckodriver 0.37.
    pub fn release(&self) -> u32 {
        if self.0[0] == 0 { self.0[1] } else { self.0[0] }
    }

    /// Returns this version shortened to its first `parts` numbers.
    pub fn prefix(&self, parts: usize) -> Self {
        Self(self.0.iter().copied().take(parts).collect())
    }

    /// Compares this version of a driver with the `wanted` version.
    pub fn fit(&self, wanted: &Self, browser: Browser) -> Fit {
        if self.release() > wanted.release() {
            // A newer chromedriver refuses an older Chrome, but a newer geckodriver is fine.
            return match browser {
                Browser::Chrome => Fit::TooNew,
                Browser::Firefox => Fit::Good,
            };
        }
        match wanted.release() - self.release() {
            0 => Fit::Good,
            1 => Fit::OneBehind,
            _ => Fit::TooOld,
        }
    }
}

impl fmt::Display for Version {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0.iter().map(u32::to_string).collect::<Vec<_>>().join("."))
    }
}

#[cfg(all(test, windows))]
mod tests {
    use super::*;

    #[tokio::test]
    async fn a_browsers_version_is_read_from_its_file() {
        let system = std::path::PathBuf::from(std::env::var_os("SystemRoot").unwrap());
        let version = Version::of_browser(&system.join("system32/kernel32.dll")).await.unwrap();
        // This file has the version of Windows, such as 10.0.19041.1: major, minor, build,
        // revision.
        assert!(matches!(version.0[..], [6 | 10, 0..=3, (7000..), _]), "{version}");
        assert!(Version::of_browser(Path::new("Cargo.toml")).await.is_err());
    }
}
