//! Choosing a browser on this machine, and a driver that suits it.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use super::error::{Cause, root_cause};
use super::version::{Fit, GECKODRIVER, Version};
use super::{Browser, BrowserError, BrowserOptions, fetch, find};

#[derive(Clone, Debug)]
pub struct Installation {
    pub browser: Browser,
    pub browser_path: PathBuf,
    pub driver_path: PathBuf,
    /// What is wrong with the driver's version, if anything is.
    pub(super) misfit: Option<(Fit, String)>,
}

impl Installation {
    /// The browser that `options` ask for, or else the first for which a driver can be had.
    pub async fn find(options: &BrowserOptions) -> Result<Self, BrowserError> {
        let mut paths = options.driver_path.iter().chain(&options.browser_path);
        let found = match options.browser.or(paths.find_map(|path| find::family_of(path))) {
            Some(browser) => Self::of(browser, options).await?,
            None => match Self::of(Browser::Chrome, options).await {
                Ok(chrome) => chrome,
                // The error is that of the browser which is installed, if one is.
                Err(chrome) => match (chrome, Self::of(Browser::Firefox, options).await) {
                    (BrowserError::NoBrowser(_), Err(firefox @ BrowserError::NoDriver { .. })) => {
                        return Err(firefox);
                    }
                    (BrowserError::NoBrowser(_), Ok(firefox)) => firefox,
                    (chrome, Ok(firefox)) => {
                        warn_once(format!("{chrome}; using Firefox"));
                        firefox
                    }
                    (chrome, Err(_)) => return Err(chrome),
                },
            },
        };
        found.misfit.iter().for_each(|(_, words)| warn_once(words.clone()));
        Ok(found)
    }

    /// One family's browser, with the driver that is named, installed, cached or fetched.
    pub async fn of(browser: Browser, options: &BrowserOptions) -> Result<Self, BrowserError> {
        let given = |path: &Option<PathBuf>, error: fn(PathBuf) -> BrowserError| {
            path.as_ref()
                .map(|path| which::which(path).map_err(|_| error(path.clone())))
                .transpose()
        };
        let named = given(&options.driver_path, BrowserError::BadDriverPath)?;
        let candidates = match given(&options.browser_path, BrowserError::BadBrowserPath)? {
            Some(path) => vec![path],
            None => find::browsers(browser),
        };
        let (browser_path, version) =
            working_browser(candidates).await.ok_or(BrowserError::NoBrowser(browser))?;
        let wanted = match browser {
            Browser::Chrome => version,
            Browser::Firefox => Ok(Version::parse(GECKODRIVER).expect("it is a version")),
        };
        let with = |driver_path: PathBuf, version: Option<Version>| {
            let versions = version.zip(wanted.as_ref().ok());
            let misfit = versions
                .and_then(|(version, wanted)| misfit(browser, &driver_path, &version, wanted));
            Self { browser, browser_path: browser_path.clone(), driver_path, misfit }
        };
        if let Some(path) = named {
            let version = Version::of(&path).await.ok();
            return Ok(with(path, version));
        }

        let mut lack = format!("{} was not found", browser.driver_name());
        let mut installed = Vec::new();
        for path in find::drivers(browser, &browser_path) {
            match Version::of(&path).await.map(|version| with(path.clone(), Some(version))) {
                Ok(good @ Self { misfit: None, .. }) => return Ok(good),
                Ok(other) => installed.push(other),
                Err(words) => lack = format!("{} does not run ({words})", path.display()),
            }
        }
        let best = installed.into_iter().min_by_key(Self::fit);
        if let Some(behind) = best.clone().filter(|found| found.fit() == Fit::OneBehind) {
            return Ok(behind);
        }
        if let Some(Self { misfit: Some((_, words)), .. }) = &best {
            lack.clone_from(words);
        }
        let fetched: Result<(PathBuf, Version), Cause> = match &wanted {
            _ if find::is_snap(&browser_path) => Err("a snap needs its own driver".into()),
            Ok(wanted) => fetch::driver(browser, wanted, &lack, options).await,
            Err(words) => {
                return Err(BrowserError::BrowserFailed {
                    browser,
                    headless: true,
                    sandbox: false,
                    cause: "it cannot tell its version".into(),
                    browser_said: Some(words.clone()),
                });
            }
        };
        match (fetched, best) {
            (Ok((path, version)), _) => Ok(with(path, Some(version))),
            // An old geckodriver often works all the same.
            (Err(_), Some(old)) if browser == Browser::Firefox => Ok(old),
            (Err(why), _) => Err(BrowserError::NoDriver { browser, lack, why: root_cause(&*why) }),
        }
    }

    fn fit(&self) -> Fit {
        self.misfit.as_ref().map_or(Fit::Good, |misfit| misfit.0)
    }

    /// Both programs with their versions.
    pub async fn describe(&self) -> String {
        let one = |path: &Path, version: Result<Version, String>| match version {
            Ok(version) => format!("{} {version}", path.display()),
            Err(words) => format!("{} ({words})", path.display()),
        };
        let browser = one(&self.browser_path, Version::of_browser(&self.browser_path).await);
        let driver = one(&self.driver_path, Version::of(&self.driver_path).await);
        format!("{browser}, with {driver}")
    }
}

/// The first that can tell its version, or else the first with its error. Ubuntu installs scripts
/// under the browsers' names that only ask for a snap.
async fn working_browser(candidates: Vec<PathBuf>) -> Option<(PathBuf, Result<Version, String>)> {
    let mut first = None;
    for path in candidates {
        let version = Version::of_browser(&path).await;
        if version.is_ok() {
            return Some((path, version));
        }
        first.get_or_insert((path, version));
    }
    first
}

fn misfit(
    browser: Browser,
    driver: &Path,
    version: &Version,
    wanted: &Version,
) -> Option<(Fit, String)> {
    let fit = version.fit(wanted, browser);
    let verdict = match fit {
        Fit::Good => return None,
        Fit::OneBehind => "one version behind",
        Fit::TooOld => "too old for",
        Fit::TooNew => "too new for",
    };
    let other = match browser {
        Browser::Chrome => format!("Chrome {wanted}"),
        Browser::Firefox if fit == Fit::OneBehind => wanted.to_string(),
        Browser::Firefox => "current Firefox".into(),
    };
    Some((fit, format!("{} {version} is {verdict} {other}", driver.display())))
}

/// Each job and each retry looks for a driver anew.
fn warn_once(warning: String) {
    static GIVEN: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());
    if GIVEN.lock().is_ok_and(|mut given| given.insert(warning.clone())) {
        tracing::warn!("{warning}");
    }
}
