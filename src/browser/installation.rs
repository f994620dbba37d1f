//! Chooses a browser on this machine, and a driver whose version suits it.
//!
//! A *driver* (chromedriver or geckodriver) is the program through which the bot controls a
//! browser. chromedriver must have nearly the same version as Chrome, while one fixed version of
//! geckodriver works for Firefox. If no installed driver is suitable, the bot downloads one.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use super::error::root_cause;
use super::version::{Fit, GECKODRIVER, Version};
use super::{Browser, BrowserError, BrowserOptions, fetch, find};

/// A browser on this machine, and the driver chosen for it.
#[derive(Clone, Debug)]
pub struct Installation {
    pub browser: Browser,
    pub browser_path: PathBuf,
    pub driver_path: PathBuf,
    /// The problem with the driver's version. `None` if the version is right or unknown.
    pub(super) mismatch: Option<Mismatch>,
}

/// How a driver's version differs from the version that the browser needs.
#[derive(Clone, Debug)]
pub(super) struct Mismatch {
    pub fit: Fit,
    /// A sentence for the user, such as "chromedriver 114.0 is too old for Chrome 156.0".
    pub message: String,
}

/// A browser that has been found, and still needs a driver.
struct FoundBrowser {
    browser: Browser,
    path: PathBuf,
    /// The version that its driver should have. For Chrome this is the browser's own version, and
    /// an error says why that could not be read.
    wanted_version: Result<Version, String>,
}

impl Installation {
    /// Returns the browser that `options` ask for, with its driver. If they ask for no particular
    /// browser, this tries Chrome and then Firefox.
    pub async fn find(options: &BrowserOptions) -> Result<Self, BrowserError> {
        let installation = match requested_browser(options) {
            Some(browser) => Self::of(browser, options).await?,
            None => Self::chrome_or_else_firefox(options).await?,
        };
        if let Some(mismatch) = &installation.mismatch {
            warn_once(mismatch.message.clone());
        }
        Ok(installation)
    }

    async fn chrome_or_else_firefox(options: &BrowserOptions) -> Result<Self, BrowserError> {
        let chrome_error = match Self::of(Browser::Chrome, options).await {
            Ok(chrome) => return Ok(chrome),
            Err(error) => error,
        };
        let is_chrome_missing = matches!(chrome_error, BrowserError::NoBrowser(_));

        match Self::of(Browser::Firefox, options).await {
            Ok(firefox) => {
                if !is_chrome_missing {
                    warn_once(format!("{chrome_error}; using Firefox"));
                }
                Ok(firefox)
            }
            // Only Firefox is installed, so its missing driver is the more useful error.
            Err(error @ BrowserError::NoDriver { .. }) if is_chrome_missing => Err(error),
            Err(_) => Err(chrome_error),
        }
    }

    /// Finds `browser` and a driver for it. A driver that the user has named is always used,
    /// whatever its version.
    pub async fn of(browser: Browser, options: &BrowserOptions) -> Result<Self, BrowserError> {
        let named_driver = match &options.driver_path {
            Some(path) => {
                Some(which::which(path).map_err(|_| BrowserError::BadDriverPath(path.clone()))?)
            }
            None => None,
        };
        let found = FoundBrowser::find(browser, options).await?;

        match named_driver {
            Some(path) => {
                let version = Version::of(&path).await.ok();
                Ok(found.with_driver(path, version))
            }
            None => found.with_best_driver(options).await,
        }
    }

    /// Returns how well the driver's version suits the browser.
    fn fit(&self) -> Fit {
        self.mismatch.as_ref().map_or(Fit::Good, |mismatch| mismatch.fit)
    }

    /// Returns a line with the path and the version of both the browser and the driver.
    pub async fn describe(&self) -> String {
        let label = |path: &Path, version: Result<Version, String>| match version {
            Ok(version) => format!("{} {version}", path.display()),
            Err(error) => format!("{} ({error})", path.display()),
        };
        let browser = label(&self.browser_path, Version::of_browser(&self.browser_path).await);
        let driver = label(&self.driver_path, Version::of(&self.driver_path).await);
        format!("{browser}, with {driver}")
    }
}

impl FoundBrowser {
    /// Finds the browser's executable: the one that `options` name, or else an installed one.
    async fn find(browser: Browser, options: &BrowserOptions) -> Result<Self, BrowserError> {
        let candidates = match &options.browser_path {
            Some(path) => {
                vec![which::which(path).map_err(|_| BrowserError::BadBrowserPath(path.clone()))?]
            }
            None => find::browsers(browser),
        };
        let (path, browser_version) =
            first_working_browser(candidates).await.ok_or(BrowserError::NoBrowser(browser))?;
        let wanted_version = match browser {
            Browser::Chrome => browser_version,
            Browser::Firefox => Ok(Version::parse(GECKODRIVER).expect("it is a version")),
        };
        Ok(Self { browser, path, wanted_version })
    }

