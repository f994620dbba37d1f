//! The versions of browsers and drivers, and whether two suit each other.

use std::fmt;
use std::path::Path;
use std::time::Duration;

use tokio::process::Command;

use super::Browser;

/// One geckodriver serves current Firefox and its ESR.
pub const GECKODRIVER: &str = "0.37.1";

/// Numbers between dots, such as `156.0.8078.159`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Version(Vec<u32>);

/// How well a driver suits a browser, from best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fit {
    Good,
    /// It works, with a warning.
    OneBehind,
    TooOld,
    TooNew,
}

impl Version {
    pub fn parse(word: &str) -> Option<Self> {
        let numbers = word.split('.').map(|number| number.parse().ok()).collect::<Option<Vec<_>>>();
        numbers.filter(|numbers| numbers.len() > 1).map(Self)
    }

    /// What a program prints for `--version`. The error has its own words, if it fails.
    pub async fn of(program: &Path) -> Result<Self, String> {
        let output = Command::new(program).arg("--version").kill_on_drop(true).output();
        let output = tokio::time::timeout(Duration::from_secs(10), output).await;
        let output = output.map_err(|_| "it hung")?.map_err(|error| error.to_string())?;
        let [out, err] =
            [&output.stdout, &output.stderr].map(|bytes| String::from_utf8_lossy(bytes));
        let mut words = out.split_whitespace().map(|word| word.trim_end_matches("esr"));
        let last_words = || err.trim().lines().last().unwrap_or("it prints no version").into();
        words.find_map(Self::parse).ok_or_else(last_words)
    }

    #[cfg(not(windows))]
    pub async fn of_browser(program: &Path) -> Result<Self, String> {
        Self::of(program).await
    }

    /// The version in the program's file. To ask Chrome would open a window.
    #[cfg(windows)]
    pub async fn of_browser(program: &Path) -> Result<Self, String> {
        let bytes = pelite::FileMap::open(program).map_err(|error| error.to_string())?;
        let resources = pelite::PeFile::from_bytes(&bytes).and_then(|file| file.resources());
        let fixed = resources.ok().and_then(|resources| resources.version_info().ok()?.fixed());
        let version = fixed.ok_or("its file has no version")?.dwFileVersion;
        Ok(Self([version.Major, version.Minor, version.Patch, version.Build].map(u32::from).into()))
    }

    /// The number that counts: 156 of Chrome 156.0, and 37 of geckodriver 0.37.
    pub fn release(&self) -> u32 {
        if self.0[0] == 0 { self.0[1] } else { self.0[0] }
    }

    /// Up to the first `parts` numbers.
    pub fn prefix(&self, parts: usize) -> Self {
        Self(self.0.iter().copied().take(parts).collect())
    }

    /// How this driver's version suits the one that is `wanted`.
    pub fn fit(&self, wanted: &Self, browser: Browser) -> Fit {
        match wanted.release().checked_sub(self.release()) {
            None if browser == Browser::Chrome => Fit::TooNew,
            None | Some(0) => Fit::Good,
            Some(1) => Fit::OneBehind,
            Some(_) => Fit::TooOld,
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
        // Such as 10.0.19041.1, whose third number is the build of Windows.
        assert!(matches!(version.0[..], [6 | 10, 0..=3, (7000..), _]), "{version}");
        assert!(Version::of_browser(Path::new("Cargo.toml")).await.is_err());
    }
}