    /// Pairs the browser with an installed driver that is at most one release behind. If there is
    /// no such driver, this downloads one.
    async fn with_best_driver(
        &self,
        options: &BrowserOptions,
    ) -> Result<Installation, BrowserError> {
        // `problem` tells the user why no installed driver could be used.
        let mut problem = format!("{} was not found", self.browser.driver_name());
        let mut mismatched = Vec::new();
        for path in find::drivers(self.browser, &self.path) {
            match Version::of(&path).await {
                Ok(version) => {
                    let installation = self.with_driver(path, Some(version));
                    if installation.fit() == Fit::Good {
                        return Ok(installation);
                    }
                    mismatched.push(installation);
                }
                Err(error) => problem = format!("{} does not run ({error})", path.display()),
            }
        }

        let Some(closest) = mismatched.into_iter().min_by_key(Installation::fit) else {
            return self.with_fetched_driver(problem, options).await;
        };
        if closest.fit() == Fit::OneBehind {
            return Ok(closest);
        }
        if let Some(mismatch) = &closest.mismatch {
            problem.clone_from(&mismatch.message);
        }
        match self.with_fetched_driver(problem, options).await {
            // An old geckodriver often works anyway, so use it if the download fails.
            Err(_) if self.browser == Browser::Firefox => Ok(closest),
            fetched => fetched,
        }
    }

    /// Pairs the browser with a downloaded driver, which may come from the cache. `problem` says
    /// why no installed driver could be used, for the log and for the error.
    async fn with_fetched_driver(
        &self,
        problem: String,
        options: &BrowserOptions,
    ) -> Result<Installation, BrowserError> {
        let browser = self.browser;
        // A browser from one of Ubuntu's snap packages hangs under a downloaded driver.
        if find::is_snap(&self.path) {
            let fetch_error = "a snap needs its own driver".into();
            return Err(BrowserError::NoDriver { browser, problem, fetch_error });
        }
        let wanted = self.wanted_version.as_ref().map_err(|error| BrowserError::BrowserFailed {
            browser,
            // These values keep the advice from blaming the display or the sandbox.
            headless: true,
            sandbox: false,
            cause: "its version could not be read".into(),
            browser_said: Some(error.clone()),
        })?;

        match fetch::driver(browser, wanted, &problem, options).await {
            Ok((path, version)) => Ok(self.with_driver(path, Some(version))),
            Err(error) => {
                Err(BrowserError::NoDriver { browser, problem, fetch_error: root_cause(&*error) })
            }
        }
    }

    /// Pairs the browser with this driver, and compares their versions if both are known.
    fn with_driver(&self, driver_path: PathBuf, driver_version: Option<Version>) -> Installation {
        let mismatch = match (&driver_version, &self.wanted_version) {
            (Some(actual), Ok(wanted)) => Mismatch::of(self.browser, &driver_path, actual, wanted),
            _ => None,
        };
        Installation {
            browser: self.browser,
            browser_path: self.path.clone(),
            driver_path,
            mismatch,
        }
    }
}

impl Mismatch {
    /// Compares a driver's `actual` version with the `wanted` one. Returns `None` if it is fine.
    fn of(browser: Browser, driver: &Path, actual: &Version, wanted: &Version) -> Option<Self> {
        let fit = actual.fit(wanted, browser);
        let relation = match fit {
            Fit::Good => return None,
            Fit::OneBehind => "one version behind",
            Fit::TooOld => "too old for",
            Fit::TooNew => "too new for",
        };
        let compared_with = match browser {
            Browser::Chrome => format!("Chrome {wanted}"),
            Browser::Firefox if fit == Fit::OneBehind => wanted.to_string(),
            Browser::Firefox => "current Firefox".into(),
        };
        let message = format!("{} {actual} is {relation} {compared_with}", driver.display());
        Some(Self { fit, message })
    }
}

/// Returns the browser that `options` ask for, either directly or by the file name of a driver or
/// a browser. Returns `None` if any browser will do.
fn requested_browser(options: &BrowserOptions) -> Option<Browser> {
    if options.browser.is_some() {
        return options.browser;
    }
    let mut named_paths = options.driver_path.iter().chain(&options.browser_path);
    named_paths.find_map(|path| find::family_of(path))
}

/// Returns the first candidate whose version can be read, with that version. If every candidate
/// fails, returns the first one with its error. Returns `None` if there are no candidates.
///
/// A candidate may not be a browser at all. Ubuntu installs scripts under the browsers' names that
/// only tell the user to install a snap package.
async fn first_working_browser(
    candidates: Vec<PathBuf>,
) -> Option<(PathBuf, Result<Version, String>)> {
    let mut first_failure = None;
    for path in candidates {
        let version = Version::of_browser(&path).await;
        if version.is_ok() {
            return Some((path, version));
        }
        if first_failure.is_none() {
            first_failure = Some((path, version));
        }
    }
    first_failure
}

/// Logs a warning, unless this process has logged it before. The search for a driver is repeated
/// at every start of a browser, and would otherwise repeat its warnings.
fn warn_once(warning: String) {
    static LOGGED: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());
    let Ok(mut logged) = LOGGED.lock() else { return };
    let is_new = logged.insert(warning.clone());
    if is_new {
        tracing::warn!("{warning}");
    }
}
